"""The preparation's decisions in plain words."""

import numpy as np

from ....core.arrays import Floats
from ....datasets.tables.table import Table, listed
from . import dates
from .features import strange_cells
from .fitted import Decision, Preparation
from .options import Options
from .plan import Plan

EMBEDDING = 32  # columns, from which a series with negative numbers may be one
NAMED_ROWS, EXPLAINED_ROWS = 20, 5  # at most; the worst few come with their value


def decisions(
    preparation: Preparation, plan: Plan, options: Options, table: Table, values: Floats, used: np.ndarray
) -> list[Decision]:
    """All that matters for this table. `values` has each of its rows, and `used` says which get a cluster."""
    found = [
        *_kinds(preparation),
        _scaling(plan, options),
        _noise(preparation, plan, options),
        _logarithm(preparation, plan),
        _caps(preparation, plan, table, values, used),
        _gaps(preparation, options, table, values),
        _constant(preparation, plan),
        _distance(plan, options, values),
    ]
    return [decision for decision in found if decision]


def axis_title(preparation: Preparation, coordinate: int, name: str) -> str:
    """What a coordinate measures before it is scaled. `name` is that of its column."""
    scale = preparation.scales[coordinate]
    if preparation.distance == "cosine":
        return f"{name}, in a row of length 1"
    if preparation.kinds[coordinate] == "date":
        return f"{name}, in days since 1970"
    if scale.tail > 0:
        return f"log₁₀({name} {'−' if scale.shift < 0 else '+'} {abs(scale.shift):.6g})"
    if scale.tail < 0:
        return f"−log₁₀({scale.shift:.6g} − {name})"
    return name


def _kinds(preparation: Preparation) -> list[Decision]:
    found = []
    for feature in preparation.features:
        if feature.kind == "date":
            found.append(Decision(f"“{feature.name}” counts as a date."))
        if feature.kind == "category":
            found.append(Decision(f"“{feature.name}” counts by its categories: {listed(feature.categories)}."))
    return found


def _scaling(plan: Plan, options: Options) -> Decision | None:
    if options.standardise:
        text = "Each column is scaled to the same spread, as you asked."
    elif plan.is_scaled:
        text = "The columns measure different things, so each is scaled to the same spread."
    elif len(plan.scales) == 1 or options.distance == "cosine":
        return None
    elif plan.likeness == "unlike":
        text = "The columns are not scaled, as you asked, so those with the largest numbers count most."
    elif plan.likeness == "coordinates":
        text = "The columns look like coordinates, so they are not scaled."
    else:
        text = "The columns look like measures of one kind, so they are not scaled."
    return Decision(text, "standardise", plan.is_scaled)


def _noise(preparation: Preparation, plan: Plan, options: Options) -> Decision | None:
    if not plan.noise:
        return None
    verb, subject = ("shows", "it counts") if len(plan.noise) == 1 else ("show", "they count")
    finding = f"{_names(preparation, plan.noise)} {verb} no groups and no link to another column"
    if options.damp:
        return Decision(f"{finding}, so {subject} for less.", "damp", True)
    return Decision(f"{finding}, but {subject} in full, as you asked.", "damp", False)


def _logarithm(preparation: Preparation, plan: Plan) -> Decision | None:
    if not plan.skewed:
        return None
    finding = f"{_names(preparation, plan.skewed)} {'has' if len(plan.skewed) == 1 else 'have'} a long tail"
    if any(scale.tail for scale in plan.scales):
        return Decision(f"{finding}, which a logarithm evens out.", "logarithm", True)
    return Decision(f"{finding}, which is left as it is.", "logarithm", False)


def _caps(preparation: Preparation, plan: Plan, table: Table, values: Floats, used: np.ndarray) -> Decision | None:
    coded = [f"{one.gap_code:.15g} in “{one.name}”" for one in preparation.features if one.gap_code is not None]
    on_codes = f"{listed(coded)} {'is' if len(coded) == 1 else 'are'} taken for a gap." if coded else ""
    is_extreme = preparation.extremes(values) & used[:, None]
    if not is_extreme.any():
        if coded:
            return Decision(on_codes, "cap", True)
        text = f"The extreme values in {_names(preparation, plan.extreme)} are left as they are."
        return Decision(text, "cap", False) if plan.extreme else None

    rows = np.flatnonzero(is_extreme.any(axis=1))
    excess = np.abs(preparation.scaled(values[rows], capped=False) - preparation.scaled(values[rows]))
    excess = np.nan_to_num(excess)
    names = []
    worst_first = np.argsort(-excess.max(axis=1), kind="stable")
    for place in worst_first[:EXPLAINED_ROWS]:
        row = rows[place]
        i = int(excess[place].argmax())
        value = dates.written(values[row, i]) if preparation.kinds[i] == "date" else f"{values[row, i]:.10g}"
        names.append(f"{table.line} {table.lines[row]} (“{preparation.titles[i]}” is {value})")
    naming = f"Check {listed(names)}."
    others = np.sort(table.lines[rows[worst_first[EXPLAINED_ROWS:]]]).tolist()
    if others:
        naming += f" Also {table.line if len(others) == 1 else table.line + 's'} {listed(others, NAMED_ROWS)}."
    text = (
        f"{_rows_have(len(rows))} an extreme value, which counts as the nearest ordinary one and is left out of means."
    )
    return Decision(f"{on_codes} {text}".strip(), "cap", True, naming)


def _gaps(preparation: Preparation, options: Options, table: Table, values: Floats) -> Decision | None:
    is_gap = np.isnan(values)
    is_gap[list(table.faults)] = False
    is_gap[is_gap.all(axis=1)] = False
    rows = int(is_gap.any(axis=1).sum())
    if not rows:
        return None
    if not options.fill:
        return Decision("Rows with a gap get no cluster, as you asked.", "fill", False)
    columns = _names(preparation, np.flatnonzero(is_gap.any(axis=0)).tolist())
    text = f"{_rows_have(rows)} a gap, in {columns}. Gaps are filled from similar rows."
    names = [feature.name for feature in preparation.features if feature.kind != "category"]
    strange = strange_cells(table, [feature for feature in preparation.features if feature.name in names], names)
    return Decision(text, "fill", True, f"What cannot be read is a gap too: {listed(strange, 5)}." if strange else "")


def _constant(preparation: Preparation, plan: Plan) -> Decision | None:
    if not plan.constant or plan.likeness == "series":
        return None
    verbs = "varies, and plays" if len(plan.constant) == 1 else "vary, and play"
    return Decision(f"{_names(preparation, plan.constant)} never {verbs} no part.")


def _distance(plan: Plan, options: Options, values: Floats) -> Decision | None:
    if options.distance == "cosine":
        return Decision("Rows are compared by their direction alone: that is cosine distance.", "distance", True)
    if plan.likeness == "series" and len(plan.scales) >= EMBEDDING and np.any(values[:100] < 0):
        text = "If the rows are embeddings, cosine distance may suit them better. It compares their directions alone."
        return Decision(text, "distance", False)
    return None


def _names(preparation: Preparation, coordinates: list[int]) -> str:
    owners = preparation.owners
    return listed([*dict.fromkeys(f"“{owners[i].name}”" for i in coordinates)])


def _rows_have(count: int) -> str:
    return "1 row has" if count == 1 else f"{count:,} rows have"
