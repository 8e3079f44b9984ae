"""The back end that numba compiles. `../interface.py` describes its operations.

Its kernels for k-means are in `../lloyd`, those for Hartigan's method in `../hartigan`, and the rest are here.
Some habits of theirs are for speed: an index is cast to `np.uint64`, or read by `at`, to spare the test for a negative
one, and arrays are copied in loops, which compile much sooner than slices.
"""
