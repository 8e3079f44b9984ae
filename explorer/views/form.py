"""The store's settings as fields for `form.js`."""

from typing import Any

import param

from ...datasets.catalog import ENTRIES
from ..algorithms import ALGORITHMS
from ..lane import Lane
from ..numbers import count
from ..store import Store

Field = dict[str, Any]


class Fields:
    def __init__(self, store: Store, lanes: list[Lane]) -> None:
        self._store, self._lane = store, lanes[0] if lanes else None

    def named(self, *names: str) -> list[Field]:
        """The fields of those names that are settings, in the order of their declaration."""
        return [self._field(name) for name in self._store.param if name in names]

    def data(self) -> Field:
        field: Field = self._field("data") | {"wide": True}
        for option in field["options"]:
            if entry := ENTRIES.get(option["value"]):
                option["group"] = "Benchmark sets" if entry.counterpart else "Generated"
        if lane := self._lane:
            source, truth = lane.source, lane.source.data.centroids
            facts = [count(source.n, "point") + f" in {source.d}-D" * (source.d != 2)]
            facts += [] if truth is None else [count(len(truth), "cluster")]
            field["note"] = f"{', '.join(facts)}. {source.entry.teaches if source.entry else ''}"
        return field

    def algorithm(self, name: str) -> Field:
        return self._field(name) | {"wide": True, "note": ALGORITHMS[getattr(self._store, name)].about}

    def _field(self, name: str) -> Field:
        setting: Any = self._store.param[name]
        field = {"name": name, "label": setting.label, "help": setting.doc, "value": getattr(self._store, name)}
        if field["value"] is None and self._lane:
            field["value"] = {"k": self._lane.k, **self._lane.options}.get(name)
        if isinstance(setting, param.Selector):
            field["options"] = [{"label": label, "value": value} for label, value in setting.get_range().items()]
        elif isinstance(setting, param.Number):
            field |= {"bounds": list(setting.bounds or ()), "step": setting.step or 1}
        return field
