"""The report of a training run: a summary in words, and the same facts as JSON and as a page."""
