"""Reads a glossary file into pairs of a term and its translation. The checks apply them."""

from selector.glossary.terms import read_terms

__all__ = ["read_terms"]
