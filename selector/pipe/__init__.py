"""The Unix pipe: lines in, one line out for each."""
