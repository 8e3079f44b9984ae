"""The numbers on the charts: the run up to the furthest round that has been shown."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ..lane import Lane
from ..playhead import Playhead
from ..recording import Kind
from .axes import Axis, Counts, Excess, rounds_axis, sampled, warp
from .charts import named_lines, reference_line


def kept_series(lane: Lane, last: int, playhead: Playhead) -> dict[str, Any]:
    """The kept solution at each change, or at the last change in each stretch of the axis; it lasts until `last`."""
    kept = [entry for entry in lane.recording.kept if entry.round <= last]
    rounds = np.array([entry.round for entry in kept])
    kinds = np.array([lane.recording.kinds[round] for round in rounds])
    stretch = np.searchsorted(sampled(last), rounds)
    chosen = np.flatnonzero((np.diff(stretch, append=-1) != 0) | (kinds == Kind.SUCCESSFUL))
    ended = lane.recording.ended and playhead.furthest > last  # its result need not be its latest solution
    steps = [*(kept[i].step for i in chosen), (lane.recording.kept if ended else kept)[-1].step]
    return {
        "x": warp([*rounds[chosen], last]),
        "k": np.array([len(step.centroids) for step in steps]),
        "kind": np.append(kinds[chosen], Kind.PLAIN),
        **{name: np.array([getattr(s, name) or 0 for s in steps]) for name in ("nmse", "ci", "accepted", "successful")},
    }


def _last(lane: Lane, playhead: Playhead) -> int:
    return max(min(playhead.furthest, len(lane.recording) - 1 - lane.recording.ended), 0)


def explore(lane: Lane, playhead: Playhead) -> dict[str, Any]:
    recording, last = lane.recording, _last(lane, playhead)
    kept, tried = kept_series(lane, last, playhead), sampled(last)
    tried = tried[np.array(recording.kinds)[tried] == Kind.REJECTED]
    results = np.array(recording.results)[tried]
    name, place = _excess([lane], [kept], results)
    x, mse, x_axis = kept["x"], place(kept["nmse"]), rounds_axis(last + (not playhead.at_end))
    left, right = place.axes(lane.unit)
    accepted, successful = (kept["kind"] == kind for kind in (Kind.ACCEPTED, Kind.SUCCESSFUL))
    ci, swaps = Counts(kept["ci"].max()), Counts(kept["accepted"].max(), 10**6)
    start = slice(int(playhead.furthest > 0 or playhead.judged >= 0))  # none while seeds are being placed
    return {
        "mse": {
            "axes": {"x": x_axis, "y": left, "right": right},
            "data": {
                **reference_line(x_axis, name),
                "rejected": {"x": warp(tried), "y": place(results)},
                "kept": {"x": x, "y": mse},
                "start": {"x": x[start], "y": mse[start]},
                "accepted": {"x": x[accepted], "y": mse[accepted]},
                "successful": {"x": x[successful], "y": mse[successful]},
            },
        },
        "ci": {
            "axes": {"x": x_axis, "y": ci.axis()},
            "data": {"kept": {"x": x, "y": ci(kept["ci"])}, "start": {"x": x[start], "y": ci(kept["ci"][start])}},
        },
        "swaps": {
            "axes": {"x": x_axis, "y": swaps.axis()},
            "data": {name: {"x": x, "y": kept[name]} for name in ("accepted", "successful")},
        },
    }


def race(lanes: list[Lane], playhead: Playhead) -> dict[str, Any]:
    lasts, names = [_last(lane, playhead) for lane in lanes], [lane.algorithm.name for lane in lanes]
    kept = [kept_series(lane, last, playhead) for lane, last in zip(lanes, lasts)]
    (name, mse), ci = _excess(lanes, kept, np.empty(0)), Counts(max(one["ci"].max() for one in kept))
    x_axis, (left, right) = rounds_axis(max(lasts) + (not playhead.at_end)), mse.axes(lanes[0].unit)

    def stairs(column: str, place: Callable[[Any], Floats], y_axis: Axis) -> dict[str, Any]:
        lines = [(np.repeat(one["x"], 2)[1:], np.repeat(place(one[column]), 2)[:-1]) for one in kept]
        return named_lines(names, lines, x_axis, y_axis, (0.06, 0.19), level=True)

    return {
        "mse": {
            "axes": {"x": x_axis, "y": left, "right": right},
            "data": stairs("nmse", mse, left) | reference_line(x_axis, name),
        },
        "ci": {"axes": {"x": x_axis, "y": ci.axis(3)}, "data": stairs("ci", ci, ci.axis())},
    }


def _excess(lanes: list[Lane], kept: list[dict[str, Any]], results: Floats) -> tuple[str, Excess]:
    """Without a reference, errors are measured from the lowest with k centroids, or from 0 until there is one."""
    with_k = np.concatenate([one["nmse"][one["k"] == lane.k] for lane, one in zip(lanes, kept)])
    name, reference = lanes[0].reference or (("lowest so far", with_k.min()) if len(with_k) else ("", 0.0))
    return name, Excess(reference, np.concatenate([results, *(one["nmse"] for one in kept)]))
