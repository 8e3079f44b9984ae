"""Which clusters of a data set are neighbours, in a good solution."""

from ... import core
from ...core.arrays import Floats
from ...core.evaluation import neighbours
from .long_work import Work, finished
from .source import Source


def good_solution(source: Source) -> Work[tuple[Floats, list[neighbours.Pair]]]:
    """Return the centroids that k-means reaches from the true ones, and the pairs of them that may be neighbours."""
    truth = source.data.centroids
    assert truth is not None
    step = yield from finished(core.kmeans(source.engine, len(truth), init=truth))
    centroids = step.centroids.copy()
    pairs = []
    for pair in neighbours.pairs(source.engine, centroids):
        pairs.append(pair)
        yield
    return centroids, pairs


def measure_alpha(source: Source) -> Work[float]:
    """Return α: the mean number of a cluster's neighbours, itself included."""
    centroids, pairs = yield from good_solution(source)
    return neighbours.size(pairs, len(centroids))
