"""The tables that are counted from the user's translations, with a module for each family."""
