"""A table and settings give an Analysis, from which the Selection at any bound is read."""
