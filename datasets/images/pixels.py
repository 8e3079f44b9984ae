"""Arrays of pixels: as grey, as one number for each colour, and as blocks."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # rows of RGB, or of RGBA if any pixel is not opaque; a clear one is white

BLOCK_SIDE = 4
ALL_COLOURS = 2**24
_VALUES_AT_ONCE = 2_000_000
_BRIGHTNESS = np.array([299, 587, 114])  # of red, green and blue, in thousandths, as in ITU-R 601


def strip_count(values: int) -> int:
    """Say in how many strips so many values are worked on, to keep the temporary arrays small."""
    return 1 + values // _VALUES_AT_ONCE


def to_grey(pixels: Pixels) -> Pixels:
    """Return each pixel's brightness, rounded, shape (height, width)."""
    strips = np.array_split(pixels[..., :3], strip_count(pixels.size))
    return np.concatenate([((strip @ _BRIGHTNESS + 500) // 1000).astype(np.uint8) for strip in strips])


def whiten_clear(pixels: Pixels) -> None:
    """Make the fully transparent pixels of an RGBA array white, in place."""
    pixels[pixels[..., 3] == 0, :3] = 255


def colour_keys(pixels: Pixels) -> Any:
    """Pack each pixel's channels into one integer, by which colours can be sorted and looked up."""
    four_bytes = np.zeros((*pixels.shape[:-1], 4), np.uint8)
    for channel in range(pixels.shape[-1]):
        four_bytes[..., channel] = pixels[..., channel]
    return four_bytes.view("<u4")[..., 0]


def colours_of_keys(keys: np.ndarray) -> Pixels:
    """Unpack n of `colour_keys` into RGB, shape (n, 3)."""
    return keys.view(np.uint8).reshape(-1, 4)[:, :3]


def to_blocks(grey: np.ndarray) -> np.ndarray:
    """Cut a grey picture into blocks, row by row, shape (n, 16). Edge pixels are repeated to fill the last ones."""
    padded = np.pad(grey, [(0, -size % BLOCK_SIDE) for size in grey.shape], "edge")
    by_block = padded.reshape(len(padded) // BLOCK_SIDE, BLOCK_SIDE, -1, BLOCK_SIDE).swapaxes(1, 2)
    return by_block.reshape(-1, BLOCK_SIDE**2)


def tiled(blocks: np.ndarray, height: int, width: int) -> np.ndarray:
    """Put blocks together as a grey picture of this size. It undoes `to_blocks`."""
    across = math.ceil(width / BLOCK_SIDE)
    by_row = blocks.reshape(-1, across, BLOCK_SIDE, BLOCK_SIDE).swapaxes(1, 2)
    return by_row.reshape(-1, BLOCK_SIDE * across)[:height, :width]
