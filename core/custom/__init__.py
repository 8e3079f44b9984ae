"""Custom algorithms and swap rules, which users write: how they are run and checked, and their mistakes reported."""
