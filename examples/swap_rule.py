import numpy as np

from randomswap import core


def split_the_worst(step: core.Step, rng: np.random.Generator, *, among: int = 3) -> tuple[int, np.ndarray]:
    """Moves a centroid that is cheap to lose into a cluster with a high error."""
    cheap = np.argsort(step.removal_costs)[:among]
    worst = np.argsort(-step.cluster_errors)[:among]
    members = step.points[step.labels == rng.choice(worst)]
    if len(members) == 0:
        members = step.points
    return rng.choice(cheap), rng.choice(members)
