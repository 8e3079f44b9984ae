"""The compiled kernels of k-means: nearest centroids, exact sums, activity detection and the tree."""
