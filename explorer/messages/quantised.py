"""A picture, rebuilt from the kept solution."""

import math

import numpy as np

from ...datasets.images.pixel_points import ImagePoints, png, tiled
from ..runs.moment import Moment
from ..runs.notation import count
from ..settings.declarations import MAX_K
from .replies import PicturePreview, Rebuilt

SIDE = 700  # pixels on screen, at most


def original(image: ImagePoints, is_mosaic: bool) -> PicturePreview:
    height, width = image.original.shape[:2]
    name = (
        "Blocks in the order of the file" if is_mosaic else "Second frame" if image.way == "difference" else "Original"
    )
    return PicturePreview(png(image.shown(image.original), SIDE), f"{name}, {width}×{height}")


def rebuilt(image: ImagePoints, moment: Moment) -> Rebuilt:
    centroids = moment.kept.centroids
    colours = image.way == "colours"
    pixels = image.rebuilt(centroids, moment.labels(moment.kept))
    k = len(centroids)
    psnr = image.psnr(pixels)
    bits = math.log2(k) / (1 if colours else 16)
    codes = (np.rint(centroids[:MAX_K]) + 128 * (image.way == "difference")).clip(0, 255).astype(np.uint8)
    codes = codes[np.argsort(codes @ [3, 6, 1] if colours else codes.sum(axis=1), kind="stable")]
    book = f"Codebook of {count(k, 'block')}" + "; grey is no change" * (image.way == "difference")
    return Rebuilt(
        PicturePreview(png(image.shown(pixels), SIDE), f"Rebuilt, {bits:.3g} bit{'s' * (bits != 1)} a pixel"),
        "∞" if math.isinf(psnr) else f"{psnr:.2f}",
        f"Palette of {count(k, 'colour')}" if colours else book,
        png(codes[None] if colours else tiled(codes, 4, 4 * len(codes))),
    )
