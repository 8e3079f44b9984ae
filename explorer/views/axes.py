"""Axes that keep both the first large changes and the late small ones readable."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.arrays import Floats
from ..notation import Unit, duration

Axis = dict[str, Any]

EVEN_ROUNDS = 4  # the axis of rounds is about linear up to here, and logarithmic beyond; timeline.js agrees
EVEN_EXCESS = 0.002  # likewise for the MSE, as a share above its reference


def axis(start: float, end: float, ticks: dict[float, str]) -> Axis:
    return {"start": start, "end": end, "ticks": list(ticks), "labels": list(ticks.values())}


def warp(rounds: ArrayLike) -> Floats:
    return np.log1p(np.asarray(rounds, float) / EVEN_ROUNDS)


_SAMPLE = np.unique((EVEN_ROUNDS * np.expm1(np.arange(0, 20, 0.01))).astype(np.int64))


def sampled(last: int) -> NDArray[np.int64]:
    """Every early round up to `last`, and later ones evenly along the axis: some hundreds, which stay as it grows."""
    return _SAMPLE[: np.searchsorted(_SAMPLE, last, "right")]


_ROUND_NUMBERS = sorted((m * 10**e for e in range(7) for m in (1, 2, 5)), key=lambda n: (str(n)[0] != "1", -n))


def rounds_axis(last: int) -> Axis:
    end, *places = warp([max(last, 10), *_ROUND_NUMBERS]).tolist()
    ticks = {0.0: "0"}
    for round, x in zip(_ROUND_NUMBERS, places):
        if x <= end and all(abs(x - other) > end / 6.5 for other in ticks):
            ticks[x] = f"{round:,}"
    return axis(-0.02 * end, 1.04 * end, dict(sorted(ticks.items())))


def clock_axis(seconds: list[float]) -> Axis:
    """For the logarithms of times."""
    start, end = min(math.log10(max(min(seconds), 1e-5)) - 1, -3), math.log10(max(*seconds, 1e-4)) + 0.25
    return axis(start, end, {power: duration(10.0**power) for power in range(math.ceil(start), math.floor(end) + 1)})


class Counts:
    """Places whole numbers from 0: evenly, or by their logarithm if the highest would flatten the others."""

    def __init__(self, highest: float, even_to: int = 60) -> None:
        self._top = max(int(highest), 1)
        self._even = self._top <= even_to

    def __call__(self, counts: ArrayLike) -> Floats:
        return np.asarray(counts, float) if self._even else np.log1p(np.asarray(counts, float))

    def axis(self, most: int = 1) -> Axis:
        """With ticks at both ends, or at about `most` round numbers."""
        ticks = range(0, self._top + 1, -(-self._top // most))
        if not self._even:
            ticks = [0, *(10**power for power in range(len(str(self._top)))[most == 1 :: 1 + (most == 1)])]
        top = float(self(self._top))
        return axis(-0.1 * top, 1.12 * top, {float(self(tick)): f"{tick:,}" for tick in ticks})


class Excess:
    """Places an MSE by how far it lies above a reference. The nearer the lowest one comes, the more it magnifies."""

    def __init__(self, reference: float, values: Floats) -> None:
        self._reference, self._values, self._whole = reference, values, reference or values.max() or 1.0
        excess = (values.min() - reference) / self._whole
        self._even = next((even for even in (2, 0.2, 0.02) if excess > even), EVEN_EXCESS)
        self._even_below = max(self._even, -excess / 2)  # with more than k centroids, an MSE can lie far below

    def __call__(self, nmse: ArrayLike) -> Floats:
        share = (np.asarray(nmse) - self._reference) / self._whole
        return np.arcsinh(share / np.where(share < 0, self._even_below, self._even))

    def axes(self, unit: Unit) -> tuple[Axis, Axis]:
        """One in MSE, and one relative to the reference, with the same ticks."""
        low, high = min(float(self(self._values.min())), 0.0), float(self(self._values.max()))
        high = max(high, low + 1, 0.0)
        start, end = low - 0.17 * (high - low), high + 0.06 * (high - low)
        left, right = {0.0: unit.bare(self._reference, 4)}, {0.0: ""}
        shares = 1, 0.1, 0.01, 9, 99, 999, -0.5, -0.1, -0.01, 0.5, 4, 0.001, 1e4 - 1, 1e6 - 1
        for share, y in zip(shares, self(self._reference + np.array(shares) * self._whole).tolist()):
            if low <= y < end and all(abs(y - other) > (end - start) / 7.5 for other in left):
                left[y] = unit.bare(self._reference + share * self._whole, 4 if abs(share) < 0.1 else 3)
                right[y] = (f"{100 * share:+g}%" if share < 1 else f"{share + 1:,.0f}×") if self._reference else ""
        return axis(start, end, left), axis(start, end, right)

    def across(self) -> Axis:
        """The relative one, to lie along the bottom of a chart."""
        _, relative = self.axes(Unit(0))
        return (
            relative
            | {"start": relative["start"] + 0.1 * (relative["end"] - relative["start"]) / 1.23}
            | {"labels": ["reference", *relative["labels"][1:]]}
        )
