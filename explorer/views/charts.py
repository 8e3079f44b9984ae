"""Marks that several charts have, as data for the glyphs of `plots.js`."""

from typing import Any

import numpy as np

from ..algorithms import ALGORITHMS

COLOURS = 10  # in base.css


def reference_line(x_axis: dict[str, Any], name: str) -> dict[str, Any]:
    start, end = x_axis["start"], x_axis["end"]
    return {
        "reference": {"x": [start, end], "y": [0, 0]},
        "label": {"x": [start + (end - start) / 50], "y": [0], "text": [name]},
    }


def series(algorithms: list[str], marks: list[Any]) -> dict[str, Any]:
    """Marks in the colours of their algorithms, and with their initials."""
    numbers = [list(ALGORITHMS).index(name) for name in algorithms]
    places = {name: [np.asarray(mark[i]).tolist() for mark in marks] for i, name in enumerate("xy")}
    return places | {
        "series": [number % COLOURS for number in numbers],
        "text": [ALGORITHMS[name].initials for name in algorithms],
    }


def named_lines(
    algorithms: list[str], lines: list[Any], x_axis: Any, y_axis: Any, size: Any, level: bool = False
) -> dict[str, Any]:
    """Lines that end in a disc of this `size`, as shares of the axes. One that would hide another steps aside.

    A `level` disc does that at its own height.
    """
    ends, discs = [np.array([x[-1], y[-1]]) for x, y in lines], []
    step = np.array([axis["end"] - axis["start"] for axis in (x_axis, y_axis)]) * size
    for end in ends:
        places = [end + (0, 1.2 * lift * step[1]) for lift in (0, -1, 1, -2, 2, 3, -3, 4)]
        inside = [end] + [
            place for place in places if y_axis["start"] < place[1] - step[1] / 3 < y_axis["end"] - step[1]
        ]
        if level:
            places = [end + (1.1 * shift * step[0], 0) for shift in (0, 1, 2, 3, 4, -1, -2, -3)]
            inside = [p for p in places if x_axis["start"] + step[0] / 2 < p[0] < x_axis["end"] - step[0] / 2]
        discs.append(next((p for p in inside if all((abs(p - other) >= step).any() for other in discs)), end))
    marks = {"line": lines, "end": ends, "leader": [np.array(pair).T for pair in zip(ends, discs)]}
    return {name: series(algorithms, mark) for name, mark in (marks | {"disc": discs, "initials": discs}).items()}
