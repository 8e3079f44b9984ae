"""What the views that play runs have in common: settings in, frames out."""

from functools import partial
from time import monotonic
from typing import Any

import param

from ...datasets.downloads import DownloadError
from ..algorithms import ALGORITHMS
from ..lane import Lane
from ..player import Player
from ..playhead import Playhead
from ..source import Source, from_catalogue
from ..store import LAYERS, OWN, Store
from . import stage, transport
from .component import Component, Superseded, offline

HISTORY_INTERVAL = 0.28  # seconds between updates of the charts while playing


class Theatre(Component):
    """`receive` runs on the event loop and only touches the store; all the rest runs on the player's thread."""

    embedded = param.Boolean(doc="Whether it shares its page, and so must leave keys and scrolling alone.")

    def __init__(self, store: Store, **params: Any) -> None:
        super().__init__(**params)
        self.store, self.player = store, Player(self._show, self.fail)
        self.lanes: list[Lane] = []
        self._settings = self._wanted = store.param.values()  # those on screen, and the newest
        self._scene: Source | None = None
        self._history_due = 0.0
        self.publish(form=self.form())
        self._prepare(play=False)

    def algorithms(self, settings: dict[str, Any]) -> list[str]:
        raise NotImplementedError

    def lane(self, source: Source, name: str, settings: dict[str, Any]) -> Lane:
        return Lane(source, name, settings)

    def form(self) -> list[dict[str, Any]]:
        raise NotImplementedError

    def history(self, playhead: Playhead) -> dict[str, Any]:
        raise NotImplementedError

    def leave(self) -> None:
        self.receive("pause", None)

    def close(self) -> None:
        self.player.close()

    def receive(self, name: str, value: Any) -> None:
        if name not in ("set", "set-and-play"):
            self.player.submit(partial(self.player.command, name, value or 0))
            return
        try:
            self.store.choose(value)
        except ValueError as error:
            self.publish(notice={"text": str(error)}, form=self.form())
            return
        self.publish(form=self.form())
        if not set(value) <= set(LAYERS):
            self._prepare(play=name == "set-and-play")

    def _prepare(self, play: bool) -> None:
        self._wanted = self.store.param.values()
        self.player.submit(partial(self._load, self._wanted, play))

    def _load(self, settings: dict[str, Any], play: bool) -> None:
        def report(text: str, share: float | None = None) -> None:
            if settings is not self._wanted:
                raise Superseded
            self.publish(notice={"text": text, "busy": True, "share": share})

        try:
            report("Preparing the data")
            own = self.store.own if settings["data"] == OWN else None
            source = own or from_catalogue(settings["data"], lambda file, share: report(f"Downloading {file}", share))
            if not self.lanes:
                self._set_scene(source)
            for share in source.warm_up([ALGORITHMS[name].function for name in self.algorithms(settings)]):
                report("Compiling for this machine, which takes some seconds the first time", share)
            report("Placing the centroids")
            lanes = [self.lane(source, name, settings) for name in self.algorithms(settings)]
            playhead, casts = Playhead([lane.recording for lane in lanes]), [stage.cast(lane) for lane in lanes]
        except Superseded:
            return
        except (DownloadError, ValueError) as error:
            self._refuse(settings, error)
            return
        self.lanes, self._settings, self._history_due = lanes, settings, 0.0
        self.player.load(playhead, play)
        self._set_scene(source)
        self.publish(notice=None, form=self.form(), cast=casts, frame=None)

    def _refuse(self, settings: dict[str, Any], error: Exception) -> None:
        """Say why, and go back to the settings of the run on screen."""
        notice = offline(settings["data"], error) if isinstance(error, DownloadError) else {"text": f"{error}."}
        if settings is self._wanted:
            self.store.restore(self._settings)
        self.publish(notice=notice, form=self.form())

    def _set_scene(self, source: Source) -> None:
        if source is not self._scene:
            self._scene = source
            self.publish(scene=stage.scene(source), frame=None)

    def _show(self) -> None:
        playhead = self.player.playhead
        assert playhead
        lanes = [stage.frame(lane, moment) for lane, moment in zip(self.lanes, playhead.moments())]
        parts: dict[str, Any] = {"frame": {"lanes": lanes, **transport.state(self.player, playhead, self.lanes)}}
        if not self.player.moving or monotonic() >= self._history_due:
            self._history_due = monotonic() + HISTORY_INTERVAL
            parts |= {"marks": transport.marks(playhead), "history": self.history(playhead)}
        self.publish(**parts)
