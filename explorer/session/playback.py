"""What the views that play runs have in common: settings in, runs out. The browser's player does the playing."""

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
from . import shared
from .feed import Feed
from .scheduler import Aside, Cancelled
from .view import Replies, View, Visit, busy, reported

Where = Place | Callable[[Recording], Work[Place]]  # or what finds it


class PlaybackView(View):
    foresees, shared_start = True, False

    def __init__(self, visit: Visit, settings: Settings) -> None:
        super().__init__(visit, settings)
        self.runs: list[AlgorithmRun] = []
        self.shown, self.place = settings.values(), (0, 0)  # the settings and the step on screen
        self._feed: Feed | None = None
        self._scene: Projection | None = None
        self._turns = count(1)
        self._turn = 0
        self._newest_change = 0
        self.handlers |= {OpenView: self.open, ChangeSettings: self._set, Stop: self._stop}
        self.handlers |= {Seek: self._seek, SetPlaying: self._set_playing, StepsShown: lambda _: None}
        self.insists = False  # on the load that is under way, though newer settings are waiting
        self._plays = False  # as soon as a browser shows it

    def algorithms(self, values: Values) -> list[str]:
        raise NotImplementedError

    def bookmark(self) -> dict[str, Any]:
        raise NotImplementedError

    def resume(self, bookmark: dict[str, Any], at: tuple[int, int, float] | None) -> Work[Any]:
        raise NotImplementedError

    def begin(self) -> Work[Any]:
        """Bring on the view's first run."""
        return self.load()

    def is_watched(self) -> bool:
        return self.visit.in_notebook

    def scenery(self, source: Source, view: Projection) -> Replies:
        yield scene(source, view)

    def loaded(self, before: Values, place: Place) -> None:
        """Other runs have replaced those of these settings, which stood at this place."""

    @property
    def feed(self) -> Feed:
        if self._feed is None:
            raise ValueError("there is no run yet")
        return self._feed

    @property
    def run(self) -> AlgorithmRun:
        return self.feed.painters[0].run

    @property
    def moment(self) -> Moment:
        return self.run.recording.moment(*self.place)

    @property
    def clusters(self) -> Clusters:
        """Of the solution that is kept at the step on screen."""
        moment = self.moment
        return Clusters(self.run.source, moment.kept, moment.labels(moment.kept))

    def answer(self, envelope: Envelope) -> Replies:
        request = envelope.request
        if isinstance(request, FramesWanted | RoundsWanted):
            return self.guarded(self._supply(request), recovers=False)
        turn = next(self._turns)
        changes = request.changes if isinstance(request, ChangeSettings) else {}
        if isinstance(request, OpenCard) or self.settings.alters_run(changes):
            self._newest_change = turn  # a load that is under way need not finish
        return self.guarded(self._take_turn(envelope, turn))

    def _supply(self, request: FramesWanted | RoundsWanted) -> Replies:
        if (feed := self._feed) and request.serial == feed.serial:
            yield from feed.frames(request.places) if isinstance(request, FramesWanted) else feed.record(request.last)

    def _take_turn(self, envelope: Envelope, turn: int) -> Replies:
        self._turn = turn
        if self._feed and envelope.at and envelope.at[0] == self._feed.serial:
            self.place = envelope.at[1:]
        yield from self.handle(envelope)
        yield from [Moved()] * self.visit.in_notebook

    def open(self, request: OpenView) -> Work[Any]:
        if request.fresh:
            self._scene = None
            yield self.form()
            if self.runs:
                yield from self.present()
            else:
                yield from self.resume(request.bookmark, request.at) if request.bookmark else self.begin()
            yield from [Play()] * self._plays

    def _seek(self, request: Seek) -> Replies:
        """A round's number is that of all the runs. A name is about the first."""
        round, phase = places.parts(request.place, custom=True)
        self._plays = False
        far = LAST if round == "end" else int(round) if round.isdecimal() else None
        return self.load((far, LAST) if far is not None and not phase else partial(places.find, request.place))

    def _set_playing(self, request: SetPlaying) -> Replies:
        self._plays = request.playing
        yield Play() if request.playing else Pause()

    def _set(self, request: ChangeSettings) -> Replies:
        stays = bool(request.changes) and request.changes.keys() <= {*REMARKS}
        yield from self.change(request.changes, self.place if stays else (0, 0))
        if request.play and not stays:
            yield Play()

    def _stop(self, _: Stop) -> Replies:
        yield from (Aside("rounds"), Aside("ahead"))

    def change(self, changes: Values, where: Where = (0, 0)) -> Replies:
        self.settings.choose(changes)
        if not self.runs or not changes.keys() <= set(VIEW):
            yield from self.load(where)
            return
        self.shown = self.shown | {name: getattr(self.settings, name) for name in VIEW}
        if self._projection(self.run.source) is not self.feed.view:
            yield from self.present(again=True)
        else:
            yield from (self.form(), Bookmark(self.bookmark()))

    def recover(self) -> Replies:
        """Go back to the settings of the runs on screen."""
        self.settings.restore(self.shown)
        if not self.runs:
            yield from self.begin()
        yield self.form()

    def changed(self, values: Values) -> set[str]:
        names = {name for name in values.keys() - {*VIEW, "solutions"} if values[name] != self.shown[name]}
        return names | ({"solutions"} if self.shown["solutions"] else set())

    def load(self, where: Where = (0, 0)) -> Replies:
        """Bring on the runs of the settings. If newer ones are waiting, this and all that would follow it ends."""
        values = self.settings.values()
        yield self.form()
        runs, place = yield from mapped(self._start(values, where), self.unless_outdated)
        before = (self.shown, self.place)
        self.runs = runs
        self.shown = values
        self.place = place
        self.loaded(*before)
        yield from self.present()

    def unless_outdated(self, item: Any) -> Any:
        if self._newest_change > self._turn and not self.insists:
            raise Cancelled
        return item

    def _start(self, values: Values, where: Where) -> Work[tuple[list[AlgorithmRun], Place]]:
        names = self.algorithms(values)
        source = yield from self.load_data(values, lambda *report: self.unless_outdated(busy(*report)))
        if not self.runs:
            yield from self._set_scene(source)
        yield from self.compile(source, [named(name).kernels for name in names], busy)
        finding = "Finding a solution to measure CI against, with guided swap"
        source = yield from reported(with_truth(source, values["k"], values["best"]), finding)
        like = self.run if self.runs and self.changed(values) == {"chosen"} else None
        runs = [shared.run_of(source, name, values, self.shared_start, like) for name in names]
        _ = [run.unit for run in runs]  # which refuses too high a k, even where the algorithm would not
        running = "Running up to that step"
        round, phase = (yield from reported(where(runs[0].recording), running)) if callable(where) else where
        for run in runs:
            yield from reported(run.recording.reach(round), running if round else "Placing the centroids")
        return runs, (min(round, max(len(run.recording) for run in runs) - 1), phase)

    def _projection(self, source: Source) -> Projection:
        return source.viewpoints.chosen(self.settings.across, self.settings.up, self.settings.k or source.data.k or 1)

    def _set_scene(self, source: Source) -> Replies:
        if (view := self._projection(source)) is not self._scene:
            self._scene = None  # the load may be dropped before the scene has gone out
            yield from self.scenery(source, view)
            self._scene = view

    def present(self, again: bool = False) -> Replies:
        """All that a player needs to show the step at `place`, in one message."""
        source = self.runs[0].source
        round, phase = self.place
        feed = self._feed = Feed(self.runs, self._projection(source))
        yield from (Aside("frames"), Aside("rounds"), Aside("map"), Notice(), self.form())
        yield from self._set_scene(source)
        infos = [run_info(run, feed.view) for run in self.runs]
        yield RunsReady(feed.serial, infos, self.place, self.foresees, self.is_watched(), again)
        yield from feed.outlines()
        spots = [(i, min(round, len(run.recording) - 1), phase) for i, run in enumerate(self.runs)]
        yield from filter(None, feed.frames(spots))
        yield Bookmark(self.bookmark())
        yield self.aside("ahead", feed.read_ahead(), idle=True)
