"""What the model should have chosen, from translations or from scores."""
