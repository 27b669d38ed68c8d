"""Decides whether a new model replaces the deployed one, and publishes it."""
