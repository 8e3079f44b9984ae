"""What the views that play runs have in common: settings in, frames out."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

import param

from ...datasets.downloads import DownloadError
from .. import turns
from ..algorithms import ALGORITHMS
from ..lane import Lane
from ..player import Player
from ..playhead import Playhead
from ..recording import Moment
from ..source import Source
from ..store import HANDS, VIEW, Store, source_of
from . import stage, transport
from .component import Component, Superseded, offline

HISTORY_INTERVAL, CROWDED_INTERVAL = 0.28, 1.0  # seconds between updates of the charts while playing
UNDO_STEPS = 100


class Cue(NamedTuple):
    """How a new run comes on."""

    play: bool = False
    place: tuple[int, int] | Callable[..., tuple[int, int]] = (0, 0)  # its round and phase, or what finds them
    watch: bool = False  # play that round, and stop
    undoes: bool = False
    then: Callable[[Moment], None] | None = None


class Theatre(Component):
    """`receive` runs on the event loop and only touches the store; all the rest runs on the player's thread."""

    embedded = param.Boolean(doc="Whether it shares its page, and so must leave keys and scrolling alone.")

    foresees = True  # whether the timeline marks rounds that have not been shown yet

    def __init__(self, store: Store, **params: Any) -> None:
        super().__init__(**params)
        self.store, self.player = store, Player(self._show, self.fail)
        self.lanes: list[Lane] = []
        self.settings = self._wanted = store.param.values()  # those on screen, and the newest
        self.undoable: list[tuple[dict[str, Any], tuple[int, int]]] = []  # settings and places before work by hand
        self._scene: object = None
        self._history_due = 0.0
        self.open()

    def open(self) -> None:
        self.prepare(Cue())

    @property
    def playhead(self) -> Playhead:
        if self.player.playhead is None:
            raise ValueError("there is no run yet")
        return self.player.playhead

    @property
    def _columns(self) -> tuple[Any, Any]:
        return self.store.across, self.store.up

    def algorithms(self, settings: dict[str, Any]) -> list[str]:
        raise NotImplementedError

    def lane(self, source: Source, name: str, settings: dict[str, Any]) -> Lane:
        return Lane(source, name, settings)

    def history(self, playhead: Playhead) -> dict[str, Any]:
        raise NotImplementedError

    def scenery(self, source: Source) -> dict[str, Any]:
        """More to send with each scene."""
        return {}

    def extras(self, playhead: Playhead, due: bool) -> dict[str, Any]:
        """More to send with each frame. Only a few frames a second are `due` for what costs much."""
        return {}

    def bookmark(self) -> dict[str, Any]:
        """What the browser keeps, and sends back with the place of its last frame after a reload."""
        raise NotImplementedError

    def leave(self) -> None:
        self.receive("pause", None)

    def close(self) -> None:
        self._wanted = {}  # which ends a load that is under way
        self.player.close()

    def receive(self, name: str, value: Any) -> None:
        if name not in ("set", "set-and-play"):
            self.player.submit(partial(self.player.command, name, value or 0))
            return
        try:
            self.change(value, Cue(play=name == "set-and-play"))
        except ValueError as error:
            self.refuse(error)

    def change(self, changes: dict[str, Any], cue: Cue | None = None) -> None:
        self.store.choose(changes)
        if not set(changes) <= set(VIEW):
            self.prepare(cue or Cue())
            return
        self.publish(form=self.form())
        self.player.submit(self._look)

    def prepare(self, cue: Cue) -> None:
        """Bring on the run of the store's settings."""
        self._wanted = self.store.param.values()
        self.publish(form=self.form())
        self.player.submit(partial(self._load, self._wanted, cue))

    def _load(self, settings: dict[str, Any], cue: Cue) -> None:
        said = ("", 0.0)

        def report(text: str, share: float | None = None) -> None:
            nonlocal said
            if settings is not self._wanted:
                raise Superseded
            turns.pace()
            if text != said[0] or (share is not None and monotonic() > said[1]):
                said = text, monotonic() + 0.1
                self.publish(notice={"text": text, "busy": True, "share": share})

        try:
            lanes = self._lanes(settings, report)
            playhead, casts = Playhead([lane.recording for lane in lanes]), [stage.cast(lane) for lane in lanes]
            running = partial(report, "Running up to that step")
            round, phase = cue.place(lanes[0].recording, running) if callable(cue.place) else cue.place
            while playhead.known < round and not playhead.complete:
                running(playhead.known / round)
                playhead.record()
            playhead.go(min(round, playhead.known), phase)
        except Superseded:
            return
        except (DownloadError, ValueError) as error:
            self._go_back(settings, error)
            return
        if not cue.undoes:
            self._remember(settings)
        self.lanes, self.settings, self._history_due = lanes, settings, 0.0
        self.player.load(playhead, cue.play, cue.watch)
        self._set_scene(lanes[0].source)
        self.publish(notice=None, form=self.form(), cast=casts, frame=None)
        if cue.then:
            self._do(cue.then, playhead.moments()[0])
        self.publish(resume=self.bookmark())

    def _do(self, job: Callable[[Any], None], value: Any) -> None:
        try:
            job(value)
        except ValueError as error:
            self.refuse(error)

    def _lanes(self, settings: dict[str, Any], report: Callable[..., None]) -> list[Lane]:
        report("Preparing the data")
        source = source_of(settings, lambda file, share: report(f"Downloading {file}", share))
        source = source.through(*self._columns)
        if not self.lanes:
            self._set_scene(source)
        for share in source.warm_up([ALGORITHMS[name].function for name in self.algorithms(settings)]):
            report("Compiling for this machine, which takes some seconds the first time", share)
        source = source.judged(
            settings["k"], lambda: report("Finding a solution to measure CI against, with guided swap")
        )
        report("Placing the centroids")
        lanes = [self.lane(source, name, settings) for name in self.algorithms(settings)]
        if self.lanes and lanes[0].takes_swaps and self._changed(settings) == {"chosen"}:
            lanes[0].branch_from(self.lanes[0])
        return lanes

    def _changed(self, settings: dict[str, Any]) -> set[str]:
        names = settings.keys() - {*VIEW, "name", "solutions"}
        return {name for name in names if settings[name] != self.settings[name]} | (
            {"solutions"} if self.settings["solutions"] else set()
        )

    def _remember(self, settings: dict[str, Any]) -> None:
        """Work by hand can be undone, and so can a change that wipes it out."""
        if (playhead := self.player.playhead) and self._changed(settings) & {*HANDS, "drawing"}:
            self.undoable = [*self.undoable[-UNDO_STEPS:], (self.settings, (playhead.round, playhead.phase))]
        elif self._changed(settings) and not any(settings[name] for name in HANDS):
            self.undoable = []

    def _go_back(self, settings: dict[str, Any], error: Exception) -> None:
        """Say why, and go back to the settings of the run on screen."""
        if settings is self._wanted:
            self.store.restore(self.settings)
            if not self.lanes and self._changed(settings):  # a link that came before the first run
                self._wanted = self.settings
                self._load(self.settings, Cue())
        if isinstance(error, DownloadError):
            self.publish(notice=offline(settings["data"], error), form=self.form())
        else:
            self.refuse(error)

    def _look(self) -> None:
        for lane in self.lanes:
            lane.source = lane.source.through(*self._columns)
        self.settings |= {name: getattr(self.store, name) for name in VIEW}
        if self.lanes:
            self.publish(resume=self.bookmark())
        if self.lanes and self.lanes[0].source.projection is not self._scene:
            self._set_scene(self.lanes[0].source)
            self.publish(cast=[stage.cast(lane) for lane in self.lanes])
            self.player.command("show")

    def _set_scene(self, source: Source) -> None:
        if source.projection is not self._scene:
            self._scene = source.projection
            self.publish(scene=stage.scene(source), frame=None, **self.scenery(source))

    def _show(self) -> None:
        playhead, due = self.playhead, not self.player.moving or monotonic() >= self._history_due
        lanes = [stage.frame(lane, moment) for lane, moment in zip(self.lanes, playhead.moments())]
        parts = {
            "frame": {"lanes": lanes, **transport.state(self.player, playhead, self.lanes)},
            **self.extras(playhead, due),
        }
        if due:
            self._history_due = monotonic() + (CROWDED_INTERVAL if turns.is_crowded() else HISTORY_INTERVAL)
            marks = transport.marks(playhead, None if self.foresees else playhead.furthest)
            parts |= {
                "marks": [*marks, list(self.lanes[0].chosen)],
                "history": self.history(playhead),
            }
        self.publish(**parts)
