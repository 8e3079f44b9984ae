"""A picture, rebuilt from the kept solution."""

import math
from typing import Any

import numpy as np

from ...datasets.images import Image, png, tiled
from ..notation import count
from ..recording import Moment
from ..store import MAX_K

SIDE = 700  # pixels on screen, at most


def original(image: Image, is_mosaic: bool) -> dict[str, Any]:
    height, width = image.original.shape[:2]
    name = (
        "Blocks in the order of the file" if is_mosaic else "Second frame" if image.way == "difference" else "Original"
    )
    return {"png": png(image.original, SIDE), "title": f"{name}, {width}×{height}"}


def rebuilt(image: Image, moment: Moment) -> dict[str, Any]:
    centroids, colours = moment.kept.centroids, image.way == "colours"
    pixels, k = image.rebuilt(centroids, moment.labels(moment.kept)), len(centroids)
    psnr, bits = image.psnr(pixels), math.log2(k) / (1 if colours else 16)
    codes = (np.rint(centroids[:MAX_K]) + 128 * (image.way == "difference")).clip(0, 255).astype(np.uint8)
    codes = codes[np.argsort(codes @ [3, 6, 1] if colours else codes.sum(axis=1), kind="stable")]
    return {
        "png": png(pixels, SIDE),
        "title": f"Rebuilt, {bits:.3g} bit{'s' * (bits != 1)} a pixel",
        "psnr": "∞" if math.isinf(psnr) else f"{psnr:.2f}",
        "book": f"Palette of {count(k, 'colour')}"
        if colours
        else f"Codebook of {count(k, 'block')}" + "; grey is no change" * (image.way == "difference"),
        "codes": png(codes[None] if colours else tiled(codes, 4, 4 * len(codes))),
    }
