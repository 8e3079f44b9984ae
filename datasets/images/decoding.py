"""Files of pictures as pixels: upright, in 8 bits, and with their transparency."""

import io
import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import browser, limits

Pixels = NDArray[np.uint8]  # rows of RGB, or of RGBA if any pixel is not opaque; a clear one is white

WORKING_PIXELS = 1920 * 1080  # a larger picture is worked on at this size
_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "PPM", "AVIF", "HEIF"]
_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_ORIENTATION, _BITS, _SAMPLE_FORMAT = 274, 258, 339  # tags
unpacking = Lock()  # one picture at a time, however many visitors bring one


@dataclass(frozen=True, eq=False)
class DecodedImage:
    content: bytes
    frames: list[Pixels]  # at working size: one, or the first two of an animation
    scaled: bool
    notes: tuple[str, ...]

    def whole(self) -> list[Pixels]:
        """The frames at their own size."""
        if not self.scaled:
            return self.frames
        image = _image(self.content)
        _check(image.width * image.height, 24)  # with all that quantising it takes
        with unpacking:
            return [pixels_of(frame) for frame, _ in _frames(self.content)]


def opened(content: bytes) -> DecodedImage | None:
    """None if this is no picture."""
    if content.startswith(browser.MAGIC):
        pixels, notes = browser.unpacked(content)
        return DecodedImage(content, [pixels], False, notes)
    if browser.IN_BROWSER:
        return None
    from PIL import Image, UnidentifiedImageError

    try:
        image = _image(content)
    except Image.DecompressionBombError:
        return limits.check(math.inf, limits.PIXELS, "pixels")
    except (UnidentifiedImageError, OSError, ValueError) as error:
        if isinstance(error, limits.Exceeded) or content.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", *_TIFF)):
            raise
        return None  # a table may well begin with BMI or P1
    is_large = image.width * image.height > WORKING_PIXELS
    frames = []
    notes = ()
    with unpacking:
        for frame, note in _frames(content):
            if is_large:
                _scale_down(frame, image)
            frames.append(pixels_of(frame))
            notes = (note,) if note else ()
    return DecodedImage(content, frames, is_large, notes)


def working_size(width: int, height: int) -> tuple[int, int]:
    """Return the width and the height to which a large picture is scaled down."""
    shrink = math.sqrt(WORKING_PIXELS / (width * height))
    return max(int(width * shrink), 1), max(int(height * shrink), 1)


def _scale_down(frame: Any, original: Any) -> None:
    from PIL import Image

    size = working_size(*original.size)
    most_colours = 64 if original.mode == "L" else limits.CLUSTERS
    is_drawing = original.format not in ("JPEG", "MPO") and frame.getcolors(most_colours)
    if is_drawing:  # blending would make colours that it does not have
        frame.thumbnail(size, Image.Resampling.NEAREST, None)
    else:
        frame.thumbnail(size, Image.Resampling.BICUBIC, 2)


def _image(content: bytes) -> Any:
    from PIL import Image, UnidentifiedImageError

    if content[4:8] == b"ftyp":
        from pillow_heif import register_heif_opener

        register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Any = Image.open(io.BytesIO(content), formats=_FORMATS[: None if content[4:8] == b"ftyp" else -2])
    except UnidentifiedImageError:
        if not content.startswith(_TIFF):
            raise
        return _deep_colours(content)
    _check(image.width * image.height, 4 if image.mode == "RGB" else 16)
    if image.format == "TIFF" and image.mode == "RGB" and image.tag_v2[_BITS][0] == 16:  # of which Pillow keeps 8
        plain = image.info["compression"] in ("raw", "tiff_adobe_deflate")
        return _deep_colours(content) if plain and np.max(image.getextrema()) < 16 else image
    return image


def _check(pixels: int, bytes_each: int) -> None:
    limits.check(pixels, limits.PIXELS, "pixels")
    limits.check(pixels * bytes_each / 1e6, limits.MEMORY, "MB of memory when unpacked")


def _deep_colours(content: bytes) -> Any:
    """A TIFF in colours of more than 8 bits."""
    from PIL import Image
    from tifffile import TiffFile

    page: Any = TiffFile(io.BytesIO(content)).pages[0]
    _check(page.imagewidth * page.imagelength, 24 * page.samplesperpixel)
    values = np.moveaxis(page.asarray(), page.axes.index("S"), -1) if "S" in page.axes else page.asarray()[..., None]
    if values.ndim != 3 or values.shape[2] not in (1, 3, 4):
        raise ValueError(f"this TIFF has {page.samplesperpixel} channels; save it in grey or RGB")
    tones, note = _tones(values[..., :3])
    alpha = values[..., 3:] / (1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max)
    tones = np.dstack([np.broadcast_to(tones, (*tones.shape[:2], 3)), np.rint(255 * alpha.clip(0, 1)).astype(np.uint8)])
    image = Image.fromarray(tones)
    image.getexif()[_ORIENTATION] = int(page.tags.valueof(_ORIENTATION, 1))
    image.info["tones"] = note
    return image


def _tones(values: np.ndarray, bits: int = 16) -> tuple[Pixels, str]:
    """In 8 bits; and a note, where the file does not say what black and white are."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
    if values.dtype.kind == "u" and values.itemsize == 2 or (bits == 16 and low >= 0 and values.dtype.kind == "i"):
        if high >= 2**12:
            return (values // 257).astype(np.uint8), ""
        low = 0
        high = 2 ** next(depth for depth in (8, 10, 12) if high < 2**depth and (bits != 12 or depth == 12)) - 1
    elif low >= 0 and (high - low > 0.25 or high == low) and high <= 1 and values.dtype.kind == "f":
        low, high = 0, 1
    elif low >= 0 and high <= 255 and (high - low > 64 or high == low):
        low, high = 0, 255
    tones = np.nan_to_num((values.astype(np.float64) - low) * (255 / (high - low or 1))).clip(0, 255)
    return np.rint(tones).astype(np.uint8), f"{low:g} is read as black, and {high:g} as white."


def first_frames(content: bytes) -> Iterator[Any]:
    """Yield a picture, or the first two frames of an animation, as Pillow has them."""
    from PIL import ImageSequence

    image = _image(content)
    if getattr(image, "is_animated", False) and image.format not in ("MPO", "TIFF", "HEIF"):
        for frame in islice(ImageSequence.Iterator(image), 2):
            yield frame.copy()  # Pillow draws the next one over it
    else:
        yield next(ImageSequence.Iterator(image))


def _frames(content: bytes) -> Iterator[tuple[Any, str]]:
    """Yield each frame in RGB or RGBA, not yet turned upright, and with a note on its tones."""
    from PIL import Image

    for original in first_frames(content):
        frame = original
        note = frame.info.get("tones", "")
        if frame.mode[0] in "IF":
            values = np.asarray(frame)
            tags = getattr(frame, "tag_v2", {})
            unsigned = frame.mode == "I" and tags.get(_BITS) == (32,) and tags.get(_SAMPLE_FORMAT, (1,)) == (1,)
            tones, note = _tones(values.view(np.uint32) if unsigned else values, tags.get(_BITS, (16,))[0])
            clear = np.isnan(values) | (values == frame.info.get("transparency"))
            frame = Image.fromarray(np.dstack([tones, np.where(clear, 0, 255).astype(np.uint8)]))
        if frame.mode != "RGB" or frame.has_transparency_data:
            frame = frame.convert("RGBA" if frame.has_transparency_data else "RGB")
            frame.getexif()[_ORIENTATION] = original.getexif().get(_ORIENTATION, 1)
        yield frame, note


def pixels_of(frame: Any) -> Pixels:
    from PIL import ImageOps

    ImageOps.exif_transpose(frame, in_place=True)
    if frame.mode == "RGB" or frame.getextrema()[3][0] == 255:
        return np.asarray(frame if frame.mode == "RGB" else frame.convert("RGB"))
    pixels = np.array(frame)
    pixels[pixels[..., 3] == 0, :3] = 255
    return pixels
