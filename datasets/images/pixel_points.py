"""Pictures as points, and back."""

import io
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.engine import Engine, Solution
from ...core.lazy import cached_property
from .. import browser
from ..builtin import sklearn_samples
from ..dataset import Dataset
from .decoding import DecodedImage, Pixels

WAYS = {"Colours": "colours", "4×4 blocks": "blocks", "Frame difference": "difference"}
_STRIP = 2_000_000  # pixels that are worked on at once


def _grey(pixels: Pixels) -> Pixels:
    rows = np.array_split(pixels[..., :3], 1 + pixels.size // _STRIP)
    return np.concatenate([((strip @ np.array([299, 587, 114]) + 500) // 1000).astype(np.uint8) for strip in rows])


def _packed(pixels: Pixels) -> Any:
    """One number for each pixel."""
    wide = np.zeros((*pixels.shape[:-1], 4), np.uint8)
    for channel in range(pixels.shape[-1]):
        wide[..., channel] = pixels[..., channel]
    return wide.view("<u4")[..., 0]


def _nearest(points: np.ndarray, codes: Floats) -> Ints:
    return Solution(Engine(points.astype(np.float64)), codes).labels()


def _blocks(grey: np.ndarray) -> np.ndarray:
    """Row by row. The last row and column of pixels are repeated to fill the blocks at the edges."""
    padded = np.pad(grey, [(0, -size % 4) for size in grey.shape], "edge")
    return padded.reshape(len(padded) // 4, 4, -1, 4).swapaxes(1, 2).reshape(-1, 16)


def tiled(blocks: np.ndarray, height: int, width: int) -> np.ndarray:
    across = -(-width // 4)
    return blocks.reshape(-1, across, 4, 4).swapaxes(1, 2).reshape(-1, 4 * across)[:height, :width]


@dataclass(frozen=True, eq=False)
class ImagePoints:
    frames: list[Pixels]
    way: str
    pictures: tuple[DecodedImage, ...] = ()  # that the frames come from, perhaps scaled down

    def __post_init__(self) -> None:
        if self.way not in WAYS.values():
            raise ValueError(f"quantise must be one of {', '.join(map(repr, WAYS.values()))}, not {self.way!r}")
        if self.way == "difference" and len(self.frames) < 2:
            raise ValueError("a frame difference needs two pictures, or an animation")
        if len({frame.shape[:2] for frame in self.frames}) > 1:
            sizes = " and ".join(f"{frame.shape[1]}×{frame.shape[0]}" for frame in self.frames)
            raise ValueError(f"two frames must have one size, not {sizes}")
        if self.alpha is not None and not self.alpha.any():
            raise ValueError("every pixel is clear, so there is no colour to cluster")

    @cached_property
    def alpha(self) -> Pixels | None:
        """It is kept as it is. Clear pixels are no points, where colours are clustered."""
        frame = self.frames[self.way == "difference"]
        return frame[..., 3] if frame.shape[2] == 4 else None

    @property
    def scaled(self) -> bool:
        return any(picture.scaled for picture in self.pictures)

    def whole(self) -> "ImagePoints":
        """At the size of its files."""
        return ImagePoints([f for one in self.pictures for f in one.whole()][:2], self.way) if self.scaled else self

    @cached_property
    def original(self) -> Pixels:
        """What is to be rebuilt."""
        return self.frames[0][..., :3] if self.way == "colours" else _grey(self.frames[self.way == "difference"])

    @cached_property
    def _known(self) -> Any:
        """What the rebuilding starts from."""
        return _grey(self.frames[0]).astype(np.int16) if self.way == "difference" else 0

    def _visible(self, pixels: Pixels) -> Pixels:
        return pixels.reshape(-1, *pixels.shape[2:]) if self.alpha is None else pixels[self.alpha > 0]

    @cached_property
    def colours(self) -> tuple[Pixels, np.ndarray]:
        """Each colour that is seen, and the number of its pixels."""
        packed, counts = np.unique(_packed(self._visible(self.original)), return_counts=True)
        return packed.view(np.uint8).reshape(-1, 4)[:, :3], counts

    def dataset(self) -> Dataset:
        colours = self.way == "colours"
        points = self._visible(self.original) if colours else _blocks(self.original - self._known)
        columns = ("red", "green", "blue") if colours else tuple(f"pixel {i // 4 + 1},{i % 4 + 1}" for i in range(16))
        k = min(16 if colours else 64, len(np.unique(points[:: 1 + len(points) // 20_000], axis=0)))
        k = min(16, len(self.colours[1])) if colours and k < 16 else k  # a sample misses the rare ones
        return Dataset(points=points.astype(np.float64), k=k, columns=columns, _origin=self)

    def rebuilt(self, centroids: Floats, labels: Ints) -> Pixels:
        codes = np.rint(centroids).astype(np.int16)
        if self.way != "colours":
            return (tiled(codes[labels], *self.original.shape) + self._known).clip(0, 255).astype(np.uint8)
        colours = codes.clip(0, 255).astype(np.uint8).take(labels, axis=0)
        if self.alpha is None:
            return colours.reshape(self.original.shape)
        (pixels := self.original.copy())[self.alpha > 0] = colours
        return pixels

    def coded(self, centroids: Floats) -> Pixels:
        """Rebuilt from the nearest of codes that need not have been found on these pixels."""
        codes = np.rint(centroids)
        if self.way != "colours":
            blocks = _blocks(self.original - self._known)
            parts = np.array_split(blocks, 1 + blocks.size // _STRIP)
            return self.rebuilt(codes, np.concatenate([_nearest(part, codes) for part in parts]))
        colours = self.colours[0]
        labels = np.zeros(2**24, np.min_scalar_type(len(codes) - 1))
        labels[_packed(colours)] = _nearest(colours, codes)
        return self.rebuilt(codes, labels[_packed(self._visible(self.original))])

    def psnr(self, rebuilt: Pixels) -> float:
        a, b = (np.array_split(self._visible(one), 1 + rebuilt.size // _STRIP) for one in (rebuilt, self.original))
        error = sum(int(np.square(np.subtract(*pair, dtype=np.int32)).sum(dtype=np.int64)) for pair in zip(a, b))
        return 10 * math.log10(255**2 * sum(part.size for part in a) / error) if error else math.inf

    def shown(self, pixels: Pixels) -> Pixels:
        """With the picture's own transparency."""
        return pixels if self.alpha is None else np.dstack([pixels, self.alpha])

    def too_few(self, count: int) -> str:
        things = "colour" if self.way == "colours" else "distinct block"
        ending = ", and it comes back unchanged" * (self.way == "colours")
        return f"The picture has only {count:,} {things}{'s' * (count != 1)}, so k is {count:,}{ending}."

    def quantised(self, centroids: Floats, labels: Ints | None) -> tuple[bytes, float]:
        """As a file of its own size, and its PSNR. `labels` are those of its points."""
        whole = self.whole()
        rebuilt = self.rebuilt(centroids, labels) if whole is self and labels is not None else whole.coded(centroids)
        return whole.file(rebuilt, centroids), whole.psnr(rebuilt)

    def file(self, rebuilt: Pixels, centroids: Floats) -> bytes:
        """A PNG, with a palette if its colours and their degrees of transparency make no more than 256."""
        if self.way != "colours" or len(centroids) > 256 or browser.IN_BROWSER:
            return png(self.shown(rebuilt))
        from PIL import Image

        palette = np.unique(_packed(np.rint(centroids).clip(0, 255).astype(np.uint8)))
        (places := np.zeros(2**24, np.uint8))[palette] = np.arange(len(palette))
        indices = places[_packed(rebuilt)]
        options = {}
        if self.alpha is not None:
            pairs = (self.alpha.astype(np.uint16) << 8) + np.where(self.alpha > 0, indices, 0)
            (seen := np.zeros(2**16, bool))[pairs] = True
            if len(used := np.flatnonzero(seen)) > 256:
                return png(self.shown(rebuilt))
            indices = (np.cumsum(seen) - 1).astype(np.uint8)[pairs]
            palette = palette[used % 256]
            options = {"transparency": (used >> 8).astype(np.uint8).tobytes()}
        image = Image.fromarray(indices)
        file = io.BytesIO()
        image.putpalette(palette.view(np.uint8).reshape(-1, 4)[:, :3].tobytes())
        image.save(file, "PNG", **options)
        return file.getvalue()


def from_files(pictures: list[DecodedImage], way: str | None = None) -> Dataset:
    both = [frame for picture in pictures for frame in picture.frames][:2]
    image = ImagePoints(both, way or ("difference" if len(pictures) > 1 else "colours"), tuple(pictures))
    size = f"{both[0].shape[1]}×{both[0].shape[0]}"
    scaled = [f"The points are of a copy at {size}; the quantised picture has the file's own size."] * image.scaled
    return replace(image.dataset(), notes=(*pictures[0].notes, *scaled))


def photograph(file: str, quantise: str = "colours") -> Dataset:
    """One of scikit-learn's. Its two frames are cut from it two pixels apart, as if the camera had panned."""
    pixels = sklearn_samples.arrays(file)["pixels"]
    return ImagePoints([pixels[:, :-2], pixels[:, 2:]] if quantise == "difference" else [pixels], quantise).dataset()


def sample_blocks() -> Dataset:
    """As many blocks as bridge has, and as many codes."""
    pixels = sklearn_samples.arrays("china.jpg")["pixels"]
    return replace(ImagePoints([pixels[120:376, 60:316]], "blocks").dataset(), k=256)


def png(pixels: Pixels, side: int | None = None) -> bytes:
    """With `side` it is for the screen: quick to make, and no wider or higher."""
    if browser.IN_BROWSER:  # whose pictures are small
        return browser.png(pixels)
    from PIL import Image

    image = Image.fromarray(pixels)
    file = io.BytesIO()
    if side:
        image = image.reduce(-(-max(image.size) // side))
    image.save(file, "PNG", compress_level=1 if side else 6)
    return file.getvalue()
