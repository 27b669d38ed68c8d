"""Measurements on public data. Not part of the installed package."""
