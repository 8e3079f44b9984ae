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


def numbers(name: str, value: Any, keep_float32: bool = False) -> Floats:
    """Check that a value is an array of finite real numbers, of any shape, and return it in float64."""
    if hasattr(value, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray()")
    try:
        if np.ma.is_masked(value) or np.asarray(value).dtype.kind in "cmM":
            raise TypeError("it holds masked values, complex numbers or times")
        if keep_float32 and getattr(value, "dtype", None) == np.float32:
            array = np.asarray(value)
        else:
            array = np.asarray(value, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        refuse_pandas_na(name, value)
        raise ValueError(f"{name} must be real numbers in rows of equal length: {error}") from None
    if value is None or array.size == 0:
        raise ValueError(f"{name} is empty")
    if not np.isfinite(array.max()) or not np.isfinite(array.min()):
        cells = np.atleast_1d(array)
        first = tuple(np.argwhere(~np.isfinite(cells))[0])
        raise ValueError(f"{name} must be finite, but row {first[0]} holds {cells[first]}")
    return array


def refuse_pandas_na(name: str, value: Any) -> None:
    """Raise an error that names the first row with a pandas.NA, if there is one. NumPy's error would name no row."""
    pandas = sys.modules.get("pandas")  # if nobody has imported it, there can be no NA
    if pandas is None or not isinstance(value, Sized):
        return
    if isinstance(value, pandas.DataFrame | pandas.Series):
        value = cast(Any, value).astype(object)
    for row, cells in enumerate(np.atleast_1d(np.asarray(value, dtype=object))):
        if any(cell is pandas.NA for cell in np.asarray(cells, dtype=object).flat):
            raise ValueError(f"{name} must be finite, but row {row} holds <NA>") from None


def table(name: str, value: Any, d: int | None = None, keep_float32: bool = False) -> Floats:
    """Check rows of coordinates.

    Args:
        name: What to call the value in a message. What is called "points" must not be tiny all over either.
        value: One row per point. A flat array is so many points of one dimension.
        d: The number of coordinates that each row must have, if that is known.
        keep_float32: Whether float32 stays as it is. All else becomes float64.

    Returns:
        An array of shape (n, d), which may share its memory with the value.

    Raises:
        ValueError: If the shape is wrong, or a number is not finite or its square would not be.
    """
    array = numbers(name, value, keep_float32)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have one row per point, but its shape is {array.shape}")
    array = array.reshape(len(array), -1)
    if d is not None and array.shape[1] != d:
        raise ValueError(f"{name} must have {d} coordinates per point, not {array.shape[1]}")
    if array.dtype == np.float64:  # the square of any float32 fits
        size = max(array.max(), -array.min())
        is_too_small = name == "points" and 0 < size < 1 / LARGEST
        if size > LARGEST or is_too_small:
            raise ValueError(f"{name} reaches {size:g}, and its squares would not fit in a float; rescale it")
    return array


def centroids(name: str, value: Any, d: int | None = None) -> Floats:
    """Check rows of coordinates as `table` does, and return a copy that the caller cannot change."""
    return table(name, value, d).copy()


def weights(value: Any, n: int) -> Floats | None:
    """Check the weights of n points: none may be negative, and not all zero. None stays None."""
    if value is None:
        return None
    array = numbers("weights", value)
    if array.shape != (n,):
        raise ValueError(f"weights must hold one number for each of the {n} points, but its shape is {array.shape}")
    if array.min() < 0:
        row = np.argmax(array < 0)
        raise ValueError(f"weights must not be negative, but row {row} holds {array[row]}")
    if array.max() == 0:
        raise ValueError("weights are all zero")
    return array


def integer(name: str, value: Any, low: int, high: int | None = None) -> int:
    """Check a whole number from `low` to `high`, both included."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    if high is None and int(value) < low:
        raise ValueError(f"{name} must be at least {low}, not {value}")
    if high is not None and not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return int(value)


def real(name: str, value: Any, allowed: Callable[[float], bool], rule: str) -> float:
    """Check a real number. `rule` says in words what is `allowed`, as in "above 0"."""
    if isinstance(value, bool) or not isinstance(value, Real) or not allowed(float(value)):
        raise ValueError(f"{name} must be a number {rule}, not {value!r}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    """Check that a value is True or False, and not just something that could pass for one."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def seed(value: Any) -> int:
    """Check a seed, or draw a fresh one for None."""
    return secrets.randbits(63) if value is None else integer("seed", value, 0, 2**63 - 1)


def engine(points: Any, point_weights: Any, lazy: bool = False) -> Engine:
    """Check points and their weights, and make an engine of them.

    Args:
        points: One row per point, shape (n, d). An engine in their place is returned as it is, so runs can share it.
        point_weights: Shape (n,), or None.
        lazy: Whether the engine keeps the rows as they are, float32 too, and builds its tree only if that is needed.

    Raises:
        ValueError: If the points or the weights are unfit.
    """
    if isinstance(points, Engine):
        return points
    array = table("points", points, keep_float32=lazy)
    return Engine(array, weights(point_weights, len(array)), lazy=lazy)


def distinct(data: Engine, enough: int) -> int:
    """Count the distinct points that have weight, but stop at `enough`."""
    # Nearly always the first few points suffice, and they differ in their first coordinates or in their sums.
    first = data.first_points(2 * enough)
    if len(set(first[:, 0].tolist())) >= enough or len(set(first.sum(axis=1).tolist())) >= enough:
        return enough
    examined = 0
    count = 0
    while count < enough and examined < data.n:
        examined = 8 * max(examined, enough)
        count = len(np.unique(data.first_points(examined), axis=0))
    return min(count, enough)


def cluster_count(name: str, value: Any, data: Engine, remark: str = "") -> int:
    """Check a number of clusters, which the distinct points with weight must fill. `remark` ends the message."""
    k = integer(name, value, 1)
    count = distinct(data, k)
    if count < k:
        which = "distinct points" if len(data.weighty) == data.n else "distinct points with weight"
        raise ValueError(f"{name} = {k} is more than the {count} {which}{remark}")
    return k
