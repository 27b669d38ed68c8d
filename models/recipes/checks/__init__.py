"""The recipe of models/checks."""
