"""The back end in plain NumPy, for where there is no numba. `../interface.py` describes its operations.

It adds up in the same order as the kernels do, and so gives the same centroids and labels, bit for bit.
"""
