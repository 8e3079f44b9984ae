"""Deciding what to do to each column."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from ....core.arrays import Floats
from ....core.evaluation.sample import as_counts
from . import noise, scales, units
from .features import Feature
from .options import Options
from .scales import Scale
from .tally import Tally

# Rows of two categories then lie as far apart, on average, as any two rows do in a scaled column of numbers.
CATEGORY_SPREAD = 1.0
YES_OR_NO_SPREAD = math.sqrt(0.5)


class Plan(NamedTuple):
    """The scale of each coordinate, and the findings behind it. The lists of findings hold coordinates."""

    scales: list[Scale]
    likeness: units.Likeness
    is_scaled: bool
    skewed: list[int]  # whether or not they are evened out
    extreme: list[int]  # those with extreme values, whether or not they are capped
    constant: list[int]
    noise: list[int]


def planned(features: list[Feature], values: Floats, weights: Floats | None, options: Options) -> Plan:
    """Fit the scales.

    Args:
        features: The table's columns.
        values: Their coordinates in the table's own units with NaN for a gap, shape (n, d).
        weights: One for each row, or None.
        options: What the user has overruled.
    """
    owners = [feature for feature in features for _ in feature.titles]
    counts = None if weights is None else as_counts(weights)
    tallies = [Tally.of(column, counts) for column in values.T]
    likeness = "unlike"
    if all(feature.kind == "number" for feature in features):
        likeness = units.likeness([feature.name for feature in features], tallies)

    needs_scaling = options.is_automatic and likeness == "unlike"
    is_scaled = bool(options.standardise) or (needs_scaling and len(tallies) > 1)
    evens = needs_scaling if options.logarithm is None else options.logarithm
    shared_width = None if likeness == "unlike" else max(map(scales.bulk_width, tallies))

    plan = Plan([], likeness, is_scaled, [], [], [], [])
    for i, (feature, tally) in enumerate(zip(owners, tallies)):
        if len(tally.values) == 1:
            plan.constant.append(i)
        if feature.kind == "category":
            plan.scales.append(Scale(spread=CATEGORY_SPREAD if len(feature.titles) > 1 else YES_OR_NO_SPREAD))
            continue

        evened = Scale()
        if feature.kind == "number" and (likeness == "unlike" or evens):
            evened = scales.with_logarithm(evened, tally)
        if evened.tail:
            plan.skewed.append(i)
        scale = evened if evens else Scale()

        keeps_its_tail = evened.tail and not evens
        if shared_width is None and not keeps_its_tail:
            capped = scales.with_caps(scale, tally)
        else:
            capped = scales.with_wide_caps(scale, tally, shared_width or scales.bulk_width(tally))
        if capped.has_caps:
            plan.extreme.append(i)
        scale = capped if options.caps else scale

        if is_scaled:
            scale = scales.with_unit_spread(scale, tally, limit_steps=options.is_automatic)
        plan.scales.append(scale)

    if is_scaled and options.is_automatic:
        numbers = [i for i, feature in enumerate(owners) if feature.kind == "number" and i not in plan.constant]
        columns = [(values[:, i], plan.scales[i]) for i in numbers]
        plan.noise.extend(numbers[place] for place in noise.noise_columns(columns, weights))
    if options.damp:
        for i in plan.noise:
            plan.scales[i] = replace(plan.scales[i], spread=plan.scales[i].spread / noise.WEIGHT)
    return plan
