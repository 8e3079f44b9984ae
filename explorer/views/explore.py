"""The Explore view: one run, with all that explains it."""

from typing import Any

from ..algorithms import ALGORITHMS
from ..playhead import Playhead
from ..store import LAYERS, Store
from . import form, history
from .component import script, styles
from .theatre import Theatre


class Explore(Theatre):
    _esm = script("explore.js")
    _stylesheets = styles("form.css", "stage.css", "transport.css", "explore.css")

    def __init__(self, store: Store, embedded: bool = False) -> None:
        sizing = "stretch_width" if embedded else "stretch_both"
        super().__init__(store, embedded=embedded, sizing_mode=sizing)

    def algorithms(self, settings: dict[str, Any]) -> list[str]:
        return [settings["algorithm"]]

    def form(self) -> list[dict[str, Any]]:
        name = str(self.store.algorithm)
        options = [*ALGORITHMS[name].options, *["kmeans_first"] * (name == "random_swap")]
        fields = form.Fields(self.store, self.lanes)
        return [
            {"title": "Data", "fields": [fields.data()]},
            {"title": "Algorithm", "fields": [fields.algorithm("algorithm"), *fields.named("k", "seed")]},
            {"title": "Start and options", "folded": True, "fields": fields.named(*options)},
            {"title": "Show", "fields": fields.named(*LAYERS)},
        ]

    def history(self, playhead: Playhead) -> dict[str, Any]:
        return history.explore(self.lanes[0], playhead)
