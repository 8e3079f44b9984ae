"""Turning what callers pass into trusted arrays and numbers, or a ValueError that names the argument and the cause."""

import secrets
import sys
from collections.abc import Callable, Sized
from numbers import Integral, Real
from typing import Any, cast

import numpy as np

from .arrays import Floats
from .engine import Engine

LARGEST = 1e140  # beyond this or below its inverse, sums of squared distances leave the range of a float


def numbers(name: str, value: Any, narrow: bool = False) -> Floats:
    """In float64; but if `narrow`, float32 stays as it is."""
    if hasattr(value, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray()")
    try:
        if np.ma.is_masked(value) or np.asarray(value).dtype.kind in "cmM":
            raise TypeError("it holds masked values, complex numbers or times")
        kept = narrow and getattr(value, "dtype", None) == np.float32
        array = np.asarray(value) if kept else np.asarray(value, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        no_gaps(name, value)
        raise ValueError(f"{name} must be real numbers in rows of equal length: {error}") from None
    if value is None or array.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(array.max()) or not np.isfinite(array.min()):
        spot = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        raise ValueError(f"{name} must be finite, but row {spot[0]} holds {np.atleast_1d(array)[tuple(spot)]}")
    return array


def no_gaps(name: str, value: Any) -> None:
    """Name the row of a pandas.NA, which NumPy cannot make a float."""
    if (pandas := sys.modules.get("pandas")) and isinstance(value, Sized):
        rows = cast(Any, value).astype(object) if isinstance(value, pandas.DataFrame | pandas.Series) else value
        for row, cells in enumerate(np.atleast_1d(np.asarray(rows, dtype=object))):
            if any(cell is pandas.NA for cell in np.asarray(cells, dtype=object).flat):
                raise ValueError(f"{name} must be finite, but row {row} holds <NA>") from None


def table(name: str, value: Any, d: int | None = None, narrow: bool = False) -> Floats:
    """Rows of coordinates. A flat array is so many points of one dimension."""
    array = numbers(name, value, narrow)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have one row per point, but its shape is {array.shape}")
    array = array.reshape(len(array), -1)
    if d is not None and array.shape[1] != d:
        raise ValueError(f"{name} must have {d} coordinates per point, not {array.shape[1]}")
    size = max(array.max(), -array.min()) if array.dtype == np.float64 else 1
    if size > LARGEST or (name == "points" and 0 < size < 1 / LARGEST):
        raise ValueError(f"{name} reaches {size:g}, and its squares would not fit in a float; rescale it")
    return array


def centroids(name: str, value: Any, d: int | None = None) -> Floats:
    return table(name, value, d).copy()


def weights(value: Any, n: int) -> Floats | None:
    if value is None:
        return None
    array = numbers("weights", value)
    if array.shape != (n,):
        raise ValueError(f"weights must hold one number for each of the {n} points, but its shape is {array.shape}")
    if array.min() < 0:
        raise ValueError(f"weights must not be negative, but row {np.argmax(array < 0)} holds {array[array < 0][0]}")
    if array.max() == 0:
        raise ValueError("weights are all zero")
    return array


def integer(name: str, value: Any, low: int, high: int | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    if int(value) < low or (high is not None and int(value) > high):
        raise ValueError(
            f"{name} must be {f'at least {low}' if high is None else f'from {low} to {high}'}, not {value}"
        )
    return int(value)


def real(name: str, value: Any, allowed: Callable[[float], bool], rule: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not allowed(float(value)):
        raise ValueError(f"{name} must be a number {rule}, not {value!r}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def seed(value: Any) -> int:
    return secrets.randbits(63) if value is None else integer("seed", value, 0, 2**63 - 1)


def engine(points: Any, point_weights: Any, lazy: bool = False) -> Engine:
    """An engine for these points; one that is passed as the points is shared."""
    if isinstance(points, Engine):
        return points
    array = table("points", points, narrow=lazy)
    return Engine(array, weights(point_weights, len(array)), lazy=lazy)


def distinct(data: Engine, enough: int) -> int:
    """The number of distinct points with weight, or `enough` if there are more."""
    first = data.first_points(2 * enough)
    if len(set(first[:, 0].tolist())) >= enough or len({*first.sum(axis=1).tolist()}) >= enough:  # nearly always
        return enough
    size = count = 0
    while count < enough and size < data.n:
        size = 8 * max(size, enough)
        count = len(np.unique(data.first_points(size), axis=0))
    return min(count, enough)


def cluster_count(name: str, value: Any, data: Engine, remark: str = "") -> int:
    """A number of clusters that the distinct points with weight can fill."""
    if (count := distinct(data, k := integer(name, value, 1))) < k:
        which = "distinct points" if len(data.weighty) == data.n else "distinct points with weight"
        raise ValueError(f"{name} = {k} is more than the {count} {which}{remark}")
    return k
