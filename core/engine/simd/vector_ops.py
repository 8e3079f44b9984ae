"""Sixteen floats at a time, as one LLVM vector that becomes whatever registers the processor has.

Lanes do arithmetic with lanes and with numbers. `<` and `==` give an integer with one bit per lane.
Each lane rounds as a plain float does, so results are the same on every processor.
"""

from importlib import import_module
from typing import Any

from ..backend import COMPILED
from .widths import WIDTH as WIDTH

ALL = (1 << WIDTH) - 1
Lanes = Any


def _operations(names: str) -> list[Any]:
    """Only kernels call them, so without numba they are never missed."""
    return [COMPILED and getattr(import_module(".intrinsics", __package__), name) for name in names.split()]


at, load, store, spread, lane, first, where = _operations("at load store spread lane first where")
lesser, greater, total, least, most, multiply = _operations("lesser greater total least most multiply")
