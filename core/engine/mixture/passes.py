"""One pass of a mixture over the rows: `interface.MixturePass`.

Rows are stored in blocks, in the order of the kd-tree. Few components matter within a block, and only those are summed.
"""

import math

import numpy as np
from numpy.linalg import LinAlgError

from ...arrays import Floats, Ints
from .. import threads as threading
from ..common import WIDTH, Gaussians
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import at, broadcast, lane_sum, load, store
from .densities import BLOCK, NEGLIGIBLE, exp, log_densities, subtract_mean
from .factoring import factor

_MOST_PARTS = 8  # that are summed apart, and then in order, so that the number of threads changes no digit
_PART_COST = 10**6  # multiplications, at least


class BlockMixturePass:
    """The rows in blocks of 64, with their coordinates side by side."""

    def __init__(self, points: Floats, weights: Floats, order: Ints) -> None:
        n, d = points.shape
        padding = -n % BLOCK
        padded_order = np.pad(order, (0, padding), "edge")
        self._order = order
        self._blocks = np.ascontiguousarray(points[padded_order].reshape(-1, BLOCK, d).transpose(0, 2, 1))
        self._weights = np.pad(weights[order], (0, padding)).reshape(-1, BLOCK)

    def moments(self, gaussians: Gaussians, threads: int | None) -> tuple[float, Floats]:
        k, d = gaussians.means.shape
        count = len(self._blocks)
        cost = count * BLOCK * k * (10 + (2 * d if gaussians.is_diagonal else d * d))
        parts = max(1, min(_MOST_PARTS, count, cost // _PART_COST))
        moments = np.zeros((parts, k, d + 1, d + 1))
        if parts == 1:
            return _add_moments(self._blocks, self._weights, gaussians, moments[0]), moments[0]

        totals = np.zeros(parts)

        def work(start: int, stop: int) -> None:
            for part in range(start, stop):
                blocks = slice(count * part // parts, count * (part + 1) // parts)
                totals[part] = _add_moments(self._blocks[blocks], self._weights[blocks], gaussians, moments[part])

        threading.share(work, parts, cost / parts, threads)
        return float(totals.sum()), moments.sum(axis=0)

    def factored(self, means: Floats, covariances: Floats, mixing: Floats, is_diagonal: bool) -> Gaussians:
        whiteners = np.zeros(covariances.shape)
        log_factors = np.log(mixing)
        if not factor(np.require(covariances, requirements=("C", "W")), whiteners, log_factors):
            raise LinAlgError("a covariance is not positive definite")
        return Gaussians(means, whiteners, log_factors, is_diagonal)

    def likeliest(self, gaussians: Gaussians) -> Ints:
        by_place = np.empty(self._weights.shape, np.int32)
        _find_likeliest(self._blocks, gaussians, by_place)
        labels = np.empty(len(self._order), np.int32)
        labels[self._order] = by_place.ravel()[: len(labels)]
        return labels


@kernel
def _find_likeliest(blocks: Floats, gaussians: Gaussians, labels: Ints) -> None:
    k, d = gaussians.means.shape
    offsets = np.empty((d, BLOCK))
    logs = np.empty((k, BLOCK))
    highest = np.empty(BLOCK)
    for block in range(len(blocks)):
        log_densities(blocks, block, gaussians, offsets, logs, highest)
        labels[block] = 0
        for j in range(k - 1, -1, -1):  # downwards, so that the first of equals wins
            for row in range(BLOCK):
                if logs[j, row] == highest[row]:
                    labels[block, row] = j


@kernel
def _add_moments(blocks: Floats, weights: Floats, gaussians: Gaussians, moments: Floats) -> float:
    """Add these blocks' moments to `moments`, and return their weighted sum of log-likelihoods."""
    k, d = gaussians.means.shape
    offsets = np.empty((d, BLOCK))
    shares = np.empty((k, BLOCK))
    highest = np.empty(BLOCK)
    totals = np.empty(BLOCK)
    weighted = np.empty(BLOCK)
    live = np.empty(k, np.int32)
    log_likelihood = 0.0
    for block in range(len(blocks)):
        log_densities(blocks, block, gaussians, offsets, shares, highest)
        live_count = _exponentiate(shares, highest, totals, live)
        for row in range(BLOCK):
            total = totals[row]
            log_total = math.log(total) if total != 1 else 0.0
            log_likelihood += weights[block, row] * (highest[row] + log_total)
            totals[row] = weights[block, row] / total  # which from here on turns a share into a weight

        for i in range(live_count):
            j = live[i]
            subtract_mean(blocks, block, gaussians.means, j, offsets)
            _add_component(shares, totals, offsets, weighted, j, gaussians.is_diagonal, moments)
    return log_likelihood


@helper
def _exponentiate(shares: Floats, highest: Floats, totals: Floats, live: Ints) -> int:
    """Turn logarithms into shares of each row's highest, and add them up. List the components that matter at all."""
    for first in range(0, BLOCK, WIDTH):
        store(totals, (first,), broadcast(0.0))
    count = 0
    for j in range(len(shares)):
        matters = 0
        for first in range(0, BLOCK, WIDTH):
            matters |= broadcast(NEGLIGIBLE) < load(shares, (j, first)) - load(highest, (first,))
        if not matters:
            continue
        live[count] = j
        count += 1
        for first in range(0, BLOCK, WIDTH):
            share = exp(load(shares, (j, first)) - load(highest, (first,)))
            store(shares, (j, first), share)
            store(totals, (first,), load(totals, (first,)) + share)
    return count


@helper
def _add_component(
    shares: Floats, factors: Floats, offsets: Floats, weighted: Floats, j: int, is_diagonal: bool, moments: Floats
) -> None:
    """Add a block's weight, offsets and products of offsets to the moments of component j."""
    mass = broadcast(0.0)
    for first in range(0, BLOCK, WIDTH):
        weight = load(shares, (j, first)) * load(factors, (first,))
        store(shares, (j, first), weight)
        mass = mass + weight
    moments[j, 0, 0] = at(moments, (j, 0, 0)) + lane_sum(mass)

    for row in range(len(offsets)):
        total = broadcast(0.0)
        for first in range(0, BLOCK, WIDTH):
            term = load(shares, (j, first)) * load(offsets, (row, first))
            store(weighted, (first,), term)
            total = total + term
        moments[j, row + 1, 0] += lane_sum(total)
        for axis in range(row if is_diagonal else 0, row + 1):
            total = broadcast(0.0)
            for first in range(0, BLOCK, WIDTH):
                total = total + load(weighted, (first,)) * load(offsets, (axis, first))
            moments[j, row + 1, axis + 1] += lane_sum(total)
