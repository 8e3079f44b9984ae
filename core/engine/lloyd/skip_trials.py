"""Running ahead through the trials that will be rejected.

Far from the swap, every trial from one kept solution does what plain k-means would do. So each assignment starts
from the partition of that k-means iteration where this is the nearer one, and pays only for the swap's surroundings.
Exact sums make the centroids those of the stepped trial, bit for bit; only the SSE is an estimate, with a bound.
"""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload

from ...arrays import Floats, Ints
from ..common import IMPROVEMENT
from ..compiled.jit import helper, kernel
from . import activity, tree_walk
from .exact_sums import move_to_means
from .tree import Tree, TreePartition, differs

PRECISION = 1e-6  # a trial whose estimate is less certain than this, relative to its size, is played in full


@kernel
def rejections(
    tree: Tree,
    lookahead: tuple[TreePartition, ...],
    indices: Ints,
    positions: Floats,
    iterations: int,
    bar: float,
    walks: Any,
    errors: Floats,
) -> int:
    """Count the trials before the first that may beat `bar`, and put their SSEs into `errors`.

    `lookahead` is the kept partition, and those that k-means would go on to. `walks` is True for the tree walk and None
    for activity detection: as their types differ, numba compiles only the one that is needed.
    """
    kept = lookahead[0]
    cache = np.empty_like(kept.point_cache)
    spare_cache = np.empty_like(kept.point_cache)
    for trial in range(len(indices)):
        sites = kept.sites.copy()
        for axis in range(sites.shape[1]):
            sites[indices[trial], axis] = positions[trial, axis]
        latest = kept
        for iteration in range(iterations + 1):
            if iteration:
                sites = sites.copy()
                move_to_means(latest.sums, sites)
            moves = _count_differences(latest.sites, sites)
            if moves == 0:
                break
            ahead = lookahead[min(iteration, len(lookahead) - 1)]
            near = ahead if _count_differences(ahead.sites, sites) < moves else latest
            sums = near.sums.copy()
            cache, spare_cache = spare_cache, cache
            estimate, uncertainty, changed = _repartition(tree, near, sites, sums, cache, walks)
            latest = TreePartition(sites, sums, cache, estimate, uncertainty, changed)
        surely_fails = latest.estimate - latest.uncertainty >= bar * (1 - IMPROVEMENT / 2)
        is_precise = latest.uncertainty <= PRECISION * latest.estimate
        if not (surely_fails and is_precise):
            return trial
        errors[trial] = latest.estimate
    return len(indices)


@helper
def _count_differences(a: Floats, b: Floats) -> int:
    count = 0
    for j in range(len(a)):
        count += differs(a, b, j)
    return count


def _repartition(tree: Tree, before: TreePartition, sites: Floats, sums: Floats, cache: Floats, walks: Any) -> Any:
    """Stands in a kernel for one of the two ways to repartition."""
    raise NotImplementedError("only a kernel can call this")


@overload(_repartition, strict=False)
def _choose_repartition(tree: Any, before: Any, sites: Any, sums: Any, cache: Any, walks: Any) -> Any:
    """numba calls this with the types of the arguments, and compiles the function that it returns."""
    repartition = activity.repartition if walks == types.none else tree_walk.repartition
    return lambda tree, before, sites, sums, cache, walks: repartition(tree, before, sites, sums, cache)
