"""From training rows to the tables and the features that a model is fitted to."""
