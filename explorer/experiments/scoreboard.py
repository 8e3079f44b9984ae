"""The results of many runs, as charts and as a table."""

import csv
import io
from collections.abc import Collection

import numpy as np

from ..algorithms import ALGORITHMS
from ..messages.replies import Comparison, ComparisonTable, Descent, Group, Rival, Row
from ..messages.scene import series
from ..runs.notation import Unit, duration
from ..runs.source import Source
from .timing import CLOCK, Summary, TimedRun

NMSE, CI = range(2)


class Scoreboard:
    def __init__(
        self, name: str, source: Source, results: dict[str, list[TimedRun]], failed: Collection[str] = ()
    ) -> None:
        self._failed = failed
        self.name = name
        self.title = source.title
        self.results = results
        self._k = source.data.k
        self._done = {algorithm: runs for algorithm, runs in results.items() if runs}
        with_k = [runs for name, runs in self._done.items() if not ALGORITHMS[name].finds_k] or self._done.values()
        lowest = min((run.nmse for runs in with_k for run in runs), default=0.0)
        self._label, self._reference = source.reference(source.data.k or 0) or ("lowest found", lowest)
        self.unit = Unit.fitting(self._reference)

    def comparison(self) -> Comparison:
        rivals = [
            Rival(
                self._title(name),
                series(ALGORITHMS[name]),
                [run[:3] for run in runs],
                *(_descent(runs, i) for i in (NMSE, CI)),
            )
            for name, runs in self.results.items()
        ]
        errors = [run.path[:, NMSE] for runs in self._done.values() for run in runs] or [0]
        extent = float(np.nanmin(errors)), float(np.nanmax(errors))
        return Comparison(rivals, (self._label, self._reference), extent, self.unit.suffix, self.unit.exponent)

    def _title(self, algorithm: str) -> str:
        """An error with another k is no fair rival, so that k stands beside the name."""
        k = Summary.of(self._done[algorithm]).k if algorithm in self._done else self._k
        return ALGORITHMS[algorithm].title + f", k = {k:g}" * (k != self._k)

    def rows(self) -> list[Row]:
        rows = []
        for algorithm, runs in self.results.items():
            cells = ["failed" if algorithm in self._failed else "…", "", "", "", ""]
            if runs:
                seconds, nmse, _, ci, success = Summary.of(runs)
                cells = [
                    duration(seconds),
                    self.unit.full(nmse, 5),
                    f"{nmse / (self._reference or nmse or 1) - 1:+.2%}",
                ]
                cells += ["–", "–"] if ci is None else [f"{ci:.1f}", f"{success:.0%}"]
            cells = [cell.replace("-0.00%", "+0.00%") for cell in cells]
            rows.append(
                Row(algorithm, self._title(algorithm), cells, [(self.unit.full(r.nmse, 5), r.ci) for r in runs])
            )
        return rows


def table(findings: list[Scoreboard]) -> ComparisonTable:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(
        ["data", "algorithm", "runs", "median_cpu_seconds", "median_mse", "median_k", "mean_ci", "success_rate"]
    )
    for one in findings:
        writer.writerows([one.name, name, len(runs), *Summary.of(runs)] for name, runs in one.results.items() if runs)
    return ComparisonTable([Group(one.name, one.title, one.rows()) for one in findings], text.getvalue())


def _descent(runs: list[TimedRun], column: int) -> Descent | None:
    """From when all runs have a result until half have ended."""
    if not runs or np.isnan(runs[0].path[-1, column]):
        return None
    paths = np.array([run.path[:, column] for run in runs])
    end = float(np.median([run.seconds for run in runs]))
    live = np.isfinite(paths).all(axis=0) & (end > CLOCK)
    spread = np.percentile(np.column_stack([paths[:, live], paths[:, -1]]), (10, 50, 90), 0)
    return Descent([*CLOCK[live].tolist(), end], *spread.tolist())
