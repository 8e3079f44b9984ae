"""The Race view: two to four algorithms side by side, round by round."""

from typing import Any

from ..algorithms import ALGORITHMS, BY_HAND
from ..messages.replies import Form, Section
from ..messages.requests import OpenView
from ..runs.source import OWN
from ..settings.declarations import Settings
from ..settings.groups import LAYERS, Values
from .form import Fields
from .playback_view import FIRST_STEP, BookmarkedStep, PlaybackView
from .view import Replies, Visit

FEWEST_RIVALS = 2
MOST_RIVALS = 4


class RaceView(PlaybackView):
    """A `PlaybackView` of several runs from one start. It is no `SingleRunView`, so it has no swaps by hand or Undo."""

    shared_start = True

    def __init__(self, visit: Visit, settings: Settings | None = None) -> None:
        super().__init__(visit, settings or _opening_settings(visit))
        self.share_data()

    def algorithms(self, values: Values) -> list[str]:
        return values["rivals"][:MOST_RIVALS]

    def open(self, request: OpenView) -> Replies:
        """Follow the data and the custom options that have been chosen elsewhere, unless there is a bookmark."""
        changes = self.changes_to_follow()
        custom_options = self.visit.custom_options
        self.visit.custom_options = {}
        if custom_options:
            changes["options"] = self.settings.values()["options"] | custom_options
        if changes and not request.bookmark:
            yield from self.change(changes)
        else:
            yield from super().open(request)

    def bookmark(self) -> dict[str, Any]:
        if self.shown["data"] == OWN:  # a new session would not have them
            return {}
        names = self.shown.keys() - {"own", "solutions", "sets"}
        return {name: self.shown[name] for name in names}

    def resume(self, bookmark: dict[str, Any], at: BookmarkedStep | None) -> Replies:
        place = at[:2] if at else FIRST_STEP
        rivals = set(bookmark.get("rivals", []))
        if not rivals <= ALGORITHMS.keys():  # one was renamed, or its Python has started anew
            bookmark = bookmark | {"rivals": self.settings.rivals}
            place = FIRST_STEP
        self.settings.take(bookmark)
        yield from self.load(place)

    def form(self) -> Form:
        fields = Fields(self.settings, self.runs)
        options = []
        controls = []
        for name in self.algorithms(self.settings.values()):
            options.extend(ALGORITHMS[name].options)
            controls.extend(ALGORITHMS[name].controls)
        rivals = fields.menus("rivals", FEWEST_RIVALS, MOST_RIVALS)
        return Form(
            [
                Section("Data", [fields.data(), *fields.viewpoint()]),
                Section("Shape the data", fields.shaping(), folded=True),
                Section("Algorithms", [*rivals, *fields.named(*controls, "k", "seed")]),
                Section("Start and options", fields.named(*options), folded=True),
                Section("Show", fields.named(*LAYERS)),
            ]
        )


def _opening_settings(visit: Visit) -> Settings:
    """If Explore opens with an algorithm of the owner's choice, that one races against random swap."""
    values = visit.data.copy()
    if algorithm := visit.opening.get("algorithm"):
        values["rivals"] = [algorithm, BY_HAND.name]
    if "swaps" in visit.opening:
        values["swaps"] = visit.opening["swaps"]
    return Settings(**values)
