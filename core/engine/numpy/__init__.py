"""The engine's operations in plain NumPy, for where there is no numba. See `engine/jit.py`.

Each has the name and the arguments of the one that it stands for, and gives the same centroids and labels, bit for bit.
There is no tree, so the place of a point is its row.
"""
