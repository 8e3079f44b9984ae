"""Arrays from which vectors are read fast."""

import math
from typing import Any

import numpy as np

CACHE_LINE = 64  # bytes


def aligned_empty(shape: tuple[int, ...], dtype: type) -> Any:
    """Allocate an array that starts on a cache line, so that no vector is read from two."""
    size = math.prod(shape)
    item_size = np.dtype(dtype).itemsize
    padded = np.empty(size + CACHE_LINE // item_size, dtype)
    start = -padded.ctypes.data % CACHE_LINE // item_size
    return padded[start : start + size].reshape(shape)
