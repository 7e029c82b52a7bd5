"""What each column is, and the role that it gets."""
