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
SIGN_ROWS = 100  # in which negative numbers are looked for
EXPLAINED_ROWS = 5  # at most, that are named with their value
NAMED_ROWS = 20  # more, at most, that are named without


def decisions(
    preparation: Preparation, plan: Plan, options: Options, table: Table, values: Floats, used: np.ndarray
) -> list[Decision]:
    """Put into words each decision that matters for this table.

    Args:
        preparation: What was fitted to the table.
        plan: The findings behind that.
        options: What the user has overruled.
        table: The table.
        values: The coordinates of all its rows in its own units, with NaN for a gap, shape (rows, d).
        used: Which of those rows get a cluster.
    """
    candidates = [
        *_kinds(preparation),
        _scaling(plan, options),
        _noise(preparation, plan, options),
        _logarithm(preparation, plan),
        _caps(preparation, plan, table, values, used),
        _gaps(preparation, options, table, values),
        _constant(preparation, plan),
        _distance(plan, options, values),
    ]
    return [decision for decision in candidates if decision]


def axis_title(preparation: Preparation, coordinate: int, name: str) -> str:
    """Say what a coordinate measures before it is scaled. `name` is that of its column."""
    scale = preparation.scales[coordinate]
    if preparation.distance == "cosine":
        return f"{name}, in a row of length 1"
    if preparation.kinds[coordinate] == "date":
        return f"{name}, in days since 1970"
    if scale.tail > 0:
        sign = "−" if scale.shift < 0 else "+"
        return f"log₁₀({name} {sign} {abs(scale.shift):.6g})"
    if scale.tail < 0:
        return f"−log₁₀({scale.shift:.6g} − {name})"
    return name


def _kinds(preparation: Preparation) -> list[Decision]:
    kinds = []
    for feature in preparation.features:
        if feature.kind == "date":
            kinds.append(Decision(f"“{feature.name}” counts as a date."))
        if feature.kind == "category":
            kinds.append(Decision(f"“{feature.name}” counts by its categories: {listed(feature.categories)}."))
    return kinds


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
    is_single = len(plan.noise) == 1
    verb = "shows" if is_single else "show"
    subject = "it counts" if is_single else "they count"
    finding = f"{_names(preparation, plan.noise)} {verb} no groups and no link to another column"
    if options.damp:
        return Decision(f"{finding}, so {subject} for less.", "damp", True)
    return Decision(f"{finding}, but {subject} in full, as you asked.", "damp", False)


def _logarithm(preparation: Preparation, plan: Plan) -> Decision | None:
    if not plan.skewed:
        return None
    verb = "has" if len(plan.skewed) == 1 else "have"
    finding = f"{_names(preparation, plan.skewed)} {verb} a long tail"
    if any(scale.tail for scale in plan.scales):
        return Decision(f"{finding}, which a logarithm evens out.", "logarithm", True)
    return Decision(f"{finding}, which is left as it is.", "logarithm", False)


def _caps(preparation: Preparation, plan: Plan, table: Table, values: Floats, used: np.ndarray) -> Decision | None:
    on_codes = _gap_codes(preparation)
    is_extreme = preparation.extremes(values) & used[:, None]
    rows = np.flatnonzero(np.any(is_extreme, axis=1))
    if len(rows):
        effect = "which counts as the nearest ordinary one and is left out of means"
        text = f"{on_codes} {_rows_have(table, rows)} an extreme value, {effect}.".strip()
        return Decision(text, "cap", True, _name_extreme_rows(preparation, table, values, rows))
    if on_codes:
        return Decision(on_codes, "cap", True)
    if plan.extreme:
        text = f"The extreme values in {_names(preparation, plan.extreme)} are left as they are."
        return Decision(text, "cap", False)
    return None


def _gap_codes(preparation: Preparation) -> str:
    """Say which numbers are taken for gaps, if any are."""
    coded = [feature for feature in preparation.features if feature.gap_code is not None]
    if not coded:
        return ""
    codes = [f"{feature.gap_code:.15g} in “{feature.name}”" for feature in coded]
    verb = "is" if len(codes) == 1 else "are"
    return f"{listed(codes)} {verb} taken for a gap."


def _name_extreme_rows(preparation: Preparation, table: Table, values: Floats, rows: np.ndarray) -> str:
    """Name the worst of these rows with their most extreme value, and the others by their lines alone."""
    excess = np.abs(preparation.scaled(values[rows], capped=False) - preparation.scaled(values[rows]))
    excess = np.nan_to_num(excess)
    worst_first = np.argsort(-excess.max(axis=1), kind="stable")

    worst = []
    for place in worst_first[:EXPLAINED_ROWS]:
        row = rows[place]
        i = int(excess[place].argmax())
        number = values.item(row, i)
        value = dates.written(number) if preparation.kinds[i] == "date" else f"{number:.10g}"
        worst.append(f"{table.line} {table.lines[row]} (“{preparation.titles[i]}” is {value})")
    text = f"Check {listed(worst)}."

    other_rows = rows[worst_first[EXPLAINED_ROWS:]]
    if other_lines := np.sort(table.lines[other_rows]).tolist():
        noun = table.line if len(other_lines) == 1 else f"{table.line}s"
        text += f" Also {noun} {listed(other_lines, NAMED_ROWS)}."
    return text


def _gaps(preparation: Preparation, options: Options, table: Table, values: Floats) -> Decision | None:
    is_gap = np.isnan(values)
    is_gap[list(table.faults)] = False
    is_gap[is_gap.all(axis=1)] = False  # a row with no value at all is skipped, and not filled
    rows = np.flatnonzero(is_gap.any(axis=1))
    if not len(rows):
        return None
    if not options.fill:
        return Decision("Rows with a gap get no cluster, as you asked.", "fill", False)
    columns = _names(preparation, np.flatnonzero(is_gap.any(axis=0)).tolist())
    text = f"{_rows_have(table, rows)} a gap, in {columns}. Gaps are filled from similar rows."
    measures = [feature for feature in preparation.features if feature.kind != "category"]
    strange = strange_cells(table, measures, [feature.name for feature in measures])
    on_rows = f"What cannot be read is a gap too: {listed(strange, EXPLAINED_ROWS)}." if strange else ""
    return Decision(text, "fill", True, on_rows)


def _constant(preparation: Preparation, plan: Plan) -> Decision | None:
    if not plan.constant or plan.likeness == "series":
        return None
    verbs = "varies, and plays" if len(plan.constant) == 1 else "vary, and play"
    return Decision(f"{_names(preparation, plan.constant)} never {verbs} no part.")


def _distance(plan: Plan, options: Options, values: Floats) -> Decision | None:
    if options.distance == "cosine":
        return Decision("Rows are compared by their direction alone: that is cosine distance.", "distance", True)
    if plan.likeness == "series" and len(plan.scales) >= EMBEDDING and np.any(values[:SIGN_ROWS] < 0):
        text = "If the rows are embeddings, cosine distance may suit them better. It compares their directions alone."
        return Decision(text, "distance", False)
    return None


def _names(preparation: Preparation, coordinates: list[int]) -> str:
    """List the columns of some coordinates, each once."""
    owners = preparation.owners
    distinct_names = dict.fromkeys(owners[i].name for i in coordinates)
    return listed([f"“{name}”" for name in distinct_names])


def _rows_have(table: Table, rows: np.ndarray) -> str:
    """Count some rows of a table. Those of a sketch stand for more."""
    count = len(rows) if table.counts is None else int(table.counts[rows].sum())
    if count > len(rows):
        return f"About {float(f'{count:.2g}'):,.0f} rows have"
    return "1 row has" if count == 1 else f"{count:,} rows have"
