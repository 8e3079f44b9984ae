"""Vectors of sixteen floats, for the compiled kernels. `vector_ops.py` is what kernels use."""
