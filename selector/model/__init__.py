"""A model: features → n-gram confidence → SVM → confidence, and the folder that holds it."""
