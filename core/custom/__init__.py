"""A user's own algorithm or swap rule: how it is run, checked, and told its mistakes."""
