"""All that a visitor has made in one view, for Undo and Redo."""

from typing import Any, NamedTuple, Self

import msgspec

from ...datasets import limits
from ..runs.recording import Place
from ..runs.source import OWN
from ..settings.groups import HANDS, SHAPING, VIEW, Values

MOST_ENTRIES = 100
KEPT_BYTES = 1_000_000  # each way, in the browser's store for its tab


class UndoStep(NamedTuple):
    values: dict[str, Any]  # of the settings that a change altered, as they were on its other side
    place: Place


def between(before: Values, after: Values, place: Place) -> UndoStep:
    return UndoStep({name: value for name, value in before.items() if name not in VIEW and value != after[name]}, place)


class History(msgspec.Struct):
    past: list[UndoStep] = []
    future: list[UndoStep] = []

    def record(self, entry: UndoStep) -> None:
        if not entry.values:
            return
        sliding = (
            entry.values.keys() <= SHAPING.keys() and self.past and self.past[-1].values.keys() == entry.values.keys()
        )
        self.past = self.past if sliding else [*self.past, entry][-MOST_ENTRIES:]
        self.future = []
        while sum(own.size for values, _ in self.past if (own := values.get("own"))) > limits.MEMORY * 1e6:
            del self.past[0]

    def borrowed(self) -> Values:
        """If a swap by hand has just made another algorithm's centroids the start: the start and k from before."""
        last = next((entry.values for entry in reversed(self.past) if entry.values.keys() - {"chosen", "names"}), {})
        if not {"algorithm", *HANDS} <= last.keys() <= {"algorithm", "k", "init", *HANDS}:
            return {}
        return {name: last[name] for name in ("start", "k") if name in last}

    def lasting(self, own_is_shown: bool) -> Self:
        """As far as a new session could follow it, which has no file but the one that it asks for."""

        def nearest(entries: list[UndoStep]) -> list[UndoStep]:
            size = 0
            for i, (values, _) in reversed(list(enumerate(entries))):
                lost = values.get("own") or values.get("solutions") or (values.get("data") == OWN and not own_is_shown)
                if lost or (size := size + len(msgspec.json.encode(values))) > KEPT_BYTES:
                    return entries[i + 1 :]
            return entries

        return type(self)(nearest(self.past), nearest(self.future))
