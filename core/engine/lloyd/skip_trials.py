"""Running ahead through the trials that will be rejected.

Far from the swap, every trial from one kept solution does what plain k-means would do. So each assignment starts
from the partition of that k-means iteration where this is the nearer one, and pays only for the swap's surroundings.
Exact sums make the centroids those of the stepped trial, bit for bit; only the SSE is an estimate, with a bound.
"""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..backend import COMPILED
from ..jit import helper, kernel
from . import activity, tree_walk
from .exact_sums import move_to_means
from .tree import Partition, Tree, differs

IMPROVEMENT = 1e-12  # the relative fall in SSE that is more than rounding


def _repartition(tree: Tree, before: Partition, sites: Floats, sums: Floats, memo: Floats, memoless: Any) -> Any:
    return (activity if memoless is None else tree_walk).repartition(tree, before, sites, sums, memo)


def _compile_one_engine(tree: Any, before: Any, sites: Any, sums: Any, memo: Any, memoless: Any) -> Any:
    repartition = activity.repartition if str(memoless) == "none" else tree_walk.repartition
    return lambda tree, before, sites, sums, memo, memoless: repartition(tree, before, sites, sums, memo)


if COMPILED:
    from numba.extending import overload

    overload(_repartition, strict=False)(_compile_one_engine)


@helper
def _differences(a: Floats, b: Floats) -> int:
    count = 0
    for j in range(len(a)):
        count += differs(a, b, j)
    return count


@kernel
def rejections(
    tree: Tree,
    outlook: tuple[Partition, ...],
    indices: Ints,
    positions: Floats,
    iterations: int,
    bar: float,
    memoless: Any,
    results: Floats,
) -> int:
    """The number of trials before the first that may beat `bar`; their SSEs go into `results`.

    `outlook` is the kept partition, and those that k-means would go on to.
    """
    kept = outlook[0]
    memo = np.empty_like(kept.memo)
    spare = np.empty_like(kept.memo)
    for trial in range(len(indices)):
        sites = kept.sites.copy()
        for axis in range(sites.shape[1]):
            sites[indices[trial], axis] = positions[trial, axis]
        new = kept
        for iteration in range(iterations + 1):
            if iteration:
                sites = sites.copy()
                move_to_means(new.sums, sites)
            moves = _differences(new.sites, sites)
            ahead = outlook[min(iteration, len(outlook) - 1)]
            if moves == 0:
                break
            near = ahead if _differences(ahead.sites, sites) < moves else new
            sums, memo, spare = near.sums.copy(), spare, memo
            estimate, slack, changed = _repartition(tree, near, sites, sums, memo, memoless)
            new = Partition(sites, sums, memo, estimate, slack, changed)
        if not (new.estimate - new.slack >= bar * (1 - IMPROVEMENT / 2) and new.slack <= 1e-6 * new.estimate):
            return trial
        results[trial] = new.estimate
    return len(indices)
