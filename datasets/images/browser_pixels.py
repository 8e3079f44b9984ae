"""Pictures on the static site. Its Python has no Pillow, so the browser decodes a picture and hands over the pixels."""

import numpy as np

from .pixels import Pixels, whiten_clear

MAGIC = b"randomswap pixels "  # then the width, the height, 1 if it was scaled down, a new line, and RGBA


def packed(pixels: Pixels, scaled: bool) -> bytes:
    """Write pixels as `frontend/site/pictures.ts` does."""
    height, width, channels = pixels.shape
    rgba = pixels if channels == 4 else np.dstack([pixels, np.full((height, width), 255, np.uint8)])
    return MAGIC + b"%d %d %d\n" % (width, height, scaled) + rgba.tobytes()


def unpacked(content: bytes) -> tuple[Pixels, tuple[str, ...]]:
    """Return the pixels that were handed over, and notes on them."""
    head, _, body = content.removeprefix(MAGIC).partition(b"\n")
    width, height, scaled = map(int, head.split())
    pixels = np.frombuffer(body, np.uint8).reshape(height, width, 4).copy()
    whiten_clear(pixels)
    if pixels[..., 3].min() == 255:
        pixels = pixels[..., :3]
    notes = (f"It is scaled down to {width}×{height}, to suit a browser.",) if scaled else ()
    return pixels, notes
