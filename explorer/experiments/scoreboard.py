"""The results of the Compare view's runs, as charts and as a table."""

import csv
import io
from collections.abc import Collection

import numpy as np

from ...core.arrays import Floats
from ..algorithms import ALGORITHMS
from ..messages.replies import Comparison, ComparisonTable, Descent, Group, Rival, Row
from ..messages.scene import objective_info, series
from ..runs.notation import Unit, duration
from ..runs.objectives import Quantity
from ..runs.source import Reference, Source
from .timing import CLOCK, Summary, TimedRun

VALUE, CI = range(2)  # the columns of `TimedRun.path`
DIGITS = 5
CSV_HEADER = [
    *("data", "algorithm", "runs", "median_cpu_seconds", "median_mse", "median_k", "mean_ci", "success_rate"),
    *("objective", "median_objective"),
]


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
        self.objectives = list(dict.fromkeys(ALGORITHMS[algorithm].objective for algorithm in results))
        self._references = {objective: self._reference(objective, source) for objective in self.objectives}

    def _reference(self, objective: Quantity, source: Source) -> Reference:
        """Return a known value, or else the best. Algorithms that choose their own k count only if no others do."""
        entry = next(ALGORITHMS[name] for name in self.results if ALGORITHMS[name].objective is objective)
        if known := objective.reference(source, self._k or 0, entry.options):
            return known
        names = [algorithm for algorithm in self._done if ALGORITHMS[algorithm].objective is objective]
        rivals = [algorithm for algorithm in names if not ALGORITHMS[algorithm].finds_k] or names
        values = [run.value for algorithm in rivals for run in self._done[algorithm]]
        return Reference(f"{objective.superlative} found", objective.best(values))

    def _unit(self, objective: Quantity) -> Unit:
        return objective.unit(self._references[objective].value)

    def comparison(self) -> Comparison:
        """Return what the charts draw."""
        rivals = []
        paths: dict[Quantity, list[Floats]] = {objective: [] for objective in self.objectives}
        for algorithm, runs in self.results.items():
            entry = ALGORITHMS[algorithm]
            ends = [(run.seconds, run.value, run.ci) for run in runs]
            descents = _descent(runs, VALUE), _descent(runs, CI)
            rivals.append(Rival(self._title(algorithm), series(entry), ends, entry.objective.name, *descents))
            paths[entry.objective] += [run.path[:, VALUE] for run in runs]
        infos = [objective_info(one, self._references[one], self._unit(one)) for one in self.objectives]
        return Comparison(rivals, infos, [_extent(paths[objective]) for objective in self.objectives])

    def rows(self) -> list[Row]:
        """Return a row of the table for each algorithm."""
        rows = []
        for algorithm, runs in self.results.items():
            objective = ALGORITHMS[algorithm].objective
            unit = self._unit(objective)
            ends = [(f"{objective.name} {unit.full(run.value, DIGITS)}", run.ci) for run in runs]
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
        """Write an algorithm's time, objective, its gap to the reference, CI and success rate."""
        if algorithm not in self._done:
            state = "failed" if algorithm in self._failed else "…"
            return [state, "", "", "", ""]
        summary = Summary.of(self._done[algorithm])
        objective = ALGORITHMS[algorithm].objective
        value = _median_value(self._done[algorithm])
        written = self._unit(objective).full(value, DIGITS)
        if objective is not self.objectives[0]:  # which the column's heading names
            written = f"{objective.name} {written}"
        cells = [duration(summary.seconds), written, objective.gap(value, self._references[objective].value)]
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
                objective = ALGORITHMS[algorithm].objective.name
                writer.writerow([board.name, algorithm, len(runs), *Summary.of(runs), objective, _median_value(runs)])
    groups = [Group(board.name, board.title, board.rows()) for board in scoreboards]
    objectives = [objective.name for board in scoreboards[:1] for objective in board.objectives]
    return ComparisonTable(groups, objectives, text.getvalue())


def _median_value(runs: list[TimedRun]) -> float:
    return float(np.median([run.value for run in runs]))


def _extent(paths: list[Floats]) -> tuple[float, float]:
    return (float(np.nanmin(paths)), float(np.nanmax(paths))) if paths else (0.0, 0.0)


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
