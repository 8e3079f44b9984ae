"""The compiled kernels that work on rows as they were given: Hartigan's moves and the greedy start."""
