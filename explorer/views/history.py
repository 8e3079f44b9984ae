"""The numbers on the charts: the run up to the furthest round that has been shown."""

from typing import Any

import numpy as np

from ..lane import Lane
from ..playhead import Playhead
from ..recording import Kind
from .axes import Excess, count_axis, rounds_axis, sampled, warp


def kept_series(lane: Lane, last: int) -> dict[str, Any]:
    """The kept solution at each change, or at the last change in each stretch of the axis; it lasts until `last`."""
    kept = [entry for entry in lane.recording.kept if entry.round <= last]
    rounds = np.array([entry.round for entry in kept])
    kinds = np.array([lane.recording.kinds[round] for round in rounds])
    stretch = np.searchsorted(sampled(last), rounds)
    chosen = np.flatnonzero((np.diff(stretch, append=-1) != 0) | (kinds == Kind.SUCCESSFUL))
    steps = [kept[i].step for i in [*chosen, -1]]
    return {
        "x": warp([*rounds[chosen], last]),
        "kind": np.append(kinds[chosen], Kind.PLAIN),
        **{name: np.array([getattr(s, name) or 0 for s in steps]) for name in ("nmse", "ci", "accepted", "successful")},
    }


def explore(lane: Lane, playhead: Playhead) -> dict[str, Any]:
    recording = lane.recording
    last = max(playhead.furthest - (recording.complete and playhead.furthest == playhead.known), 0)
    kept, tried = kept_series(lane, last), sampled(last)
    tried = tried[np.array(recording.kinds)[tried] == Kind.REJECTED]
    results = np.array(recording.results)[tried]
    name, reference = lane.reference or ("lowest so far", kept["nmse"].min())
    place = Excess(reference, np.append(results, kept["nmse"]))
    x, mse, x_axis = kept["x"], place(kept["nmse"]), rounds_axis(last + (not playhead.at_end))
    left, right = place.axes(lane.unit)
    accepted, successful = (kept["kind"] == kind for kind in (Kind.ACCEPTED, Kind.SUCCESSFUL))
    has_truth = lane.source.data.centroids is not None
    return {
        "mse": {
            "axes": {"x": x_axis, "y": left, "right": right},
            "data": {
                "rejected": {"x": warp(tried), "y": place(results)},
                "reference": {"x": [x_axis["start"], x_axis["end"]], "y": [0, 0]},
                "label": {"x": [0], "y": [0], "text": [name]},
                "kept": {"x": x, "y": mse},
                "accepted": {"x": x[accepted], "y": mse[accepted]},
                "successful": {"x": x[successful], "y": mse[successful]},
            },
        },
        "ci": {
            "axes": {"x": x_axis, "y": count_axis(int(kept["ci"].max()))},
            "data": {"kept": {"x": x, "y": kept["ci"]}},
        },
        "swaps": {
            "axes": {"x": x_axis, "y": count_axis(int(kept["accepted"].max()))},
            "data": {
                "accepted": {"x": x, "y": kept["accepted"]},
                "successful": {"x": x, "y": kept["successful"]} if has_truth else {"x": [], "y": []},
            },
        },
    }
