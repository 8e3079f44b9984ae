"""A sensitivity sample: rows are drawn by how much they can matter to a clustering, and weighted by the inverse."""

import numpy as np

from .. import validation
from ..arrays import Floats
from ..engine import Engine
from ..engine.operations.draws import branch, uniforms
from ..engine.operations.greedy_start import greedy
from ..run.protocol import complete
from .passes import assigned, check_values

ROWS_PER_ROUGH_CLUSTER = 300  # of the sample
CANDIDATES_PER_CLUSTER = 10
FEWEST_ROUGH_CLUSTERS = 8
MOST_ROUGH_CLUSTERS = 200


def sample(points: Floats, weights: Floats, size: int, seed: int, threads: int | None) -> tuple[np.ndarray, Floats]:
    """Draw at most `size` rows whose weighted SSE, for any centroids, is near that of all the rows.

    The points are first clustered roughly. A row's chance then goes by its share of that SSE, so far rows are kept,
    and by its share of its cluster, so small clusters are.

    Args:
        points: Shape (n, d).
        weights: Shape (n,), all above 0.
        size: The most rows to keep.
        seed: Fixes the draws.
        threads: The most to use, or None for the usual number. It changes no result.

    Returns:
        The numbers of the rows, in rising order, and their new weights, which add up to the same as the old.

    Raises:
        UnfitRow: If there are over `size` rows, and one is not finite.
    """
    if len(points) <= size:
        return np.arange(len(points)), weights
    shares = weights / weights.max()
    shares /= shares.sum()
    labels, squares = _rough_clusters(points, size, seed, threads)
    masses = np.bincount(labels, shares)
    errors = shares * squares
    odds = errors / (errors.sum() or 1) + 0.5 * shares * (1 + 1 / (len(masses) * np.maximum(masses, 1e-300)))[labels]

    is_sure = _are_sure(odds, size)
    by_cluster = np.argsort(labels, kind="stable")
    others = by_cluster[~is_sure[by_cluster]]
    draws = size - int(np.count_nonzero(is_sure))
    drawn, times = _one_from_each_stretch(others, odds[others], draws, branch(seed, 1))

    # Those that were drawn share the weight of those that might have been, cluster by cluster.
    drawn_weights = times * shares[drawn] / odds[drawn]
    wanted = np.bincount(labels[others], weights[others], len(masses))
    drawn_weights *= wanted[labels[drawn]] / np.bincount(labels[drawn], drawn_weights)[labels[drawn]]
    drawn_weights *= wanted.sum() / drawn_weights.sum()  # for a cluster of which none was drawn

    rows = np.concatenate([np.flatnonzero(is_sure), drawn])
    order = np.argsort(rows)
    return rows[order], np.concatenate([weights[is_sure], drawn_weights])[order]


def _rough_clusters(points: Floats, size: int, seed: int, threads: int | None) -> tuple[np.ndarray, Floats]:
    """Return each row's nearest of some well spread rows, in one byte, and the squared distance to it."""
    wanted = min(max(size // ROWS_PER_ROUGH_CLUSTER, FEWEST_ROUGH_CLUSTERS), MOST_ROUGH_CLUSTERS)
    draws = uniforms(branch(seed, 2), CANDIDATES_PER_CLUSTER * wanted)
    candidates = points[(draws * len(points)).astype(np.int64)]  # not by weight, since light rows are the rare ones
    if not np.abs(candidates).max() <= np.float64(validation.LARGEST):
        check_values(points)
    engine = Engine(candidates, lazy=True)
    centres = complete(greedy(engine, validation.distinct(engine, wanted), seed, None, threads))
    assignment = assigned(points, centres, threads)
    return assignment.labels.astype(np.uint8), assignment.squares


def _are_sure(odds: Floats, size: int) -> np.ndarray:
    """Find the rows whose chance would be over 1. They are fewer than `size`, and keep their own weights."""
    is_sure = np.zeros(len(odds), bool)
    while True:
        draws_left = size - np.count_nonzero(is_sure)
        more = odds * draws_left > odds.sum(where=~is_sure) * (1 + 1e-9)
        if not np.any(more & ~is_sure):
            return is_sure
        is_sure |= more


def _one_from_each_stretch(rows: np.ndarray, odds: Floats, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Cut the rows into stretches of equal odds, and draw from each. Returns the rows drawn, and how often."""
    ends = np.cumsum(odds)
    marks = (np.arange(count) + uniforms(seed, count)) * (ends[-1] / count)
    places, times = np.unique(np.searchsorted(ends, marks).clip(max=len(rows) - 1), return_counts=True)
    return rows[places], times
