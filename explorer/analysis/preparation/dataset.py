"""A table in, and a data set of prepared points out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from msgspec import structs

from ....core import validation
from ....core.arrays import Floats
from ....datasets import Dataset, limits
from ....datasets.tables import selection
from ....datasets.tables.selection import Roles, Selection
from ....datasets.tables.table import Table
from . import gaps, sentences
from .features import Feature, owners_of, values_of
from .fitted import Preparation
from .options import Options
from .plan import make_plan


@dataclass(frozen=True, eq=False)
class Prepared(Selection):
    """Where prepared points came from: a table, and the preparation that was fitted to it.

    Use `preparation` to go between rows and points. The `centre` and `spread` of any selection are only a part of it.
    """

    options: Options
    preparation: Preparation
    scales_unasked: bool  # whether the columns are scaled if that is left to the table
    all_values: Floats  # the coordinates of every row of the table in its own units, with NaN for a gap

    def values(self) -> Floats:
        return self.all_values if self.used.all() else self.all_values[self.used]

    def placed(self, rows: Floats) -> Floats:
        if rows.shape[1] != len(self.preparation.scales):
            raise ValueError("true centroids cannot be given for categories; give a label for each row")
        return self.preparation.points(rows)

    def switched(self, option: str, on: bool) -> Options:
        """Return the options with one decision made by the user. Scaling that is put back is automatic again."""
        if option == "standardise" and on == self.scales_unasked:
            return replace(self.options, standardise=None)
        return self.options.switched(option, on)

    def cause(self, row: int) -> str:
        return why_skipped(self.table, self.preparation.features, self.roles.features, self.all_values, row, self.roles)


def prepare_table(table: Table, roles: Roles, truth: Table | None, options: Options) -> Dataset:
    """Fit a preparation to a table, and apply it.

    Args:
        table: The table.
        roles: Which columns are features, the known class and the weight.
        truth: A second table with the true clusters, if any.
        options: What the user has overruled.

    Returns:
        The prepared points, whose origin is a `Prepared`.

    Raises:
        ValueError: If no column or no row can be clustered.
    """
    selection.check_features(table, roles)
    features = [Feature.of(table.column(name), options.caps) for name in roles.features]
    limits.check_shape(len(table.lines), len(owners_of(features)))
    all_values = values_of(table, features, roles.features)
    used = usable_rows(table, all_values, options.fill)
    if roles.weight:
        used &= np.isfinite(selection.numbers_of(table.column(roles.weight)))
    selection.check_rows(table, used, partial(why_skipped, table, features, roles.features, all_values, roles=roles))
    values = all_values if used.all() else all_values[used]
    weights = selection.weights_of(table, roles, used)
    has_gaps = np.isnan(values).any()
    validation.table("points", np.where(np.isnan(values), 0, values) if has_gaps else values)

    plan = make_plan(features, values, weights, options)
    preparation = Preparation(features, plan.scales, "cosine" if options.distance == "cosine" else "euclidean")
    if has_gaps:
        preparation = with_donors(preparation, values, weights)
    decisions = sentences.decisions(preparation, plan, options, table, all_values, used)
    preparation = structs.replace(preparation, decisions=decisions)

    origin = Prepared(
        table=table,
        roles=roles,
        truth=truth,
        used=used,
        centre=np.array([scale.centre for scale in plan.scales]),
        spread=np.array([scale.spread for scale in plan.scales]),
        options=options,
        preparation=preparation,
        scales_unasked=plan.likeness == "unlike",
        all_values=all_values,
    )
    points = values if preparation.changes_nothing else preparation.points(values)
    data = selection.assembled(origin, validation.table("points", points))
    return replace(data, columns=tuple(preparation.titles))


def with_donors(preparation: Preparation, values: Floats, weights: Floats | None) -> Preparation:
    """Return a preparation that can also fill gaps, from rows like `values`, which are in the table's own units."""
    donors = gaps.donors(preparation.scaled(values), weights)
    return structs.replace(preparation, donors=donors.tolist())


def usable_rows(table: Table, values: Floats, fills: bool) -> np.ndarray:
    """Find the rows that get a cluster. Gaps can be filled only in a row that has some value to go by."""
    most_gaps = values.shape[1] - 1 if fills else 0
    used = np.isnan(values).sum(axis=1) <= most_gaps
    used[list(table.faults)] = False
    return used


def why_skipped(
    table: Table, features: list[Feature], names: list[str], values: Floats, row: int, roles: Roles | None = None
) -> str:
    """Say why a row gets no cluster. `names` are the features' columns here, and `values` their coordinates."""
    if row in table.faults:
        return table.faults[row]
    if roles and roles.weight and not np.isfinite(selection.numbers_of(table.column(roles.weight))[row]):
        return selection.cause_of_gap(table, [table.column(roles.weight)], row)
    column_name = {feature.name: name for feature, name in zip(features, names)}
    owners = owners_of(features)
    lacking = [table.column(column_name[owner.name]) for owner, value in zip(owners, values[row]) if np.isnan(value)]
    for column in lacking:
        if row in column.words:
            return selection.cause_of_gap(table, [column], row)
    if len(lacking) == len(owners) and len(features) > 1:
        return "it has no value to cluster by"
    return f"“{lacking[0].name}” has no value"
