"""Reads TSV and CSV as people save them, for the glossary and the training data alike."""
