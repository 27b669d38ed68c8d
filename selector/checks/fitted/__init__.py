"""The checks that are a matter of degree: one network, fitted by `models/recipes/checks`.

`words.py` looks up each token. `description.py` measures an output against its source, and
`contrast.py` against a rival. `judge.py` gives those numbers to the network.
"""
