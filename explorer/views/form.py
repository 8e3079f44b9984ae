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
        self._store, self._lanes = store, lanes

    def named(self, *names: str) -> list[Field]:
        """The fields of those names that are settings, in the order of their declaration."""
        return [self._field(name) for name in self._store.param if name in names]

    def several(self, name: str, least: int, most: int) -> list[Field]:
        """A menu for each item of a list, and one to add another. Each option holds the list that it leads to."""
        whole = self._field(name)
        items, fields = whole["value"], []
        for i in range(min(len(items) + 1, most)):
            options = [
                option | {"value": [*items[:i], option["value"], *items[i + 1 :]]} for option in whole["options"]
            ]
            if i == len(items) or len(items) > least:
                options.insert(
                    0, {"label": "Remove" if i < len(items) else "Add…", "value": items[:i] + items[i + 1 :]}
                )
            fields.append(whole | {"label": f"{whole['label']} {i + 1}", "options": options, "wide": True})
        return fields

    def ticks(self, name: str) -> list[Field]:
        """A box for each algorithm that a list may hold."""
        return [
            {"name": name, "item": item, "label": entry.title, "help": entry.about, "series": [i, entry.initials]}
            | {"value": item in getattr(self._store, name)}
            for i, (item, entry) in enumerate(ALGORITHMS.items())
        ]

    def data(self) -> Field:
        field: Field = self._field("data") | {"wide": True}
        for lane in self._lanes[:1]:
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
        if field["value"] is None:
            usual = {
                option: value for lane in self._lanes[::-1] for option, value in (lane.options | {"k": lane.k}).items()
            }
            field["value"] = usual.get(name)
        if isinstance(setting, param.Selector):
            field["options"] = [{"label": label, "value": value} for label, value in setting.get_range().items()]
            for option in field["options"] if name in ("data", "sets") else ():
                if entry := ENTRIES.get(option["value"]):
                    option["group"] = "Benchmark sets" if entry.counterpart else "Generated"
        elif isinstance(setting, param.Number):
            field |= {"bounds": list(setting.bounds or ()), "step": setting.step or 1}
        return field
