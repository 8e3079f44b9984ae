"""Pictures as points, and back."""

import io
import math
import warnings
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats, Ints
from ..core.lazy import cached_property
from . import limits
from .dataset import Dataset

Pixels = NDArray[np.uint8]

WAYS = {"Colours": "colours", "4×4 blocks": "blocks", "Frame difference": "difference"}
WORKING_PIXELS = 1920 * 1080  # larger pictures are scaled down to this many
_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP", "PPM"]
_unpacking = Lock()  # one picture at a time, however many visitors bring one


class Frames(list[Pixels]):
    """One or two, in RGB."""

    scaled = False


def frames(content: bytes) -> Frames | None:
    """The picture, upright and on white, with the second frame of an animation. None if this is no picture."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
        limits.check(image.width * image.height, limits.PIXELS, "pixels")
    except Image.DecompressionBombError:
        return limits.check(math.inf, limits.PIXELS, "pixels")
    except (UnidentifiedImageError, OSError, ValueError) as error:
        if isinstance(error, limits.Exceeded) or content.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8")):
            raise
        return None  # a table may well begin with BMI or P1
    copies = 1 if image.mode == "RGB" else 4  # at four bytes a pixel, before it is scaled down
    limits.check(4 * copies * image.width * image.height / 1e6, limits.MEMORY, "MB of memory when unpacked")
    with _unpacking:
        return _scaled(image)


def _scaled(image: Any) -> Frames:
    from PIL import Image, ImageOps, ImageSequence

    shrink, found = math.sqrt(WORKING_PIXELS / (image.width * image.height)), Frames()
    size = (max(int(image.width * shrink), 1), max(int(image.height * shrink), 1))
    for _, frame in zip(range(1 if image.format in ("MPO", "TIFF") else 2), ImageSequence.Iterator(image)):
        if frame.mode.startswith("I"):  # 16 bits, which Pillow would clip
            frame = Image.fromarray((np.asarray(frame) // 257).astype(np.uint8))
        elif frame.mode != "RGB":
            frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
        if shrink < 1:
            frame.thumbnail(size)
            found.scaled = True
        found.append(np.asarray((ImageOps.exif_transpose(frame) or frame).convert("RGB")))
    return found


def _grey(pixels: Pixels) -> Pixels:
    return ((pixels @ np.array([299, 587, 114]) + 500) // 1000).astype(np.uint8)


def _blocks(grey: np.ndarray) -> np.ndarray:
    """Row by row. The last row and column of pixels are repeated to fill the blocks at the edges."""
    padded = np.pad(grey, [(0, -size % 4) for size in grey.shape], "edge")
    return padded.reshape(len(padded) // 4, 4, -1, 4).swapaxes(1, 2).reshape(-1, 16)


def tiled(blocks: np.ndarray, height: int, width: int) -> np.ndarray:
    across = -(-width // 4)
    return blocks.reshape(-1, across, 4, 4).swapaxes(1, 2).reshape(-1, 4 * across)[:height, :width]


@dataclass(frozen=True, eq=False)
class Image:
    frames: list[Pixels]
    way: str

    def __post_init__(self) -> None:
        if self.way not in WAYS.values():
            raise ValueError(f"quantise must be one of {', '.join(map(repr, WAYS.values()))}, not {self.way!r}")
        if self.way == "difference" and len(self.frames) < 2:
            raise ValueError("a frame difference needs two pictures, or an animation")
        if len({frame.shape for frame in self.frames}) > 1:
            sizes = " and ".join(f"{frame.shape[1]}×{frame.shape[0]}" for frame in self.frames)
            raise ValueError(f"two frames must have one size, not {sizes}")

    @cached_property
    def original(self) -> Pixels:
        """What is to be rebuilt."""
        return self.frames[0] if self.way == "colours" else _grey(self.frames[self.way == "difference"])

    @cached_property
    def _known(self) -> Any:
        """What the rebuilding starts from."""
        return _grey(self.frames[0]).astype(np.int16) if self.way == "difference" else 0

    def dataset(self) -> Dataset:
        colours = self.way == "colours"
        points = self.original.reshape(-1, 3) if colours else _blocks(self.original - self._known)
        columns = ("red", "green", "blue") if colours else tuple(f"pixel {i // 4 + 1},{i % 4 + 1}" for i in range(16))
        k = min(16 if colours else 64, len(np.unique(points[:: 1 + len(points) // 20_000], axis=0)))
        return Dataset(points=points.astype(np.float64), k=k, columns=columns, _origin=self)

    def rebuilt(self, centroids: Floats, labels: Ints) -> Pixels:
        codes = np.rint(centroids).astype(np.int16)
        if self.way == "colours":
            return codes.clip(0, 255).astype(np.uint8).take(labels, axis=0).reshape(self.original.shape)
        return (tiled(codes[labels], *self.original.shape) + self._known).clip(0, 255).astype(np.uint8)

    def psnr(self, rebuilt: Pixels) -> float:
        error = np.mean(np.square(np.subtract(rebuilt, self.original, dtype=np.int32)))
        return 10 * math.log10(255**2 / error) if error else math.inf


def from_files(pictures: list[Frames], way: str | None = None) -> Dataset:
    both = [frame for picture in pictures for frame in picture][:2]
    data = Image(both, way or ("difference" if len(pictures) > 1 else "colours")).dataset()
    scaled = f"The picture is scaled down to {both[0].shape[1]}×{both[0].shape[0]}."
    return replace(data, notes=(scaled,) * pictures[0].scaled)


def photograph(file: str, quantise: str = "colours") -> Dataset:
    """One of scikit-learn's. Its two frames are cut from it two pixels apart, as if the camera had panned."""
    from sklearn.datasets import load_sample_image

    pixels: Any = load_sample_image(file)
    return Image([pixels[:, :-2], pixels[:, 2:]] if quantise == "difference" else [pixels], quantise).dataset()


def sample_blocks() -> Dataset:
    """As many blocks as bridge has, and as many codes."""
    from sklearn.datasets import load_sample_image

    pixels: Any = load_sample_image("china.jpg")
    return replace(Image([pixels[120:376, 60:316]], "blocks").dataset(), k=256)


def png(pixels: Pixels, side: int | None = None) -> bytes:
    """With `side` it is for the screen: quick to make, and no wider or higher."""
    from PIL import Image

    image, file = Image.fromarray(pixels), io.BytesIO()
    if side:
        image = image.reduce(-(-max(image.size) // side))
    image.save(file, "PNG", compress_level=1 if side else 6)
    return file.getvalue()
