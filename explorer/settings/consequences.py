"""What else must change when a visitor changes a setting. New data, for one, have no use for the old start."""

from ...datasets.builtin.catalogue import ENTRIES
from ..algorithms import ALGORITHMS
from ..runs.projection import SEPARATING
from .groups import DATA, REMARKS, SHAPING, VIEW, Values


def outdated(current: Values, changes: Values) -> Values:
    """Return new values for the settings that these changes outdate. The changes themselves go before them."""
    changed = changes.keys() - VIEW
    start = changes.get("start")
    reset = _start_to_return_to(current, changed)
    if "data" in changed:
        reset |= dict.fromkeys(("quantise", *SHAPING))
        reset["standardise"] = False
    if changed & ({*DATA} - {"standardise"}):
        reset["names"] = []
    if changed & {"data", "quantise", "clusters"}:
        reset |= {"k": None, "across": None, "up": None}
    if changed & {*DATA, "k", "init"}:
        reset["start"] = []
    if changed & {*DATA, "k"} or (start and len(start) != len(current["best"])):
        reset["best"] = []
    if changed & {"data", "algorithm", "start"}:
        reset["kmeans_first"] = False
    if changed & {"algorithm", "init", "start"}:
        reset["auto_shape"] = False
    if start:
        reset["k"] = len(start)
    if changed - {*REMARKS}:
        reset |= {"chosen": [], "swap_after": 0, "solutions": []}
    if "algorithm" in changed and current["init"] == ALGORITHMS[current["algorithm"]].options.get("init"):
        # The old algorithm's usual start gives way to the new one's, unless that is to go on from it.
        reset["init"] = current["init"] if "kmeans_first" in changes else None
    return reset | _other_axis(current, changes)


def _start_to_return_to(current: Values, changed: set[str]) -> Values:
    """A start that was taken over for swaps by hand lasts only as long as they do."""
    if not current["before_swap"] or changed <= {*REMARKS, "chosen", "swap_after", "solutions"}:
        return {}
    if "start" in changed:  # the visitor has edited it, and so made it their own
        return {"before_swap": []}
    k, start = current["before_swap"]
    best = current["best"] if k == current["k"] else []
    return {"before_swap": [], "k": k, "start": start, "best": best}


def _other_axis(current: Values, changes: Values) -> Values:
    """Either both axes are columns, or neither is."""
    reset: Values = {}
    for axis, other in ("across", "up"), ("up", "across"):
        if axis not in changes:
            continue
        if changes[axis] in (None, SEPARATING):
            reset[other] = changes[axis]
        elif current[other] in (None, SEPARATING):
            reset[other] = 1 if changes[axis] == 0 else 0
    return reset


def fitting_shape(current: Values, size_was_chosen: bool) -> Values:
    """Return the changes that leave a generated set a point for each cluster. What was not just chosen gives way."""
    entry = ENTRIES.get(current["data"])
    if entry is None or "n" not in entry.options:
        return {}
    n = current["size"] or entry.options["n"]
    k = current["clusters"] or entry.options["k"]
    if n >= k:
        return {}
    return {"clusters": n, "k": None} if size_was_chosen else {"size": k}
