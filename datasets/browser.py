"""What stands in for Pillow on the static site, where the browser decodes pictures."""

import io
import sys
from typing import Any

import numpy as np

IN_BROWSER = sys.platform == "emscripten"
MAGIC = b"randomswap pixels "  # then the width, the height, 1 if it was scaled down, a new line, and RGBA


def packed(pixels: np.ndarray, scaled: bool) -> bytes:
    """As `frontend/site/pictures.ts` does it."""
    height, width, channels = pixels.shape
    rgba = pixels if channels == 4 else np.dstack([pixels, np.full((height, width), 255, np.uint8)])
    return MAGIC + b"%d %d %d\n" % (width, height, scaled) + rgba.tobytes()


def unpacked(content: bytes) -> tuple[Any, tuple[str, ...]]:
    """The pixels, and notes on them."""
    head, _, body = content.removeprefix(MAGIC).partition(b"\n")
    width, height, scaled = map(int, head.split())
    pixels = np.frombuffer(body, np.uint8).reshape(height, width, 4).copy()
    pixels[pixels[..., 3] == 0, :3] = 255
    notes = (f"It is scaled down to {width}×{height}, to suit a browser.",) * scaled
    return pixels[..., :3] if pixels[..., 3].min() == 255 else pixels, notes


def png(pixels: np.ndarray) -> bytes:
    from png import Writer

    height, width = pixels.shape[:2]
    channels = pixels[0, 0].size
    writer: Any = Writer(width, height, greyscale=channels < 3, alpha=channels % 2 == 0, compression=3)  # pyright: ignore
    writer.write_packed(file := io.BytesIO(), map(bytes, pixels.reshape(height, -1)))
    return file.getvalue()
