"""Opening a picture's file as a Pillow image, within the limits, before its pixels are unpacked."""

import io
import warnings
from typing import Any

import numpy as np

from .. import limits
from .tones import to_8_bits

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
ORIENTATION_TAG = 274
BITS_TAG = 258
SAMPLE_FORMAT_TAG = 339
TONES_NOTE = "tones"  # the key in an image's `info` of a note on how it was reduced to 8 bits

_USUAL_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "PPM"]
_PHONE_FORMATS = ["AVIF", "HEIF"]

# The bytes of memory that decoding takes.
_BYTES_PER_RGB_PIXEL = 4
_BYTES_PER_OTHER_PIXEL = 16  # which must be converted
_BYTES_PER_DEEP_SAMPLE = 24


def open_image(content: bytes) -> Any:
    """Return a Pillow image.

    Raises:
        UnidentifiedImageError: If the content is none of the formats that we read.
        ValueError: If it is past a limit.
    """
    from PIL import Image, UnidentifiedImageError

    formats = _USUAL_FORMATS
    if content[4:8] == b"ftyp":  # the container of both phone formats
        from pillow_heif import register_heif_opener

        register_heif_opener()
        formats = _USUAL_FORMATS + _PHONE_FORMATS
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Any = Image.open(io.BytesIO(content), formats=formats)
    except UnidentifiedImageError:
        if not content.startswith(TIFF_SIGNATURES):
            raise
        return _open_deep_tiff(content)  # Pillow knows none in colours of floats, or of 32 bits

    check_size(image.width * image.height, _BYTES_PER_RGB_PIXEL if image.mode == "RGB" else _BYTES_PER_OTHER_PIXEL)
    return _open_deep_tiff(content) if _loses_its_tones(image) else image


def check_size(pixels: int, bytes_each: int) -> None:
    """Refuse a picture that has too many pixels, or would take too much memory."""
    limits.check(pixels, limits.PIXELS, "pixels")
    limits.check_memory(pixels * bytes_each)


def _loses_its_tones(image: Any) -> bool:
    """Tell whether Pillow, which keeps the high 8 of 16 bits, makes a colour TIFF of 12 bits nearly black."""
    if image.format != "TIFF" or image.mode != "RGB" or image.tag_v2[BITS_TAG][0] != 16:
        return False
    tifffile_can_unpack = image.info["compression"] in ("raw", "tiff_adobe_deflate")
    return tifffile_can_unpack and np.max(image.getextrema()) < 16


def _open_deep_tiff(content: bytes) -> Any:
    """Read a TIFF of more than 8 bits with tifffile, and make a Pillow image of it."""
    from PIL import Image
    from tifffile import TiffFile

    page: Any = TiffFile(io.BytesIO(content)).pages[0]
    check_size(page.imagewidth * page.imagelength, _BYTES_PER_DEEP_SAMPLE * page.samplesperpixel)
    values = page.asarray()
    has_channels = "S" in page.axes
    values = np.moveaxis(values, page.axes.index("S"), -1) if has_channels else values[..., None]
    if values.ndim != 3 or values.shape[2] not in (1, 3, 4):
        raise ValueError(f"this TIFF has {page.samplesperpixel} channels; save it in grey or RGB")

    tones, note = to_8_bits(values[..., :3])
    rgb = np.broadcast_to(tones, (*tones.shape[:2], 3))
    opaque = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
    opacity = values[..., 3:] / opaque  # empty if there is no such channel
    alpha = np.rint(255 * opacity.clip(0, 1)).astype(np.uint8)

    image = Image.fromarray(np.dstack([rgb, alpha]))
    image.getexif()[ORIENTATION_TAG] = int(page.tags.valueof(ORIENTATION_TAG, 1))
    image.info[TONES_NOTE] = note
    image.info["icc_profile"] = page.iccprofile
    return image
