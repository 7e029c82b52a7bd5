"""One module a tab, and one for each large part of a tab."""
