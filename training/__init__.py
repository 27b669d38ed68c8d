"""Offline training: label past translations, fit a model, publish it."""
