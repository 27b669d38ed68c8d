"""Fits a model and measures it by cross-validation."""
