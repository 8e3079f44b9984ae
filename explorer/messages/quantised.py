"""A picture, rebuilt from the kept solution."""

import math

import numpy as np

from ...core.arrays import Floats
from ...datasets.images.pixel_points import ImagePoints, png, tiled
from ..runs.moment import Moment
from ..runs.notation import count
from ..settings.declarations import MAX_K
from .replies import PicturePreview, Rebuilt

SIDE = 700  # pixels on screen, at most
BLOCK_SIDE = 4  # pixels
BRIGHTNESS = [3, 6, 1]  # how much red, green and blue add to it, roughly
NO_CHANGE = 128  # the grey that a difference of 0 is shown as


def original(image: ImagePoints, is_mosaic: bool) -> PicturePreview:
    """Show the picture that is being quantised. A mosaic is one that was laid out from a file of blocks."""
    if is_mosaic:
        name = "Blocks in the order of the file"
    elif image.way == "difference":
        name = "Second frame"
    else:
        name = "Original"
    height, width = image.original.shape[:2]
    return PicturePreview(png(image.shown(image.original), SIDE, image.profile), f"{name}, {width}×{height}")


def rebuilt(image: ImagePoints, moment: Moment) -> Rebuilt:
    """Show the picture with each pixel or block replaced by its centroid, and the centroids themselves."""
    centroids = moment.kept.centroids
    k = len(centroids)
    pixels = image.rebuilt(centroids, moment.labels(moment.kept))
    codes = _dark_to_light(centroids[:MAX_K], image.way)
    if image.way == "colours":
        bits = math.log2(k)
        book_title = f"Palette of {count(k, 'colour')}"
        book = codes[None]
    else:
        bits = math.log2(k) / BLOCK_SIDE**2
        book_title = f"Codebook of {count(k, 'block')}"
        book = tiled(codes, BLOCK_SIDE, BLOCK_SIDE * len(codes))
    if image.way == "difference":
        book_title += "; grey is no change"
    unit = "bit" if bits == 1 else "bits"
    psnr = image.psnr(pixels)
    return Rebuilt(
        picture=PicturePreview(png(image.shown(pixels), SIDE, image.profile), f"Rebuilt, {bits:.3g} {unit} a pixel"),
        psnr="∞" if math.isinf(psnr) else f"{psnr:.2f}",
        book=book_title,
        codes=png(book, profile=image.profile),
    )


def _dark_to_light(centroids: Floats, way: str) -> np.ndarray:
    """Return the centroids as bytes, in the order of their brightness."""
    values = np.rint(centroids)
    if way == "difference":
        values += NO_CHANGE
    codes = values.clip(0, 255).astype(np.uint8)
    brightness = codes @ BRIGHTNESS if way == "colours" else codes.sum(axis=1)
    return codes[np.argsort(brightness, kind="stable")]
