"""The results of many runs, as charts and as a table."""

import csv
import io
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ..algorithms import ALGORITHMS
from ..notation import Unit, duration
from ..source import Source
from ..study import CLOCK, Result, Summary
from .axes import Axis, Counts, Excess, axis, clock_axis
from .charts import named_lines, reference_line, series

NMSE, CI = range(2)


class Findings:
    def __init__(self, name: str, source: Source, results: dict[str, list[Result]]) -> None:
        self.name, self.title, self.results, self._k = name, source.title, results, source.data.k
        self._done = {algorithm: runs for algorithm, runs in results.items() if runs}
        self._has_truth = source.data.centroids is not None
        with_k = [runs for name, runs in self._done.items() if name != "xmeans"] or self._done.values()
        lowest = min((run.nmse for runs in with_k for run in runs), default=0.0)
        self._label, self._reference = source.reference(source.data.k or 0) or ("lowest found", lowest)
        self.unit = Unit.fitting(self._reference)

    def charts(self) -> dict[str, Any] | None:
        if not self._done:
            return None
        runs = [result for runs in self._done.values() for result in runs]
        paths, clock = np.array([run.path for run in runs]), clock_axis([run.seconds for run in runs])
        mse = Excess(self._reference, paths[..., NMSE][np.isfinite(paths[..., NMSE])])
        final = Excess(self._reference, np.array([run.nmse for run in runs]))
        left, right = mse.axes(self.unit)
        plots = {
            "time-mse": {
                "axes": {"x": clock, "y": left, "right": right},
                "data": self._descents(NMSE, mse, clock, left) | reference_line(clock, self._label),
            },
            "spread-mse": self._spread(lambda run: run.nmse, final, final.across()),
        }
        if self._has_truth:
            ci, last = (
                Counts(math.ceil(max(y.max() for _, y in self._curves(CI, np.asarray)[1]))),
                Counts(max(run.ci or 0 for run in runs)),
            )
            plots["time-ci"] = {"axes": {"x": clock, "y": ci.axis(4)}, "data": self._descents(CI, ci, clock, ci.axis())}
            plots["spread-ci"] = self._spread(lambda run: run.ci, last, last.axis(6))
        return {"plots": plots, "unit": self.unit.suffix, "reference": self._label}

    def _title(self, algorithm: str) -> str:
        """An error with another k is no fair rival, so that k stands beside the name."""
        k = Summary.of(self._done[algorithm]).k if algorithm in self._done else self._k
        return ALGORITHMS[algorithm].title + f", k = {k:g}" * (k != self._k)

    def _descents(self, column: int, place: Callable[[Any], Floats], x: Axis, y: Axis) -> dict[str, Any]:
        lines, bands = self._curves(column, place)
        return {"band": series(list(self._done), bands), **named_lines(list(self._done), lines, x, y, (0.048, 0.09))}

    def _curves(self, column: int, place: Callable[[Any], Floats]) -> tuple[list[Any], list[Any]]:
        """Each algorithm's median and middle 80%, from when all its runs have a result until half have ended."""
        lines, bands = [], []
        for runs in self._done.values():
            paths, end = np.array([run.path[:, column] for run in runs]), np.median([run.seconds for run in runs])
            live = np.isfinite(paths).all(axis=0) & (end > CLOCK)
            x = np.log10([*CLOCK[live], end])
            low, middle, high = place(np.percentile(np.column_stack([paths[:, live], paths[:, -1]]), (10, 50, 90), 0))
            lines.append((x, middle))
            bands.append((np.append(x, x[::-1]), np.append(low, high[::-1])))
        return lines, bands

    def _spread(self, value: Callable[[Result], Any], place: Callable[[Any], Floats], x_axis: Any) -> dict[str, Any]:
        """A row of dots for each algorithm. Dots that would hide each other fan out."""
        names, dots, medians = [], [], []
        rows = {algorithm: -row for row, algorithm in enumerate(self.results)}
        for algorithm, runs in self._done.items():
            x = place([value(run) for run in runs])
            _, bins, sizes = np.unique(np.round(60 * x / (x_axis["end"] - x_axis["start"])), False, True, True)
            for i, size in enumerate(sizes[bins]):
                lift = (np.sum(bins[:i] == bins[i]) - (size - 1) / 2) * min(0.16, 0.62 / size)
                names.append(algorithm)
                dots.append((x[i], rows[algorithm] + lift))
            medians.append((np.median(x), rows[algorithm]))
        y_axis = axis(0.4 - len(rows), 0.6, {row: self._title(algorithm) for algorithm, row in rows.items()})
        return {
            "axes": {"x": x_axis, "y": y_axis},
            "data": {"dots": series(names, dots), "median": dict(zip("xy", np.array(medians).T.tolist()))},
        }

    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for algorithm, runs in self.results.items():
            cells = ["…", "", "", "", ""]
            if runs:
                seconds, nmse, _, ci, success = Summary.of(runs)
                cells = [
                    duration(seconds),
                    self.unit.full(nmse, 5),
                    f"{nmse / (self._reference or nmse or 1) - 1:+.2%}",
                ]
                cells += ["–", "–"] if ci is None else [f"{ci:.1f}", f"{success:.0%}"]
            rows.append(
                {
                    "algorithm": algorithm,
                    "title": self._title(algorithm),
                    "cells": [cell.replace("-0.00%", "+0.00%") for cell in cells],
                    "runs": [[self.unit.full(run.nmse, 5), run.ci] for run in runs],
                }
            )
        return rows


def table(findings: list[Findings]) -> dict[str, Any]:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(
        ["data", "algorithm", "runs", "median_cpu_seconds", "median_mse", "median_k", "mean_ci", "success_rate"]
    )
    for one in findings:
        writer.writerows([one.name, name, len(runs), *Summary.of(runs)] for name, runs in one.results.items() if runs)
    groups = [{"data": one.name, "title": one.title, "rows": one.rows()} for one in findings]
    return {"groups": groups, "csv": text.getvalue()}
