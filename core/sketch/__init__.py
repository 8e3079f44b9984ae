"""Points that do not fit in memory: a weighted sample that stands for them, and passes over their chunks."""
