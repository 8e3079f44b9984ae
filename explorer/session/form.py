"""Settings as fields for `form.js`."""

from typing import Any, cast

import param

from ...datasets import limits
from ...datasets.builtin.catalogue import ENTRIES, UNLISTED
from ..algorithms import ALGORITHMS
from ..algorithms.run import AlgorithmRun
from ..analysis.preparation.dataset import Prepared
from ..messages.replies import Field
from ..messages.scene import series
from ..results.words import brief_suggestion, is_too_few
from ..runs.notation import count
from ..runs.projection import SEPARATING
from ..runs.source import DRAWING, OWN
from ..settings.declarations import Settings
from ..settings.groups import SHAPING

_WITHOUT_TRUTH = {
    "rings": ("Differences", "Rings mark where there are fewer centroids than in the best known solution, or more."),
    "centres": ("Best known", "A cross marks each centroid of the best known solution."),
}


class Fields:
    def __init__(self, settings: Settings, runs: list[AlgorithmRun]) -> None:
        self._settings = settings
        self._lanes = runs
        self._sources = [run.source for run in runs[:1]]

    def named(self, *names: str) -> list[Field]:
        """The fields of those names that are settings, in the order of their declaration."""
        own = [name for entry in ALGORITHMS.values() for name in entry.controls]
        return [self._field(name) for name in [*own, *type(self._settings).param] if name in names]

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
        chosen = getattr(self._settings, name)
        return [
            Field(name=name, item=item, label=entry.title, help=entry.about, series=series(entry), value=item in chosen)
            for item, entry in ALGORITHMS.items()
        ]

    def data(self) -> Field:
        field: Field = self._field("data") | {"wide": True}
        for source in self._sources:
            data = source.data
            facts = [count(source.n, "point") + f" in {source.d}-D" * (source.d != 2)]
            facts += [] if data.centroids is None or source.stand_in else [count(len(data.centroids), "cluster")]
            facts += [f"{count(len(data.skipped), 'row')} skipped"] * bool(data.skipped)
            shaped = source.options.keys() & SHAPING.values()
            remarks = [source.entry.teaches] if source.entry and not shaped else data.notes * bool(source.image)
            field["note"] = " ".join([f"{', '.join(facts)}.", *remarks])
        return field

    def bringing(self) -> Field:
        """Buttons, each with its command; and the sizes of file that are worth sending."""
        buttons = {"Open a file": "pick", "Draw": "draw"}
        if any(source.selection and not source.entry for source in self._sources):
            buttons = {"Open": "pick", "Draw": "draw", "Columns": "columns"}
        return {
            "name": "own",
            "label": "Your own data",
            "buttons": buttons,
            "value": [limits.MEGABYTES, limits.SAVED_MEGABYTES],
        }

    def placing(self, undoable: bool, redoable: bool) -> Field:
        buttons = {"Place the start": "placing"} if "init" in ALGORITHMS[str(self._settings.algorithm)].options else {}
        buttons |= {"Undo": "undo"} if undoable or self._settings.chosen else {}
        buttons |= {"Redo": "redo"} if redoable else {}
        return {"name": "start", "label": "By hand", "buttons": buttons}

    def shaping(self) -> list[Field]:
        entry = ENTRIES.get(str(self._settings.data))
        usual = entry.options if entry else {}
        fields = [self._field(name, usual[option]) for name, option in SHAPING.items() if option in usual]
        return [field | {"slider": "log" if field["bounds"][0] >= 1 else "even"} for field in fields]

    def looking(self) -> list[Field]:
        """How a picture is cut into points, or else which of many columns are shown."""
        for source in self._sources:
            if source.image and (not source.entry or "quantise" in source.entry.options):
                field = self._field("quantise", source.image.way)
                return [field | {"options": field["options"][: 3 if source.entry else 1 + len(source.image.frames)]}]
            if source.d > 2 and not source.image:
                columns = [{"label": name, "value": i} for i, name in enumerate(source.columns)]
                fields = [self._field(name) for name in ("across", "up")]
                mixed = {"PCA {}": None, "Best split {}": SEPARATING}.items()
                return [
                    field
                    | {"options": [*({"label": label.format(i), "value": value} for label, value in mixed), *columns]}
                    for i, field in enumerate(fields, 1)
                ]
        return []

    def scaling(self) -> list[Field]:
        """Only where it is needed, or has been used."""
        for source in self._sources:
            scaled = bool(source.selection and source.selection.roles.standardise)
            if source.prepared:
                return self._preparing(source.prepared)
            if source.imbalance or (scaled and source.scalable):
                return [self._field("standardise") | {"value": scaled, "note": source.imbalance}]
        return []

    def _preparing(self, prepared: Prepared) -> list[Field]:
        """The box for scaling, where the columns are scaled or need to be. Columns has the other decisions."""
        for decision in prepared.preparation.decisions:
            if decision.option == "standardise" and (decision.is_on or prepared.scales_unasked):
                warning = "" if decision.is_on else decision.text
                return [self._field("standardise") | {"value": decision.is_on, "note": warning}]
        return []

    def cluster_count(self) -> Field:
        """With what was suggested, if anything has been."""
        field = self._field("k")
        for ranking in (source.ranking.result for source in self._sources if not source.entry and not source.image):
            if ranking and not is_too_few(ranking):
                field["note"] = brief_suggestion(ranking)
        return field

    def algorithm(self) -> Field:
        algorithm = ALGORITHMS[str(self._settings.algorithm)]
        pinned = self._settings.start and "init" in algorithm.options
        return self._field("algorithm") | {
            "wide": True,
            "note": algorithm.about + " It starts from your centroids." * bool(pinned),
        }

    def _sets(self) -> list[dict[str, Any]]:
        own: Any = self._settings.own
        yours = {OWN: own and own.title, DRAWING: self._settings.drawing and "Your drawing"}
        options = [{"label": title, "value": name, "group": "Yours"} for name, title in yours.items() if title]
        for name, entry in ((name, entry) for name, entry in ENTRIES.items() if name not in UNLISTED):
            group = "Benchmark sets" if entry.counterpart else entry.group
            options.append({"label": entry.title, "value": name, "group": group})
        return options

    def _field(self, name: str, usual: Any = None) -> Any:
        settings = self._settings
        owner, _, option = name.rpartition(".")
        if own := owner and ALGORITHMS[owner].custom:
            setting = own.controls[option]
            value = own.values(owner, cast(Any, settings.options))[option]
        else:
            setting = type(settings).param[name]
            value = getattr(settings, name)
        field: Any = {"name": name, "label": setting.label, "help": setting.doc, "value": value}
        if name in _WITHOUT_TRUTH and any(run.source.stand_in for run in self._lanes):
            field["label"], field["help"] = _WITHOUT_TRUTH[name]
        if field["value"] is None:
            field["value"] = next(
                (value for run in self._lanes if (value := (run.options | {"k": run.k}).get(name)) is not None),
                usual,
            )
        if name in ("algorithm", "rivals"):
            groups = ({"group": "Yours"} if entry.custom else {} for entry in ALGORITHMS.values())
            field["options"] = [
                {"label": one.title, "value": one.name} | g for one, g in zip(ALGORITHMS.values(), groups)
            ]
        elif isinstance(setting, param.Selector):
            field["options"] = [{"label": label, "value": value} for label, value in setting.get_range().items()]
            if name in ("data", "sets"):
                field["options"] = self._sets()
            if name == "init" and settings.start:
                field |= {"options": [{"label": "Your own", "value": OWN}, *field["options"]], "value": OWN}
        elif isinstance(setting, param.Number):
            field |= {"bounds": list(setting.bounds or ()), "step": setting.step or 1}
        return field
