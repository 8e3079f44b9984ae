"""The controls of a view's form, as the fields that `frontend/common/form.js` draws."""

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
from ..runs.source import DRAWING, OWN, Source
from ..settings.declarations import Settings
from ..settings.groups import SHAPING

MenuItem = dict[str, Any]  # a label, a value, and perhaps a group

# The label and the help of these boxes, for data whose true clusters are not known.
_WITHOUT_TRUTH = {
    "rings": ("Differences", "Rings mark where there are fewer centroids than in the best known solution, or more."),
    "centres": ("Best known", "A cross marks each centroid of the best known solution."),
}
_WAYS_TO_QUANTISE = 3  # pixels, blocks, and the difference of two frames


class Fields:
    """Makes the fields of a form.

    Args:
        settings: The view's settings, whose declarations give each field its label, help and bounds.
        runs: The runs on screen, if any. They give the notes, and the values of settings that are left empty.
    """

    def __init__(self, settings: Settings, runs: list[AlgorithmRun]) -> None:
        self._settings = settings
        self._runs = runs
        self._source = runs[0].source if runs else None

    def named(self, *names: str) -> list[Field]:
        """Make the fields of those names that are settings or custom options, in the order of their declaration."""
        declared = []
        for algorithm in ALGORITHMS.values():
            declared.extend(algorithm.controls)
        declared.extend(type(self._settings).param)
        return [self._field(name) for name in declared if name in names]

    def menus(self, name: str, fewest: int, most: int) -> list[Field]:
        """Make a menu for each item of a list, and one to add another. Each option holds the list that it leads to."""
        whole = self._field(name)
        items = whole["value"]
        fields = []
        for index in range(min(len(items) + 1, most)):
            before = items[:index]
            after = items[index + 1 :]
            options = [option | {"value": [*before, option["value"], *after]} for option in whole["options"]]
            if index == len(items):
                options.insert(0, {"label": "Add…", "value": before})
            elif len(items) > fewest:
                options.insert(0, {"label": "Remove", "value": before + after})
            fields.append(whole | {"label": f"{whole['label']} {index + 1}", "options": options, "wide": True})
        return fields

    # The data.

    def data(self) -> Field:
        """Make the menu of data sets, with a note on the one on screen."""
        field: Field = self._field("data") | {"wide": True}
        if self._source:
            field["note"] = _note_on_data(self._source)
        return field

    def own_data_buttons(self) -> Field:
        """Make the buttons that bring in data. The value tells the browser which sizes of file are worth sending."""
        source = self._source
        if source and source.selection and not source.entry:
            buttons = {"Open": "pick", "Draw": "draw", "Columns": "columns"}
        else:
            buttons = {"Open a file": "pick", "Draw": "draw"}
        return {
            "name": "own",
            "label": "Your own data",
            "buttons": buttons,
            "value": [limits.MEGABYTES, limits.SAVED_MEGABYTES],
        }

    def shaping(self) -> list[Field]:
        """Make the sliders that reshape a generated set."""
        entry = ENTRIES.get(str(self._settings.data))
        defaults = entry.options if entry else {}
        sliders = []
        for name, option in SHAPING.items():
            if option in defaults:
                field = self._field(name, defaults[option])
                lowest = field["bounds"][0]
                field["slider"] = "log" if lowest >= 1 else "even"
                sliders.append(field)
        return sliders

    def viewpoint(self) -> list[Field]:
        """Make the menu of how an image is cut into points, or else the two that say which columns are shown."""
        source = self._source
        if source is None:
            return []
        if not source.image:
            return self._axis_menus(source) if source.d > 2 else []
        if source.entry and "quantise" not in source.entry.options:
            return []
        field = self._field("quantise", source.image.way)
        ways = _WAYS_TO_QUANTISE if source.entry else 1 + len(source.image.frames)
        field["options"] = field["options"][:ways]
        return [field]

    def _axis_menus(self, source: Source) -> list[Field]:
        columns = [{"label": name, "value": index} for index, name in enumerate(source.columns)]
        menus = []
        for number, name in enumerate(("across", "up"), 1):
            principal = {"label": f"PCA {number}", "value": None}
            separating = {"label": f"Best split {number}", "value": SEPARATING}
            menus.append(self._field(name) | {"options": [principal, separating, *columns]})
        return menus

    def scaling(self) -> list[Field]:
        """Make the box that standardises the columns, but only where it is needed or has been used."""
        source = self._source
        if source is None:
            return []
        if source.prepared:
            return self._scaling_of_table(source.prepared)
        is_scaled = bool(source.selection and source.selection.roles.standardise)
        if source.imbalance or (is_scaled and source.scalable):
            return [self._field("standardise") | {"value": is_scaled, "note": source.imbalance}]
        return []

    def _scaling_of_table(self, prepared: Prepared) -> list[Field]:
        """The preparation's other decisions are under Columns."""
        for decision in prepared.preparation.decisions:
            if decision.option == "standardise" and (decision.is_on or prepared.scales_unasked):
                warning = "" if decision.is_on else decision.text
                return [self._field("standardise") | {"value": decision.is_on, "note": warning}]
        return []

    # The algorithm.

    def algorithm(self) -> Field:
        """Make the menu of algorithms, with a note on the chosen one."""
        algorithm = ALGORITHMS[str(self._settings.algorithm)]
        note = algorithm.about
        if self._settings.start and "init" in algorithm.options:
            note += " It starts from your centroids."
        return self._field("algorithm") | {"wide": True, "note": note}

    def algorithm_boxes(self, name: str) -> list[Field]:
        """Make a box for each algorithm, which is ticked if the list of this name holds it."""
        ticked = getattr(self._settings, name)
        return [
            Field(name=name, item=item, label=entry.title, help=entry.about, series=series(entry), value=item in ticked)
            for item, entry in ALGORITHMS.items()
        ]

    def cluster_count(self) -> Field:
        """Make the field of k, with a note of the suggestion for the visitor's data if there is one."""
        field = self._field("k")
        source = self._source
        if source and not source.entry and not source.image:
            ranking = source.ranking.result
            if ranking and not is_too_few(ranking):
                field["note"] = brief_suggestion(ranking)
        return field

    def by_hand_buttons(self, can_undo: bool, can_redo: bool) -> Field:
        """Make those of the buttons Place the start, Undo and Redo that can be used."""
        buttons = {}
        if "init" in ALGORITHMS[str(self._settings.algorithm)].options:
            buttons["Place the start"] = "placing"
        if can_undo or self._settings.chosen:
            buttons["Undo"] = "undo"
        if can_redo:
            buttons["Redo"] = "redo"
        return {"name": "start", "label": "By hand", "buttons": buttons}

    # Any setting.

    def _field(self, name: str, default: Any = None) -> Any:
        """Make a setting's field. If it is left empty, it shows what a run has used, or else `default`."""
        setting, value = self._declaration_and_value(name)
        if value is None:
            value = self._value_in_runs(name, default)
        field: Any = {"name": name, "label": setting.label, "help": setting.doc, "value": value}
        if name in _WITHOUT_TRUTH and any(run.source.stand_in for run in self._runs):
            field["label"], field["help"] = _WITHOUT_TRUTH[name]

        if name in ("algorithm", "rivals"):
            field["options"] = _algorithm_menu()
        elif name in ("data", "sets"):
            field["options"] = self._data_menu()
        elif isinstance(setting, param.Selector):
            field["options"] = [{"label": label, "value": choice} for label, choice in setting.get_range().items()]
            if name == "init" and self._settings.start:
                field["options"].insert(0, {"label": "Your own", "value": OWN})
                field["value"] = OWN
        elif isinstance(setting, param.Number):
            field["bounds"] = list(setting.bounds or ())
            field["step"] = setting.step or 1
        return field

    def _declaration_and_value(self, name: str) -> tuple[param.Parameter, Any]:
        """A custom algorithm's option is named `algorithm.option`, and its value is inside the setting `options`."""
        algorithm, _, option = name.rpartition(".")
        custom = ALGORITHMS[algorithm].custom if algorithm else None
        if custom:
            values = custom.values(algorithm, cast(Any, self._settings.options))
            return custom.controls[option], values[option]
        return type(self._settings).param[name], getattr(self._settings, name)

    def _value_in_runs(self, name: str, default: Any) -> Any:
        for run in self._runs:
            used = run.options | {"k": run.k}
            if used.get(name) is not None:
                return used[name]
        return default

    def _data_menu(self) -> list[MenuItem]:
        menu = []
        own_data: Any = self._settings.own
        if own_data and own_data.title:
            menu.append({"label": own_data.title, "value": OWN, "group": "Yours"})
        if self._settings.drawing:
            menu.append({"label": "Your drawing", "value": DRAWING, "group": "Yours"})
        for name, entry in ENTRIES.items():
            if name not in UNLISTED:
                group = "Benchmark sets" if entry.counterpart else entry.group
                menu.append({"label": entry.title, "value": name, "group": group})
        return menu


def _algorithm_menu() -> list[MenuItem]:
    menu = []
    for algorithm in ALGORITHMS.values():
        item = {"label": algorithm.title, "value": algorithm.name}
        if algorithm.custom:
            item["group"] = "Yours"
        menu.append(item)
    return menu


def _note_on_data(source: Source) -> str:
    """Say how large the data are, and what a set of the catalogue teaches or what was done to an image."""
    data = source.data
    size = count(source.n, "point")
    if source.d != 2:
        size += f" in {source.d}-D"
    facts = [size]
    if data.centroids is not None and not source.stand_in:
        facts.append(count(len(data.centroids), "cluster"))
    if data.skipped:
        facts.append(f"{count(len(data.skipped), 'row')} skipped")
    sentences = [f"{', '.join(facts)}."]
    is_reshaped = source.options.keys() & SHAPING.values()
    if source.entry and not is_reshaped:
        sentences.append(source.entry.teaches)
    elif source.image:
        sentences.extend(data.notes)
    return " ".join(sentences)
