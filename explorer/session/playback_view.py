"""The base class of the views that play runs: settings in, runs out. The browser's player does the playing."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from ..algorithms import named
from ..algorithms.run import AlgorithmRun
from ..analysis.clusters import Clusters
from ..lessons import places
from ..messages.replies import Bookmark, Moved, Notice, Pause, Play, RunsReady
from ..messages.requests import (
    ChangeSettings,
    Envelope,
    FramesWanted,
    OpenCard,
    OpenView,
    RoundsWanted,
    Seek,
    SetPlaying,
    StepsShown,
    Stop,
)
from ..messages.scene import run_info, scene
from ..runs.long_work import Work, mapped
from ..runs.moment import Moment
from ..runs.projection import Projection
from ..runs.recording import LAST, Place, Recording
from ..runs.source import Source
from ..runs.stand_in import with_truth
from ..settings.declarations import Settings
from ..settings.groups import REMARKS, VIEW, Values
from . import run_cache
from .notices import busy, with_progress
from .player_feed import PlayerFeed
from .scheduler import Aside, Cancelled
from .view import Replies, View, Visit

FIRST_STEP = (0, 0)  # a round and a phase
Where = Place | Callable[[Recording], Work[Place]]  # a step, or a function that finds one
BookmarkedStep = tuple[int, int, float]  # a round, a phase, and the nMSE there


class PlaybackView(View):
    """A `View` that makes runs of its settings, and feeds them to the browser's player.

    `RaceView` and `SingleRunView` are built on it. It handles opening, changes of settings, and all that the player
    asks for. A change goes through `change` (take the settings), `load` (make the runs) and `present` (send them).

    A subclass must provide `form`, `algorithms`, `bookmark` and `resume`. It may override `begin`, `is_watched`,
    `scenery`, `decided_by_data` and `on_loaded`, and extend `open`, `change` and `present`.

    Attributes:
        settings: What has been asked for, which may still be loading.
        shown: The values of the settings that the runs on screen were made with.
        runs: The runs on screen. There are none until the first load has ended.
        place: The round and the phase on screen, as of the latest request.
    """

    foresees = True  # whether the timeline marks rounds that have not been shown yet
    shared_start = False  # whether all runs begin from the same centroids

    def __init__(self, visit: Visit, settings: Settings) -> None:
        super().__init__(visit, settings)
        self.runs: list[AlgorithmRun] = []
        self.shown = settings.values()
        self.place: Place = FIRST_STEP
        self.must_finish_load = False  # even though newer settings are waiting
        self._feed: PlayerFeed | None = None
        self._scene_sent: Projection | None = None  # whose points the browser has
        self._plays_when_opened = False
        # Requests are numbered as they arrive, so that a load can tell that a newer change is waiting.
        self._turns = count(1)
        self._current_turn = 0
        self._turn_of_newest_change = 0
        self.handlers |= {
            OpenView: self.open,
            ChangeSettings: self._change_settings,
            Stop: self._stop,
            Seek: self._seek,
            SetPlaying: self._set_playing,
            StepsShown: lambda _: None,  # it only brings `place` up to date, as every request does
        }

    # For a subclass to provide.

    def algorithms(self, values: Values) -> list[str]:
        """Name the algorithms to run side by side with these settings. Each load asks this first."""
        raise NotImplementedError

    def bookmark(self) -> dict[str, Any]:
        """Return what a new session needs to show the same runs. It is sent whenever `shown` has changed."""
        raise NotImplementedError

    def resume(self, bookmark: dict[str, Any], at: BookmarkedStep | None) -> Work[Any]:
        """Load the runs of a bookmark. It is called in place of `begin` after a reload or a lost connection."""
        raise NotImplementedError

    def begin(self) -> Work[Any]:
        """Load the first runs. It is called on opening with no bookmark, and by `recover` if there are none yet."""
        return self.load()

    def is_watched(self) -> bool:
        """Tell whether the player is to report each step that it shows, with `StepsShown`. `present` asks this."""
        return self.visit.in_notebook

    def scenery(self, source: Source, projection: Projection) -> Replies:
        """Yield what the stage shows at every step, such as the points. It is called for each new projection."""
        yield scene(source, projection)

    def decided_by_data(self, values: Values, source: Source, where: Where) -> Work[Values]:
        """Return the settings that can be told only once the data are loaded. They go before `values`."""
        yield from ()
        return {}

    def on_loaded(self, before: Values, place: Place) -> None:
        """Take note of new `runs`, before they are presented. The old ones had these settings, and this place."""

    # What is on screen.

    @property
    def feed(self) -> PlayerFeed:
        if self._feed is None:
            raise ValueError("there is no run yet")
        return self._feed

    @property
    def run(self) -> AlgorithmRun:
        """The first of the runs that the player has."""
        return self.feed.painters[0].run

    @property
    def moment(self) -> Moment:
        """That run's step on screen."""
        return self.run.recording.moment(*self.place)

    @property
    def clusters(self) -> Clusters:
        """The clusters of the solution that is kept at the step on screen."""
        moment = self.moment
        return Clusters(self.run.source, moment.kept, moment.labels(moment.kept))

    # Requests.

    def answer(self, envelope: Envelope) -> Replies:
        request = envelope.request
        if isinstance(request, FramesWanted | RoundsWanted):
            return self.guarded(self._supply_player(request), recovers=False)
        turn = next(self._turns)
        changes = request.changes if isinstance(request, ChangeSettings) else {}
        if isinstance(request, OpenCard) or self.settings.alters_run(changes):
            self._turn_of_newest_change = turn  # a load that is under way need not finish
        return self.guarded(self._take_turn(envelope, turn))

    def _supply_player(self, request: FramesWanted | RoundsWanted) -> Replies:
        feed = self._feed
        if feed is None or request.serial != feed.serial:  # it is about runs that have been replaced
            return
        if isinstance(request, FramesWanted):
            yield from feed.frames(request.places)
        else:
            yield from feed.record(request.last)

    def _take_turn(self, envelope: Envelope, turn: int) -> Replies:
        self._current_turn = turn
        if self._feed and envelope.at:
            serial, round, phase = envelope.at
            if serial == self._feed.serial:
                self.place = (round, phase)
        yield from self.handle(envelope)
        if self.visit.in_notebook:
            yield Moved()

    def open(self, request: OpenView) -> Work[Any]:
        """Send all that the view shows, unless the browser still has it."""
        if not request.fresh:
            return
        self._scene_sent = None
        yield self.form()
        if self.runs:
            yield from self.present()
        elif request.bookmark:
            yield from self.resume(request.bookmark, request.at)
        else:
            yield from self.begin()
        if self._plays_when_opened:
            yield Play()

    def _seek(self, request: Seek) -> Replies:
        """A round's number takes all the runs there. A step's name is looked for in the first run."""
        round, phase = places.parts(request.place, custom=True)
        self._plays_when_opened = False
        if round == "end" and not phase:
            return self.load((LAST, LAST))
        if round.isdecimal() and not phase:
            return self.load((int(round), LAST))
        return self.load(partial(places.find, request.place))

    def _set_playing(self, request: SetPlaying) -> Replies:
        self._plays_when_opened = request.playing
        yield Play() if request.playing else Pause()

    def _change_settings(self, request: ChangeSettings) -> Replies:
        if request.changes and request.changes.keys() <= set(REMARKS):  # the run stays as it is
            yield from self.change(request.changes, self.place)
            return
        yield from self.change(request.changes, FIRST_STEP)
        if request.play:
            yield Play()

    def _stop(self, _: Stop) -> Replies:
        yield Aside("rounds")
        yield Aside("ahead")

    def recover(self) -> Replies:
        """Go back to the settings of the runs on screen."""
        self.settings.restore(self.shown)
        if not self.runs:
            yield from self.begin()
        yield self.form()

    # From settings to runs.

    def change(self, changes: Values, where: Where = FIRST_STEP) -> Replies:
        """Take a visitor's changes. Unless they only alter the picture, load new runs and go to the step `where`."""
        self.settings.choose(changes)
        if not self.runs or not changes.keys() <= set(VIEW):
            yield from self.load(where)
            return
        self.shown = self.shown | {name: getattr(self.settings, name) for name in VIEW}
        if self._projection(self.run.source) is not self.feed.view:
            yield from self.present(again=True)
        else:
            yield from (self.form(), Bookmark(self.bookmark()))

    def load(self, where: Where = FIRST_STEP) -> Replies:
        """Make the runs of the settings, and present them at the step `where`.

        Raises:
            Cancelled: If a newer change is waiting. That also ends the handler that has called this.
        """
        values = self.settings.values()
        yield self.form()
        runs, place = yield from mapped(self._make_runs(values, where), self.unless_outdated)
        old_values = self.shown
        old_place = self.place
        self.runs = runs
        self.shown = values
        self.place = place
        self.on_loaded(old_values, old_place)
        yield from self.present()

    def unless_outdated(self, item: Any) -> Any:
        """Pass on what some work has yielded, or raise `Cancelled` if a newer change has made the work pointless."""
        if self._turn_of_newest_change > self._current_turn and not self.must_finish_load:
            raise Cancelled
        return item

    def _make_runs(self, values: Values, where: Where) -> Work[tuple[list[AlgorithmRun], Place]]:
        names = self.algorithms(values)
        source = yield from self.load_data(values, lambda *progress: self.unless_outdated(busy(*progress)))
        if not self.runs:  # an empty stage can show the points meanwhile
            yield from self._send_scene(source)
        yield from self.compile_kernels(source, [named(name).kernels for name in names], busy)
        if decided := (yield from self.decided_by_data(values, source, where)):
            self.settings.param.update(decided)
            values |= decided  # in place, since `load` keeps them as those on screen
            names = self.algorithms(values)
        search = with_truth(source, values["k"], values["best"])
        source = yield from with_progress(search, "Finding a solution to measure CI against, with guided swap")
        like = self.run if self._differs_only_in_swaps(values) else None
        runs = [run_cache.run_of(source, name, values, self.shared_start, like) for name in names]
        for run in runs:
            _ = run.unit  # which refuses too high a k, even where the algorithm would not
        place = yield from _record_up_to(runs, where)
        return runs, place

    def _differs_only_in_swaps(self, values: Values) -> bool:
        """Tell whether these settings are those of the runs on screen, but for the swaps by hand."""
        if not self.runs or self.shown["solutions"]:
            return False
        compared = values.keys() - {*VIEW, "solutions", "swap_after"}
        return {name for name in compared if values[name] != self.shown[name]} == {"chosen"}

    def _projection(self, source: Source) -> Projection:
        k = self.settings.k or source.data.k or 1
        return source.viewpoints.chosen(self.settings.across, self.settings.up, k)

    def _send_scene(self, source: Source) -> Replies:
        projection = self._projection(source)
        if projection is not self._scene_sent:
            self._scene_sent = None  # the load may be dropped before the scene has gone out
            yield from self.scenery(source, projection)
            self._scene_sent = projection

    def present(self, again: bool = False) -> Replies:
        """Send all that a player needs to show the step at `place`, in one message.

        `again` says that the player has these runs already, in another projection.
        """
        source = self.runs[0].source
        round, phase = self.place
        feed = PlayerFeed(self.runs, self._projection(source))
        self._feed = feed
        work_for_old_feed = (Aside("frames"), Aside("rounds"), Aside("map"))
        yield from (*work_for_old_feed, Notice(), self.form())
        yield from self._send_scene(source)
        infos = [run_info(run, feed.view) for run in self.runs]
        yield RunsReady(feed.serial, infos, self.place, self.foresees, self.is_watched(), again)
        yield from feed.outlines()
        first_frames = [(index, min(round, len(run.recording) - 1), phase) for index, run in enumerate(self.runs)]
        yield from filter(None, feed.frames(first_frames))  # without the pauses, which would split the message
        yield Bookmark(self.bookmark())
        yield self.aside("ahead", feed.read_ahead(), idle=True)


def _record_up_to(runs: list[AlgorithmRun], where: Where) -> Work[Place]:
    """Record the runs up to a step, and return its place. If all of them end sooner, that is in the last round."""
    running = "Running up to that step"
    if callable(where):
        round, phase = yield from with_progress(where(runs[0].recording), running)
    else:
        round, phase = where
    for run in runs:
        yield from with_progress(run.recording.reach(round), running if round else "Placing the centroids")
    last_round = max(len(run.recording) for run in runs) - 1
    return min(round, last_round), phase
