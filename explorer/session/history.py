"""The changes that a visitor has made in one view, for Undo and Redo."""

from typing import Any, NamedTuple, Self

import msgspec

from ...datasets import limits
from ..files.same_data import description_of, matching_source
from ..runs.recording import Place
from ..runs.source import OWN, Source
from ..settings.groups import SHAPING, VIEW, Values

MOST_ENTRIES = 100
BOOKMARK_BYTES = 1_000_000  # of the past, and as much of the future, in the browser's store for its tab


class UndoStep(NamedTuple):
    """What it takes to get to the other side of a change."""

    values: dict[str, Any]  # of the settings that the change altered, as they were there
    place: Place  # the step that was on screen there


def undo_step(before: Values, after: Values, place: Place) -> UndoStep:
    """Make the step that leads back to the settings `before`. Those that only change the picture are left out."""
    altered = {name: value for name, value in before.items() if name not in VIEW and value != after[name]}
    return UndoStep(altered, place)


class History(msgspec.Struct):
    """The stacks of Undo and of Redo, each with its nearest entry last. It travels in Explore's bookmark."""

    past: list[UndoStep] = []
    future: list[UndoStep] = []

    def record(self, entry: UndoStep) -> None:
        """Add a new change, which does away with Redo."""
        if not entry.values:
            return
        if not self._moves_same_slider(entry):
            self.past = [*self.past, entry][-MOST_ENTRIES:]
        self.future = []
        while self._bytes_of_own_data() > limits.MEMORY * 1e6:
            del self.past[0]

    def _moves_same_slider(self, entry: UndoStep) -> bool:
        """All the moves of one slider in a row are undone at once."""
        names = entry.values.keys()
        return bool(self.past) and names <= SHAPING.keys() and names == self.past[-1].values.keys()

    def _bytes_of_own_data(self) -> int:
        earlier_data = (entry.values.get("own") for entry in self.past)
        return sum(source.size for source in earlier_data if isinstance(source, Source))

    def for_bookmark(self) -> Self:
        """Return the history as JSON can hold it. In place of a visitor's data, it has their description."""
        return type(self)(_storable(self.past), _storable(self.future))


def _storable(entries: list[UndoStep]) -> list[UndoStep]:
    """Return the end of a stack, as far back as a bookmark has room."""
    stored = []
    size = 0
    for entry in reversed(entries):
        values = dict(entry.values)
        if isinstance(values.get("own"), Source):
            values["own"] = description_of(values["own"])
        if "solutions" in values:  # a saved run's, whose replay stands in for them
            values["solutions"] = []
        size += len(msgspec.json.encode(values))
        if size > BOOKMARK_BYTES:
            break
        stored.append(UndoStep(values, entry.place))
    return stored[::-1]


def make_reachable(stack: list[UndoStep], shown: Values) -> None:
    """Get a stack's last entry ready to be taken, from the settings that are shown.

    After a reload, the only file at hand is the one on screen. Data that came from it are made again. An entry that
    needs another file is joined to the one before it, so that Undo steps over it.
    """
    while stack:
        values, place = stack.pop()
        if isinstance(values.get("own"), dict):
            values = values | {"own": matching_source(shown["own"], values["own"])}
        there = shown | values
        if there["data"] != OWN or there["own"]:
            stack.append(UndoStep(values, place))
            return
        if stack:
            earlier = stack.pop()
            stack.append(UndoStep(values | earlier.values, earlier.place))
