"""The changes that a visitor has made in one view, for Undo and Redo."""

from typing import Any, NamedTuple, Self

import msgspec

from ...datasets import limits
from ..runs.recording import Place
from ..runs.source import OWN
from ..settings.groups import HANDS, SHAPING, VIEW, Values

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
        return sum(source.size for entry in self.past if (source := entry.values.get("own")))

    def before_swap_by_hand(self) -> Values:
        """Return the start and k that a swap by hand has just replaced with another algorithm's centroids, if any."""
        for entry in reversed(self.past):
            altered = entry.values.keys()
            if altered <= {"chosen", "names"}:  # further swaps, or a cluster's name
                continue
            if {"algorithm", *HANDS} <= altered <= {"algorithm", "k", "init", *HANDS}:
                return {name: entry.values[name] for name in ("start", "k") if name in altered}
            break
        return {}

    def for_bookmark(self, own_is_shown: bool) -> Self:
        """Return as much as a new session could follow. That has no file but the one on screen, which it asks for."""
        return type(self)(_nearest_entries(self.past, own_is_shown), _nearest_entries(self.future, own_is_shown))


def _nearest_entries(entries: list[UndoStep], own_is_shown: bool) -> list[UndoStep]:
    """Return the end of a stack, back to an entry that needs a file, or as far as a bookmark has room."""
    size = 0
    for index in reversed(range(len(entries))):
        values = entries[index].values
        returns_to_own_data = values.get("data") == OWN and not own_is_shown
        if values.get("own") or values.get("solutions") or returns_to_own_data:
            return entries[index + 1 :]
        size += len(msgspec.json.encode(values))
        if size > BOOKMARK_BYTES:
            return entries[index + 1 :]
    return entries
