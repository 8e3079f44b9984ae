"""Reducing pictures of more than 8 bits to 8. Their files seldom say which values are black and white."""

import numpy as np

from .pixels import Pixels

_SENSOR_BITS = (8, 10, 12)  # cameras and microscopes store such values in 16 bits, without scaling them up


def to_8_bits(values: np.ndarray, bits: int = 16) -> tuple[Pixels, str]:
    """Scale values to tones from 0 to 255.

    Args:
        values: Integers or floats, of any shape.
        bits: How many bits the file says that a value has.

    Returns:
        The tones, and a note that says what was taken for black and white if that was a guess.
    """
    finite = values[np.isfinite(values)]
    low = float(finite.min()) if finite.size else 0.0
    high = float(finite.max()) if finite.size else 0.0

    is_unsigned_16 = values.dtype.kind == "u" and values.itemsize == 2
    is_widened_16 = values.dtype.kind == "i" and bits == 16 and low >= 0  # Pillow opens some as signed 32 bits
    if not is_unsigned_16 and not is_widened_16:
        black, white = _likely_range(low, high, is_float=values.dtype.kind == "f")
    elif high >= 2 ** max(_SENSOR_BITS):
        return (values // 257).astype(np.uint8), ""  # 65,535 is 255 × 257
    else:
        depth = 12 if bits == 12 else next(depth for depth in _SENSOR_BITS if high < 2**depth)
        black, white = 0, 2**depth - 1

    scale = 255 / (white - black or 1)
    tones = np.nan_to_num((values.astype(np.float64) - black) * scale).clip(0, 255)
    return np.rint(tones).astype(np.uint8), f"{black:g} is read as black, and {white:g} as white."


def _likely_range(low: float, high: float, is_float: bool) -> tuple[float, float]:
    """Return 0 to 1, or 0 to 255, if the values fill a quarter of that. Others, such as heights, are stretched."""
    is_flat = high == low
    if is_float and low >= 0 and high <= 1 and (high - low > 0.25 or is_flat):
        return 0, 1
    if low >= 0 and high <= 255 and (high - low > 64 or is_flat):
        return 0, 255
    return low, high
