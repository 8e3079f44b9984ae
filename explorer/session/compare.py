"""The Compare view: many seeds of many algorithms, as charts for one data set or as a table for several."""

from collections.abc import Callable
from functools import partial
from itertools import product

from ...core.custom.mistakes import Mistake
from ...core.engine.backend import COMPILED
from ...datasets.builtin.catalogue import ENTRIES
from ..algorithms import ALGORITHMS, PLAIN, usual_rivals
from ..experiments import jobs, scoreboard
from ..experiments.timing import TimedRun, measure, probe, unless_mistaken
from ..messages.replies import Form, GoToExplore, Notice, Section, Status
from ..messages.requests import ChangeSettings, OpenInExplore, OpenView, Start, Stop
from ..runs.long_work import Work
from ..runs.notation import about, count
from ..runs.recording import LAST
from ..runs.source import Source
from ..settings.declarations import Settings
from ..settings.groups import DATA, Values
from .form import Fields
from .measuring_view import STOP_MEASURING, UPDATE_INTERVAL, MeasuringView, working
from .notices import Throttle
from .view import Replies, Visit

ASK_ABOVE = 60  # seconds of work, which are not begun unasked
MOST_SETS = 8  # in the table

Cell = tuple[str, str]  # the names of a data set and of an algorithm


class CompareView(MeasuringView):
    """The `MeasuringView` behind the tabs Time and variation, and Table.

    Each change of settings begins the measuring anew, but results that still hold are kept. A `plan` is the values
    that the settings had when it began.
    """

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit, Settings(**visit.data, **_opening_values()))
        self._shows_table = False
        self._start_means_yes = False  # whether the visitor has been told how long this plan will take
        self._sources: dict[str, Source] = {}  # the plan's data sets, by name
        self._results: dict[Cell, list[TimedRun]] = {}  # from seed 1 on
        self._seconds_per_run: dict[Cell, float] = {}  # estimated
        self._failed: dict[Cell, Mistake] = {}
        self._measured_algorithms = dict(ALGORITHMS)  # the versions that the results are of
        self._measured_settings: dict[str, Values] = {}  # of each data set that has results
        self.handlers |= {
            OpenView: self._open,
            ChangeSettings: self._change_settings,
            Start: lambda _: self._begin(agreed=self._start_means_yes),
            Stop: self._stop,
            OpenInExplore: self._open_in_explore,
        }

    def form(self) -> Form:
        fields = Fields(self.settings, [])
        data = fields.menus("sets", 1, MOST_SETS) if self._shows_table else [fields.data()]
        runs = fields.named("seeds") if COMPILED else fields.named("seeds", "swaps")
        return Form(
            [
                Section("Data", data),
                Section("Runs", runs),
                Section("Algorithms", fields.algorithm_boxes("studied")),
            ]
        )

    # Requests.

    def _open(self, request: OpenView) -> Replies:
        self._shows_table = request.table
        self.take_opening_settings(request)
        return self._begin(agreed=False)

    def _change_settings(self, request: ChangeSettings) -> Replies:
        self.settings.choose(request.changes)
        return self._begin(agreed=False)

    def _stop(self, _: Stop) -> Replies:
        yield STOP_MEASURING
        yield from self._show(self.settings.values())
        yield Status("Cancelled.", resume="Go on")

    def _open_in_explore(self, request: OpenInExplore) -> Replies:
        """Explore opens at the run's end, where its numbers are those of the table."""
        if request.run:
            data, algorithm, seed = request.run
            settings = Settings()
            settings.take(_settings_of_set(self.settings.values(), data) | {"algorithm": algorithm, "seed": seed})
            self.visit.handover = (settings.values(), (LAST, LAST))
            yield GoToExplore()

    def _begin(self, agreed: bool) -> Replies:
        """Start measuring. `agreed` says that the visitor is willing to wait, however long it takes."""
        self._start_means_yes = agreed
        self._sources = {}
        work = self._carry_out(self.settings.values(), agreed)
        yield from (self.form(), Notice(), self.bookmark(), self.start_measuring(work))

    # Measuring.

    def _carry_out(self, plan: Values, agreed: bool) -> Replies:
        yield from self._load_sets(plan)
        yield from self._show(plan)
        status = yield from self._measure_cells(plan, agreed)
        yield from self._show(plan)
        yield status

    def _load_sets(self, plan: Values) -> Replies:
        """Fill `_sources`, and forget the results of code or data that have changed."""
        names = list(dict.fromkeys(plan["sets"])) if self._shows_table else [plan["data"]]
        edited = {name for name, entry in ALGORITHMS.items() if self._measured_algorithms.get(name) is not entry}
        self._forget(lambda _, algorithm: algorithm in edited)
        self._measured_algorithms = dict(ALGORITHMS)
        for name in names:
            values = _settings_of_set(plan, name)
            if self._measured_settings.setdefault(name, values) != values:
                self._measured_settings[name] = values
                self._forget(lambda data, _, changed=name: data == changed)
            instead = {"sets": _with_counterpart(names, name)} if self._shows_table else {}
            algorithms = [ALGORITHMS[algorithm].kernels for algorithm in plan["studied"]]
            source = yield from self.prepare_source(values, algorithms, instead)
            if source:
                self._sources[name] = source.at(values["k"])

    def _forget(self, is_outdated: Callable[[str, str], bool]) -> None:
        for by_cell in (self._results, self._seconds_per_run, self._failed):
            outdated = [cell for cell in by_cell if is_outdated(*cell)]
            for cell in outdated:
                del by_cell[cell]

    def _measure_cells(self, plan: Values, agreed: bool) -> Work[Status]:
        """Make the runs that are missing, or ask first if they will take long. Return the final status."""
        throttle = Throttle(UPDATE_INTERVAL)
        algorithms: list[str] = plan["studied"]
        cells = list(product(self._sources, algorithms))
        yield from self._time_first_runs(plan, cells, throttle)
        cells = [cell for cell in cells if cell not in self._failed]

        seconds_left = self._seconds_left(plan, cells)
        total_seconds = sum(seconds_left.values())
        if total_seconds > ASK_ABOVE and not agreed:
            data, algorithm = max(cells, key=lambda cell: seconds_left[cell])
            slowest = f"{ALGORITHMS[algorithm].title} on {self._sources[data].title} takes longest"
            self._start_means_yes = True
            return Status(f"This will take {about(total_seconds)}; {slowest}.", resume="Run anyway")

        yield from self._run_seeds(plan, cells, throttle, total_seconds)
        if not algorithms:
            return Status("Tick an algorithm.")
        return Status(f"Done: {count(len(cells) * plan['seeds'], 'run')}.")

    def _time_first_runs(self, plan: Values, cells: list[Cell], throttle: Throttle) -> Replies:
        """Estimate how long a run takes in each new cell. A first run that is quick counts as a result."""
        sources = self._sources
        untimed = [cell for cell in cells if cell not in self._seconds_per_run]
        yield working("Timing a first run of each")
        options = {"swaps": plan["swaps"]}
        probes = [partial(unless_mistaken, probe, sources[data], algorithm, options) for data, algorithm in untimed]
        for done in jobs.results(probes):
            if done:
                cell = untimed.pop(0)
                if isinstance(done.result, Mistake):
                    yield self._mark_failed(cell, done.result)
                elif isinstance(done.result, TimedRun):
                    self._results[cell] = [done.result]
                    self._seconds_per_run[cell] = done.result.seconds
                else:  # only a guess of its seconds
                    self._results[cell] = []
                    self._seconds_per_run[cell] = done.result
            if done and throttle.allows():
                yield from self._show(plan)
            else:
                yield

    def _run_seeds(self, plan: Values, cells: list[Cell], throttle: Throttle, total_seconds: float) -> Replies:
        """Make the missing runs seed by seed, so that all cells fill together."""
        seeds = range(1, plan["seeds"] + 1)
        missing = [(seed, cell) for seed, cell in product(seeds, cells) if len(self._results[cell]) < seed]
        options = {"swaps": plan["swaps"]}
        has_news = True
        for done in jobs.results([partial(self._run_once, cell, seed, options) for seed, cell in missing]):
            if done:
                seed, cell = missing.pop(0)
                has_news = True
                if isinstance(done.result, Mistake):
                    yield self._mark_failed(cell, done.result)
                elif cell not in self._failed:
                    self._results[cell].append(done.result)
                    self._seconds_per_run[cell] = sum(run.seconds for run in self._results[cell]) / seed
            if missing and has_news and throttle.allows():
                has_news = False
                seconds = sum(self._seconds_left(plan, cells).values())
                share = max(1 - seconds / (total_seconds or 1), 0)
                next_seed, _ = missing[0]
                yield from self._show(plan)
                yield working(f"Seed {next_seed} of {plan['seeds']}, {about(seconds)} to go", share)
            yield

    def _run_once(self, cell: Cell, seed: int, options: Values) -> Work[TimedRun | Mistake]:
        if mistake := self._failed.get(cell):
            return mistake
        data, algorithm = cell
        return (yield from unless_mistaken(measure, self._sources[data], algorithm, seed, options))

    def _seconds_left(self, plan: Values, cells: list[Cell]) -> dict[Cell, float]:
        seconds = {}
        for cell in cells:
            runs_left = max(plan["seeds"] - len(self._results[cell]), 0)
            seconds[cell] = self._seconds_per_run[cell] * runs_left
        return seconds

    def _mark_failed(self, cell: Cell, mistake: Mistake) -> Notice:
        """Give up on a cell, and return the notice that says so."""
        self._failed[cell] = mistake
        self._results[cell] = []
        self._seconds_per_run[cell] = 0.0
        data, algorithm = cell
        text = f"{ALGORITHMS[algorithm].title} failed on {self._sources[data].title}. {mistake}"
        return Notice(text, detail=mistake.code)

    def _show(self, plan: Values) -> Replies:
        """Send the results so far."""
        boards = [self._scoreboard(plan, name, source) for name, source in self._sources.items()]
        if self._shows_table:
            yield scoreboard.table(boards)
        else:
            for board in boards:
                yield board.comparison()

    def _scoreboard(self, plan: Values, name: str, source: Source) -> scoreboard.Scoreboard:
        runs = {algorithm: self._results.get((name, algorithm), [])[: plan["seeds"]] for algorithm in plan["studied"]}
        failed = [algorithm for data, algorithm in self._failed if data == name]
        return scoreboard.Scoreboard(name, source, runs, failed)


def _opening_values() -> Values:
    """A browser has time for fewer algorithms, seeds and trials."""
    if COMPILED:
        return {"studied": usual_rivals()}
    rivals = [ALGORITHMS[name] for name in usual_rivals()]
    few = [rival.name for rival in rivals if rival.custom or rival.swaps or rival.function is PLAIN.function]
    return {"studied": few, "seeds": 5, "swaps": 200, "sets": ["blobs", "dense-sparse"]}


def _settings_of_set(plan: Values, name: str) -> Values:
    """Return the settings that decide a set's points and its runs. Only the chosen data can be reshaped."""
    defaults = {setting: Settings.param[setting].default for setting in (*DATA, "k")}
    from_plan = (*DATA, "k") if name == plan["data"] else ("own", "drawing")
    return defaults | {setting: plan[setting] for setting in from_plan} | {"data": name, "swaps": plan["swaps"]}


def _with_counterpart(names: list[str], replaced: str) -> list[str | None]:
    """Return the names of the sets, with one replaced by the generated set that is like it."""
    counterpart = ENTRIES[replaced].counterpart if replaced in ENTRIES else None
    return [counterpart if name == replaced else name for name in names]
