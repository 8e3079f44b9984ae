"""The compiled kernels of Gaussian mixtures: densities, and their sums."""
