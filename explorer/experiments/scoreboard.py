"""The results of the Compare view's runs, as charts and as a table."""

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

NMSE, CI = range(2)  # the columns of `TimedRun.path`
MSE_DIGITS = 5
CSV_HEADER = ["data", "algorithm", "runs", "median_cpu_seconds", "median_mse", "median_k", "mean_ci", "success_rate"]


class Scoreboard:
    """How several algorithms have done on one data set.

    Args:
        name: The set's name in the settings.
        source: The set.
        results: The runs that have ended so far, by the algorithm's name.
        failed: The names of the algorithms that made a mistake.
    """

    def __init__(
        self, name: str, source: Source, results: dict[str, list[TimedRun]], failed: Collection[str] = ()
    ) -> None:
        self.name = name
        self.title = source.title
        self.results = results
        self._failed = failed
        self._k = source.data.k
        self._done = {algorithm: runs for algorithm, runs in results.items() if runs}
        reference = source.reference(source.data.k or 0) or ("lowest found", self._lowest_error())
        self._reference_name, self._reference_error = reference
        self.unit = Unit.fitting(self._reference_error)

    def _lowest_error(self) -> float:
        """Return the lowest nMSE. Algorithms that choose their own k count only if there are no others."""
        rivals = [runs for algorithm, runs in self._done.items() if not ALGORITHMS[algorithm].finds_k]
        if not rivals:
            rivals = list(self._done.values())
        return min((run.nmse for runs in rivals for run in runs), default=0.0)

    def comparison(self) -> Comparison:
        """Return what the charts draw."""
        rivals = []
        paths = []
        for algorithm, runs in self.results.items():
            ends = [(run.seconds, run.nmse, run.ci) for run in runs]
            look = series(ALGORITHMS[algorithm])
            rivals.append(Rival(self._title(algorithm), look, ends, _descent(runs, NMSE), _descent(runs, CI)))
            paths += [run.path[:, NMSE] for run in runs]
        extent = (float(np.nanmin(paths)), float(np.nanmax(paths))) if paths else (0.0, 0.0)
        reference = self._reference_name, self._reference_error
        return Comparison(rivals, reference, extent, self.unit.suffix, self.unit.exponent)

    def rows(self) -> list[Row]:
        """Return a row of the table for each algorithm."""
        rows = []
        for algorithm, runs in self.results.items():
            ends = [(self.unit.full(run.nmse, MSE_DIGITS), run.ci) for run in runs]
            rows.append(Row(algorithm, self._title(algorithm), self._cells(algorithm), ends))
        return rows

    def _title(self, algorithm: str) -> str:
        """Name an algorithm, with its k if that is not the set's, since its error is then no fair rival."""
        title = ALGORITHMS[algorithm].title
        if algorithm not in self._done:
            return title
        k = Summary.of(self._done[algorithm]).k
        return title if k == self._k else f"{title}, k = {k:g}"

    def _cells(self, algorithm: str) -> list[str]:
        """Write an algorithm's time, MSE, excess over the reference, CI and success rate."""
        if algorithm not in self._done:
            state = "failed" if algorithm in self._failed else "…"
            return [state, "", "", "", ""]
        summary = Summary.of(self._done[algorithm])
        divisor = self._reference_error or summary.nmse or 1
        excess = f"{summary.nmse / divisor - 1:+.2%}".replace("-0.00%", "+0.00%")
        cells = [duration(summary.seconds), self.unit.full(summary.nmse, MSE_DIGITS), excess]
        if summary.ci is None:
            return [*cells, "–", "–"]
        return [*cells, f"{summary.ci:.1f}", f"{summary.success:.0%}"]


def table(scoreboards: list[Scoreboard]) -> ComparisonTable:
    """Return the table of several data sets, both for the page and as CSV."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(CSV_HEADER)
    for board in scoreboards:
        for algorithm, runs in board.results.items():
            if runs:
                writer.writerow([board.name, algorithm, len(runs), *Summary.of(runs)])
    groups = [Group(board.name, board.title, board.rows()) for board in scoreboards]
    return ComparisonTable(groups, text.getvalue())


def _descent(runs: list[TimedRun], column: int) -> Descent | None:
    """Summarise a column of the runs' paths, from when all have a result until half have ended."""
    if not runs or np.isnan(runs[0].path[-1, column]):
        return None
    paths = np.array([run.path[:, column] for run in runs])
    end = float(np.median([run.seconds for run in runs]))
    shown = np.isfinite(paths).all(axis=0) & (end > CLOCK)
    values = np.column_stack([paths[:, shown], paths[:, -1]])
    low, middle, high = np.percentile(values, (10, 50, 90), axis=0).tolist()
    return Descent([*CLOCK[shown].tolist(), end], low, middle, high)
