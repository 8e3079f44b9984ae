"""A run and its steps: what an algorithm yields, what drives it, and many runs at once."""
