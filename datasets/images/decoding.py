"""Files of pictures as pixels: upright, in 8 bits, and with their transparency."""

import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from threading import Lock
from typing import Any

import numpy as np

from .. import limits
from ..browser import IN_BROWSER
from . import browser_pixels
from .pillow_images import (
    BITS_TAG,
    ORIENTATION_TAG,
    SAMPLE_FORMAT_TAG,
    TIFF_SIGNATURES,
    TONES_NOTE,
    check_size,
    open_image,
)
from .pixels import Pixels, whiten_clear
from .tones import to_8_bits

WORKING_PIXELS = 1920 * 1080  # a larger picture is worked on at this size
unpacking = Lock()  # one picture at a time, however many visitors bring one

_SURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", *TIFF_SIGNATURES)  # with which no table begins
_BYTES_TO_QUANTISE_A_PIXEL = 24
_MOST_GREYS_IN_A_DRAWING = 64  # a grey photograph has no more than 256
_NO_ANIMATIONS = ("MPO", "TIFF", "HEIF")  # their further frames are previews, pages or depth maps


@dataclass(frozen=True, eq=False)
class DecodedImage:
    """A picture at working size, with the file that it came from."""

    content: bytes
    frames: list[Pixels]  # one, or the first two of an animation
    scaled: bool  # whether they are smaller than in the file
    notes: tuple[str, ...]
    profile: bytes | None = None  # the ICC profile that says which colours the pixels stand for

    def full_size_frames(self) -> list[Pixels]:
        """Return the frames at the file's own size, which may mean decoding it again."""
        if not self.scaled:
            return self.frames
        image = open_image(self.content)
        check_size(image.width * image.height, _BYTES_TO_QUANTISE_A_PIXEL)
        with unpacking:
            return [pixels_of(frame) for frame, _ in _colour_frames(self.content)]


def decode(content: bytes) -> DecodedImage | None:
    """Decode a picture, and scale it down if it is large. The result is None if the content is no picture.

    Raises:
        ValueError: If it is past a limit. A damaged file raises whatever Pillow does.
    """
    if content.startswith(browser_pixels.MAGIC):
        pixels, notes = browser_pixels.unpacked(content)
        return DecodedImage(content, [pixels], False, notes)
    if IN_BROWSER:
        return None
    image = _open_if_picture(content)
    if image is None:
        return None

    is_large = image.width * image.height > WORKING_PIXELS
    frames = []
    notes = ()
    with unpacking:
        for frame, note in _colour_frames(content):
            if is_large:
                _scale_down(frame, image)
            frames.append(pixels_of(frame))
            notes = (note,) if note else ()
    return DecodedImage(content, frames, is_large, notes, _rgb_profile(image))


def _rgb_profile(image: Any) -> bytes | None:
    profile = image.info.get("icc_profile")
    return profile if _colour_space(profile) == b"RGB " else None


def _colour_space(profile: Any) -> bytes:
    return profile[16:20] if isinstance(profile, bytes) else b""


def _inks_as_srgb(frame: Any) -> Any:
    """Convert a picture for print by its profile, since a PNG can hold neither its inks nor that profile."""
    from PIL import ImageCms

    profile = io.BytesIO(frame.info["icc_profile"])
    try:
        return ImageCms.profileToProfile(frame, profile, ImageCms.createProfile("sRGB"), outputMode="RGB")
    except ImageCms.PyCMSError:  # a viewer ignores a damaged profile too
        return frame


def _open_if_picture(content: bytes) -> Any:
    from PIL import Image, UnidentifiedImageError

    try:
        return open_image(content)
    except Image.DecompressionBombError:
        raise limits.exceeded(limits.PIXELS, "pixels") from None
    except (UnidentifiedImageError, OSError, ValueError) as error:
        if isinstance(error, limits.Exceeded) or content.startswith(_SURE_SIGNATURES):
            raise
        return None  # a table may well begin with BMI or P1, as BMP and PPM do


def working_size(width: int, height: int) -> tuple[int, int]:
    """Return the width and the height to which a large picture is scaled down."""
    shrink = math.sqrt(WORKING_PIXELS / (width * height))
    return max(int(width * shrink), 1), max(int(height * shrink), 1)


def _scale_down(frame: Any, original: Any) -> None:
    from PIL import Image

    size = working_size(*original.size)
    most_colours = _MOST_GREYS_IN_A_DRAWING if original.mode == "L" else limits.CLUSTERS
    is_drawing = original.format not in ("JPEG", "MPO") and frame.getcolors(most_colours)
    if is_drawing:  # blending would make colours that it does not have
        frame.thumbnail(size, Image.Resampling.NEAREST, reducing_gap=None)
    else:
        frame.thumbnail(size, Image.Resampling.BICUBIC, reducing_gap=2)


def first_frames(content: bytes) -> Iterator[Any]:
    """Yield a picture, or the first two frames of an animation, as Pillow has them."""
    from PIL import ImageSequence

    image = open_image(content)
    if getattr(image, "is_animated", False) and image.format not in _NO_ANIMATIONS:
        for frame in islice(ImageSequence.Iterator(image), 2):
            yield frame.copy()  # Pillow draws the next one over it
    else:
        yield next(ImageSequence.Iterator(image))


def _colour_frames(content: bytes) -> Iterator[tuple[Any, str]]:
    """Yield each frame in RGB or RGBA, not yet turned upright, and with a note on its tones."""
    for original in first_frames(content):
        frame = original
        note = frame.info.get(TONES_NOTE, "")
        if frame.mode.startswith(("I", "F")):  # grey in integers of 16 or 32 bits, or in floats
            frame, note = _reduce_deep_grey(frame)
        if frame.mode == "CMYK" and _colour_space(frame.info.get("icc_profile")) == b"CMYK":
            frame = _inks_as_srgb(frame)
        if frame.mode != "RGB" or frame.has_transparency_data:
            frame = frame.convert("RGBA" if frame.has_transparency_data else "RGB")
        if frame is not original:
            frame.getexif()[ORIENTATION_TAG] = original.getexif().get(ORIENTATION_TAG, 1)
        yield frame, note


def _reduce_deep_grey(frame: Any) -> tuple[Any, str]:
    """Return a frame in 8 bits of grey with transparency, and a note on its tones. A NaN is a clear pixel."""
    from PIL import Image

    values = np.asarray(frame)
    tags = getattr(frame, "tag_v2", {})  # which only a TIFF has
    bits = tags.get(BITS_TAG, (16,))
    is_unsigned = tags.get(SAMPLE_FORMAT_TAG, (1,)) == (1,)
    is_taken_for_signed = frame.mode == "I" and bits == (32,) and is_unsigned
    tones, note = to_8_bits(values.view(np.uint32) if is_taken_for_signed else values, bits[0])

    is_clear = np.isnan(values) | (values == frame.info.get("transparency"))
    alpha = np.where(is_clear, 0, 255).astype(np.uint8)
    return Image.fromarray(np.dstack([tones, alpha])), note


def pixels_of(frame: Any) -> Pixels:
    """Turn a Pillow frame in RGB or RGBA upright, and return its pixels. They have alpha only if they need it."""
    from PIL import ImageOps

    ImageOps.exif_transpose(frame, in_place=True)
    if frame.mode == "RGB":
        return np.asarray(frame)
    least_opacity, _ = frame.getextrema()[3]
    if least_opacity == 255:
        return np.asarray(frame.convert("RGB"))
    pixels = np.array(frame)
    whiten_clear(pixels)
    return pixels
