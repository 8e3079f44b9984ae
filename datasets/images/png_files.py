"""Writing pixels as PNG files."""

import io
import math
from typing import Any

import numpy as np

from ..browser import IN_BROWSER
from .pixels import ALL_COLOURS, Pixels, colour_keys, colours_of_keys

PALETTE_SIZE = 256


def png(pixels: Pixels, side: int | None = None, profile: bytes | None = None) -> bytes:
    """Write grey or colour pixels, with or without transparency, as a PNG.

    Args:
        pixels: Shape (height, width) or (height, width, channels).
        side: For a picture on screen, the most pixels that it needs across and down. It is then also quick to make.
        profile: The ICC profile of its colours, if they have one.
    """
    if IN_BROWSER:  # whose pictures are small already
        return _png_without_pillow(pixels)
    from PIL import Image

    image = Image.fromarray(pixels)
    if side:
        image = image.reduce(math.ceil(max(image.size) / side))
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1 if side else 6, icc_profile=profile)
    return file.getvalue()


def _png_without_pillow(pixels: Pixels) -> bytes:
    from png import Writer

    height, width = pixels.shape[:2]
    channels = pixels[0, 0].size
    writer: Any = Writer(width, height, greyscale=channels < 3, alpha=channels % 2 == 0, compression=3)  # pyright: ignore
    file = io.BytesIO()
    writer.write_packed(file, map(bytes, pixels.reshape(height, -1)))
    return file.getvalue()


def palette_png(pixels: Pixels, colours: Pixels, alpha: Pixels | None, profile: bytes | None) -> bytes | None:
    """Write a PNG with a palette, which is far smaller.

    Args:
        pixels: Shape (height, width, 3). Each one that can be seen has one of the `colours`.
        colours: Shape (k, 3).
        alpha: Each pixel's opacity, shape (height, width), or None if all are opaque.
        profile: The ICC profile of the colours, if they have one.

    Returns:
        The file, or None if no palette can be had. Each degree of transparency of a colour takes an entry.
    """
    if len(colours) > PALETTE_SIZE or IN_BROWSER:
        return None
    from PIL import Image

    palette = np.unique(colour_keys(colours))
    entry_of_colour = np.zeros(ALL_COLOURS, np.uint8)
    entry_of_colour[palette] = np.arange(len(palette))
    entries = entry_of_colour[colour_keys(pixels)]

    options = {}
    if alpha is not None:
        # A pair is an opacity in its high byte, and a colour in its low one. All clear pixels share one pair.
        pairs = (alpha.astype(np.uint16) << 8) + np.where(alpha > 0, entries, 0)
        is_used = np.zeros(2**16, bool)
        is_used[pairs] = True
        used_pairs = np.flatnonzero(is_used)
        if len(used_pairs) > PALETTE_SIZE:
            return None
        entry_of_pair = (np.cumsum(is_used) - 1).astype(np.uint8)
        entries = entry_of_pair[pairs]
        palette = palette[used_pairs & 0xFF]
        options["transparency"] = (used_pairs >> 8).astype(np.uint8).tobytes()

    image = Image.fromarray(entries)
    image.putpalette(colours_of_keys(palette).tobytes())
    file = io.BytesIO()
    image.save(file, "PNG", icc_profile=profile, **options)
    return file.getvalue()
