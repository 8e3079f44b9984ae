import numpy as np

from randomswap import core

# A rule chooses each swap of Random Swap.
# It sees the solution that is kept:
#   step.points, step.labels, step.centroids
#   step.cluster_errors, step.removal_costs


def my_rule(step: core.Step, rng: np.random.Generator) -> tuple:
    """Moves any centroid to any point."""
    index = rng.integers(len(step.centroids))
    position = rng.choice(step.points)
    return index, position


# Try this, and press Race:
#   index = step.removal_costs.argmin()
