"""The race: two to four algorithms side by side, round by round."""

from typing import Any

from ..algorithms import ALGORITHMS, BY_HAND
from ..messages.replies import Form, Section
from ..messages.requests import OpenView
from ..runs.source import OWN
from ..settings.declarations import Settings
from ..settings.groups import LAYERS, Values
from .form import Fields
from .playback import PlaybackView
from .view import Replies, Visit


class RaceView(PlaybackView):
    shared_start = True

    def __init__(self, visit: Visit, given: Settings | None = None) -> None:
        rivals = {"rivals": [own, BY_HAND.name]} if (own := visit.opening.get("algorithm")) else {}
        trials = {"swaps": visit.opening["swaps"]} if "swaps" in visit.opening else {}
        super().__init__(visit, given or Settings(**visit.data, **rivals, **trials))
        self.share_data()

    def algorithms(self, values: Values) -> list[str]:
        return values["rivals"][:4]

    def open(self, request: OpenView) -> Replies:
        changes = self.to_follow()
        tuned = self.visit.options
        self.visit.options = {}
        changes |= {"options": self.settings.values()["options"] | tuned} if tuned else {}
        if changes and not request.bookmark:
            yield from self.change(changes)
        else:
            yield from super().open(request)

    def bookmark(self) -> dict[str, Any]:
        names = self.shown.keys() - {"own", "solutions", "sets"}
        return {name: self.shown[name] for name in names} if self.shown["data"] != OWN else {}

    def resume(self, bookmark: dict[str, Any], at: tuple[int, int, float] | None) -> Replies:
        if not ALGORITHMS.keys() >= {*bookmark.get("rivals", [])}:  # one was renamed, or its Python has started anew
            bookmark = bookmark | {"rivals": self.settings.rivals}
            at = None
        self.settings.take(bookmark)
        yield from self.load(at[:2] if at else (0, 0))

    def form(self) -> Form:
        fields = Fields(self.settings, self.runs)
        entries = [ALGORITHMS[name] for name in self.algorithms(self.settings.values())]
        options = [option for entry in entries for option in entry.options]
        controls = [control for entry in entries for control in entry.controls]
        return Form(
            [
                Section("Data", [fields.data(), *fields.looking()]),
                Section("Shape the data", fields.shaping(), folded=True),
                Section("Algorithms", [*fields.several("rivals", 2, 4), *fields.named(*controls, "k", "seed")]),
                Section("Start and options", fields.named(*options), folded=True),
                Section("Show", fields.named(*LAYERS)),
            ]
        )
