"""Fits the tagger and parser that `selector.syntax` runs."""
