"""From files to the rows that training learns from."""
