"""The race: two to four algorithms side by side, round by round."""

from typing import Any

from ..algorithms import ALGORITHMS
from ..lane import Lane
from ..playhead import Playhead
from ..source import OWN, Source
from ..store import LAYERS, Store
from . import form, history
from .component import script, styles
from .theatre import Cue, Theatre


class Race(Theatre):
    _esm = script("race.js")
    _stylesheets = styles("form.css", "stage.css", "transport.css", "compare.css")

    def __init__(self, store: Store) -> None:
        super().__init__(store, sizing_mode="stretch_both")

    def algorithms(self, settings: dict[str, Any]) -> list[str]:
        return settings["rivals"][:4]

    def bookmark(self) -> dict[str, Any]:
        names = self.settings.keys() - {"name", "own", "solutions", "sets"}
        return {"settings": {name: self.settings[name] for name in names} if self.settings["data"] != OWN else {}}

    def receive(self, name: str, value: Any) -> None:
        if name != "resume":
            super().receive(name, value)
        elif value["settings"]:
            self.store.take(value["settings"])
            self.prepare(Cue(place=(int(value["at"][0]), int(value["at"][1]))))

    def lane(self, source: Source, name: str, settings: dict[str, Any]) -> Lane:
        return Lane(source, name, settings, shared_start=True)

    def form(self) -> list[dict[str, Any]]:
        fields = form.Fields(self.store, self.lanes)
        options = [option for name in self.algorithms(self.store.param.values()) for option in ALGORITHMS[name].options]
        return [
            {"title": "Data", "fields": [fields.data(), *fields.looking()]},
            {"title": "Shape the data", "folded": True, "fields": fields.shaping()},
            {"title": "Algorithms", "fields": [*fields.several("rivals", 2, 4), *fields.named("k", "seed")]},
            {"title": "Start and options", "folded": True, "fields": fields.named(*options)},
            {"title": "Show", "fields": fields.named(*LAYERS)},
        ]

    def history(self, playhead: Playhead) -> dict[str, Any]:
        return history.race(self.lanes, playhead)
