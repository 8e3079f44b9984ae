"""Deciding what to do to each column."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from ....core.arrays import Floats
from ....core.evaluation.sample import as_counts
from . import noise, scales, units
from .features import Feature, owners_of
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


def make_plan(features: list[Feature], values: Floats, weights: Floats | None, options: Options) -> Plan:
    """Fit a scale to each coordinate of a table.

    Args:
        features: The table's columns.
        values: Their coordinates in the table's own units with NaN for a gap, shape (n, d).
        weights: One for each row, or None.
        options: What the user has overruled.
    """
    owners = owners_of(features)
    counts = None if weights is None else as_counts(weights)
    tallies = [Tally.of(column, counts) for column in values.T]
    likeness = "unlike"
    if all(feature.kind == "number" for feature in features):
        likeness = units.likeness([feature.name for feature in features], tallies)
    policy = _policy(options, likeness, tallies)

    plan = Plan([], likeness, policy.is_scaled, skewed=[], extreme=[], constant=[], noise=[])
    for i, (feature, tally) in enumerate(zip(owners, tallies)):
        fit = _fit_coordinate(feature, tally, policy, options)
        plan.scales.append(fit.scale)
        if fit.is_skewed:
            plan.skewed.append(i)
        if fit.has_extremes:
            plan.extreme.append(i)
        if len(tally.values) == 1:
            plan.constant.append(i)

    if policy.is_scaled and options.is_automatic:
        numbers = [i for i, feature in enumerate(owners) if feature.kind == "number" and i not in plan.constant]
        columns = [(values[:, i], plan.scales[i]) for i in numbers]
        plan.noise.extend(numbers[place] for place in noise.noise_columns(columns, weights))
    if options.damp:
        for i in plan.noise:
            plan.scales[i] = replace(plan.scales[i], spread=plan.scales[i].spread / noise.WEIGHT)
    return plan


class _Policy(NamedTuple):
    """What is decided once for all the columns of a table."""

    is_scaled: bool
    evens_tails: bool
    shared_width: float | None  # that of the widest column, if they all share a unit


def _policy(options: Options, likeness: units.Likeness, tallies: list[Tally]) -> _Policy:
    needs_scaling = options.is_automatic and likeness == "unlike"
    return _Policy(
        is_scaled=bool(options.standardise) or (needs_scaling and len(tallies) > 1),
        evens_tails=needs_scaling if options.logarithm is None else options.logarithm,
        shared_width=None if likeness == "unlike" else max(map(scales.bulk_width, tallies)),
    )


class _CoordinateFit(NamedTuple):
    """The scale of one coordinate, and what was found in it, whether or not the scale acts on that."""

    scale: Scale
    is_skewed: bool = False
    has_extremes: bool = False


def _fit_coordinate(feature: Feature, tally: Tally, policy: _Policy, options: Options) -> _CoordinateFit:
    """Build a scale in three steps, each if it is wanted: the logarithm, the caps, and the spread."""
    if feature.kind == "category":
        spread = CATEGORY_SPREAD if len(feature.titles) > 1 else YES_OR_NO_SPREAD
        return _CoordinateFit(Scale(spread=spread))

    shares_a_unit = policy.shared_width is not None
    evened = Scale()
    if feature.kind == "number" and (policy.evens_tails or not shares_a_unit):
        evened = scales.with_logarithm(evened, tally)
    is_skewed = evened.tail != 0
    scale = evened if policy.evens_tails else Scale()

    keeps_its_tail = is_skewed and not policy.evens_tails
    if shares_a_unit or keeps_its_tail:
        capped = scales.with_wide_caps(scale, tally, policy.shared_width or scales.bulk_width(tally))
    else:
        capped = scales.with_caps(scale, tally)
    if options.caps:
        scale = capped

    if policy.is_scaled:
        scale = scales.with_unit_spread(scale, tally, limit_steps=options.is_automatic)
    return _CoordinateFit(scale, is_skewed, capped.has_caps)
