"""The Explore view: one run, with all that explains it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .. import saving
from ..algorithms import ALGORITHMS
from ..playhead import Playhead
from ..source import Source
from ..store import LAYERS, MAX_K, Store
from . import form, history, quantised
from .component import script, styles
from .door import Door
from .hands import Hands
from .takeaway import Takeaway
from .theatre import Theatre
from .worksheet import MAX_POINTS, worksheet


class Explore(Theatre):
    _esm = script("explore.js")
    _stylesheets = styles("form.css", "stage.css", "transport.css", "explore.css", "hands.css", "dialogs.css")

    def __init__(self, store: Store, embedded: bool = False) -> None:
        hands, door = Hands(self), Door(self)
        self._hands = hands
        takeaway = Takeaway(self, door.arrived)
        jobs = [hands.grab, hands.swap, hands.probe, hands.begin, hands.place, hands.undo]
        jobs += [door.piece, door.open, door.columns, door.revise, door.truth, door.use, door.dismiss]
        jobs += [door.link, door.resume, takeaway.take, takeaway.film, takeaway.gif, takeaway.page]
        self._jobs: dict[str, Callable[[Any], None]] = {job.__name__: job for job in jobs}
        self._rebuilt: Any = None  # the step whose picture is on screen
        super().__init__(store, embedded=embedded, sizing_mode="stretch_width" if embedded else "stretch_both")

    def receive(self, name: str, value: Any) -> None:
        if name in self._jobs:
            self.player.submit(partial(self._do, self._jobs[name], value))
        else:
            super().receive(name, value)

    def bookmark(self) -> dict[str, Any]:
        return {"link": saving.link(self.settings, self.lanes[0], self.playhead.moments()[0])}

    def algorithms(self, settings: dict[str, Any]) -> list[str]:
        return [settings["algorithm"]]

    def form(self) -> list[dict[str, Any]]:
        name = str(self.store.algorithm)
        options = [*ALGORITHMS[name].options, *["kmeans_first"] * (name == "random_swap")]
        fields = form.Fields(self.store, self.lanes)
        few = any(lane.source.n <= MAX_POINTS for lane in self.lanes)
        return [
            {"title": "Data", "fields": [fields.data(), fields.bringing(), *fields.looking()]},
            {"title": "Shape the data", "folded": True, "fields": fields.shaping()},
            {
                "title": "Algorithm",
                "fields": [
                    fields.algorithm("algorithm"),
                    *fields.named("k", "seed"),
                    fields.placing(bool(self.undoable)),
                ],
            },
            {"title": "Start and options", "folded": True, "fields": fields.named(*options)},
            {"title": "Show", "folded": True, "fields": fields.named(*LAYERS, *["worksheet"] * few)},
            {"title": "", "fields": [{"name": "share", "label": "Results", "buttons": {"Save or share": "share"}}]},
        ]

    def scenery(self, source: Source) -> dict[str, Any]:
        return {
            "original": source.image and quantised.original(source.image, source.name == "bridge"),
            "rebuilt": None,
            "drawing": self.store.drawing,
        }

    def extras(self, playhead: Playhead, due: bool) -> dict[str, Any]:
        lane, moment = self.lanes[0], playhead.moments()[0]
        parts: dict[str, Any] = {"worksheet": worksheet(lane, moment), "grips": len(moment.step.centroids) <= MAX_K}
        shown = lane.source.projection, moment.kept.centroids.tobytes(), moment.kept.sse
        if lane.source.image and due and shown != self._rebuilt:
            self._rebuilt, parts["rebuilt"] = shown, quantised.rebuilt(lane.source.image, moment)
        return parts

    def history(self, playhead: Playhead) -> dict[str, Any]:
        return history.explore(self.lanes[0], playhead)
