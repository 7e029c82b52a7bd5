"""Choosing a list and judging it, on arrays: folds, refits, scores, stability, stand-ins."""
