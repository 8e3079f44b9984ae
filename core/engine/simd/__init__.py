"""Vectors of sixteen floats, for the compiled kernels."""
