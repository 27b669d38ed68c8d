"""Distils a causal language model into the small network of `selector.features.background`."""
