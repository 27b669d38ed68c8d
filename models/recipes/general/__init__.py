"""The recipe of `models/general`, and of the weights of `merit` in `models/checks`."""
