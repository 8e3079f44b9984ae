"""The records, constants and formulas that both back ends use. A change to a number here changes seeded results."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints

IMPROVEMENT = 1e-12  # the relative fall in SSE that is more than rounding
WIDTH = 16  # the numbers in a vector, which fixes the order in which a long row is added up

# A seed has several independent streams of draws.
START_STREAM, TRIAL_STREAM, BRANCH_STREAM, UNIFORM_STREAM = range(4)
# Within the start stream, the greedy start draws its candidates by one key, and accepts them by another.
CANDIDATE_KEY = -2
ACCEPTANCE_KEY = -3
POOL = 64  # the candidates that the greedy start draws at a time
SPARE_ATTEMPTS = 64  # a draw by rejection makes one attempt for each point and these many more, and then gives up

METRICS = ("euclidean", "sqeuclidean", "manhattan", "cosine")
EUCLIDEAN, SQUARED, MANHATTAN, COSINE = range(4)

SSE, WEIGHT = range(2)  # the rows of a tally, which has a column for each cluster

REMOVAL, SPLIT = range(2)  # the rows of the guide's doubts
REMOVAL_DOUBT = 0.1  # what a failed swap adds to the factor against removing that centroid
SPLIT_DOUBT = 0.3  # and to the factor against splitting that cluster

STANDSTILL = 1e-13  # in the textbook's k-means, a centroid whose relative shift is no larger has not moved


class Points(NamedTuple):
    """The points in the order of their rows."""

    values: Any  # (n, d), in float32 or float64
    weights: Floats  # (n,), or empty without weights
    centre: Floats  # (d,): products in float32 are taken of (value − centre) × zoom, which is near 1 at most
    zoom: float


class Gaussians(NamedTuple):
    """The components of a mixture, in the form in which their densities are worked out."""

    means: Floats  # (k, d)
    whiteners: Floats  # (k, d, d), lower triangular: each turns an offset from its mean into one of unit covariance
    log_factors: Floats  # (k,): the logarithm of the mixing weight times the density at the mean
    is_diagonal: bool  # whether the whiteners are


class Rows(NamedTuple):
    """Where a point store keeps each row, and what a draw by weight needs."""

    places: Ints  # (n,)
    cumulative: Floats  # (n,): the running total of the weights; empty without weights


class Labelling(NamedTuple):
    """Says which cluster each point is in: that of its nearest site, unless that cluster has been released."""

    sites: Floats  # (k, d): the centroids as they stood when the points were assigned
    centroids: Floats  # (k, d)
    released: int | None  # the points of this cluster have gone to their nearest centroid
    partition: Any  # the store's partition by the sites; None unless the store says that it `needs_partition`


class State(NamedTuple):
    """A clustering that Hartigan's moves change in place."""

    labels: Ints  # (n,)
    centroids: Floats  # (k, d)
    sums: Floats  # (k, d): of weight × coordinate
    masses: Floats  # (k,): the clusters' weights
    counts: Ints  # (k,): of the points that have weight
    stale: Ints  # (k,): 1 for a centroid that has moved, in case a target finder keeps a copy of it


def rounding_offsets(largest: float, count: int) -> Floats:
    """Choose the binary grids on which `count` terms, none above `largest`, add up without rounding.

    Adding an offset to a term and subtracting it again rounds the term to that offset's grid. What is left over goes
    to the next, finer grid. The pieces are called limbs, and the last grid is that of the smallest float.
    """
    mantissa_bits = 52
    smallest_exponent = -1074
    limb_bits = min(mantissa_bits - count.bit_length(), mantissa_bits - 2)
    largest_exponent = math.frexp(largest)[1]
    exponents = np.arange(largest_exponent - limb_bits, smallest_exponent - limb_bits, -limb_bits)
    return np.ldexp(1.5, np.maximum(exponents, smallest_exponent) + mantissa_bits)


def candidates_per_centroid(k: int) -> int:
    """Count the candidates that the greedy start compares for each of k centroids."""
    return 2 + int(math.log(k))
