"""From an engine's raw output to arrays of tokens."""
