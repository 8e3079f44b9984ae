"""The photographs that come with scikit-learn, as data sets."""

from dataclasses import replace

from ..dataset import Dataset
from ..images.pixel_points import ImagePoints
from . import sklearn_samples

_PAN = 2  # pixels


def photograph(file: str, quantise: str = "colours") -> Dataset:
    """Make points of a photograph. For a difference, two frames are cut from it as if the camera had panned."""
    pixels = sklearn_samples.arrays(file)["pixels"]
    frames = [pixels[:, :-_PAN], pixels[:, _PAN:]] if quantise == "difference" else [pixels]
    return ImagePoints(frames, quantise).dataset()


def sample_blocks() -> Dataset:
    """Make a stand-in for the benchmark set "bridge": the blocks of 256×256 pixels, with k = 256."""
    pixels = sklearn_samples.arrays("china.jpg")["pixels"]
    square = pixels[120:376, 60:316]
    return replace(ImagePoints([square], "blocks").dataset(), k=256)
