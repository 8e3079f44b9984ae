"""Pictures as points, and clustered points as a picture again."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.engine import Engine, Solution
from ...core.lazy import cached_property
from ..dataset import Dataset
from .decoding import DecodedImage
from .pixels import (
    ALL_COLOURS,
    BLOCK_SIDE,
    Pixels,
    colour_keys,
    colours_of_keys,
    strip_count,
    tiled,
    to_blocks,
    to_grey,
)
from .png_files import palette_png, png

WAYS = {"Colours": "colours", "4×4 blocks": "blocks", "Frame difference": "difference"}

_COLOUR_COLUMNS = ("red", "green", "blue")
_BLOCK_COLUMNS = tuple(f"pixel {row + 1},{column + 1}" for row, column in np.ndindex(BLOCK_SIDE, BLOCK_SIDE))
_K_FOR_COLOURS = 16
_K_FOR_BLOCKS = 64
_SAMPLE_POINTS = 20_000


@dataclass(frozen=True, eq=False)
class ImagePoints:
    """A picture, and the way in which it makes points.

    A point is a pixel's colour, a block of grey pixels, or such a block of the second frame less the first.

    Raises:
        ValueError: If the frames do not suit the way, or no pixel can be seen.
    """

    frames: list[Pixels]
    way: str  # one of the values of `WAYS`
    pictures: tuple[DecodedImage, ...] = ()  # that the frames come from, perhaps scaled down
    rgb_profile: bytes | None = None  # the ICC profile of the first frame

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

    @property
    def _target_frame(self) -> Pixels:
        return self.frames[1] if self.way == "difference" else self.frames[0]

    @cached_property
    def original(self) -> Pixels:
        """The picture that is to be rebuilt: in RGB for colours, and otherwise grey."""
        return self._target_frame[..., :3] if self.way == "colours" else to_grey(self._target_frame)

    @cached_property
    def alpha(self) -> Pixels | None:
        """Each pixel's opacity, which is kept as it is. Clear pixels are no points, where colours are clustered."""
        frame = self._target_frame
        return frame[..., 3] if frame.shape[2] == 4 else None

    @cached_property
    def colours(self) -> tuple[Pixels, np.ndarray]:
        """Each colour that can be seen, shape (m, 3), and the number of its pixels."""
        keys, counts = np.unique(colour_keys(self._visible(self.original)), return_counts=True)
        return colours_of_keys(keys), counts

    @property
    def profile(self) -> bytes | None:
        """The ICC profile of the original and of a rebuilt picture. Grey ones have none."""
        return self.rgb_profile if self.way == "colours" else None

    @property
    def scaled(self) -> bool:
        """Whether the frames are smaller than in their files."""
        return any(picture.scaled for picture in self.pictures)

    def whole(self) -> "ImagePoints":
        """Return the same picture at the size of its files."""
        if not self.scaled:
            return self
        frames = [frame for picture in self.pictures for frame in picture.full_size_frames()]
        return ImagePoints(frames[:2], self.way, rgb_profile=self.rgb_profile)

    @cached_property
    def _baseline(self) -> Any:
        """What blocks are added to: the first frame for a difference, and otherwise 0."""
        return to_grey(self.frames[0]).astype(np.int16) if self.way == "difference" else 0

    def _visible(self, pixels: Pixels) -> Pixels:
        """List the pixels that are not clear."""
        if self.alpha is None:
            return pixels.reshape(-1, *pixels.shape[2:])
        return pixels[self.alpha > 0]

    def _blocks(self) -> np.ndarray:
        return to_blocks(self.original - self._baseline)

    def dataset(self) -> Dataset:
        """Make the points, with a k that suits the way and is no more than there are distinct points."""
        if self.way == "colours":
            points = self._visible(self.original)
            columns = _COLOUR_COLUMNS
            k = _K_FOR_COLOURS
            if _distinct_in_sample(points) < k:  # a sample misses the rare colours, so count them all
                k = min(k, len(self.colours[0]))
        else:
            points = self._blocks()
            columns = _BLOCK_COLUMNS
            k = min(_K_FOR_BLOCKS, _distinct_in_sample(points))
        return Dataset(points=points.astype(np.float64), k=k, columns=columns, _origin=self)

    def rebuilt(self, centroids: Floats, labels: Ints) -> Pixels:
        """Return the picture with each point replaced by its centroid. It has the shape of `original`."""
        codes = np.rint(centroids).astype(np.int16)
        if self.way != "colours":
            grey = tiled(codes[labels], *self.original.shape) + self._baseline
            return grey.clip(0, 255).astype(np.uint8)
        colours = codes.clip(0, 255).astype(np.uint8).take(labels, axis=0)
        if self.alpha is None:
            return colours.reshape(self.original.shape)
        pixels = self.original.copy()
        pixels[self.alpha > 0] = colours
        return pixels

    def rebuilt_from_nearest(self, centroids: Floats) -> Pixels:
        """Rebuild the picture from centroids that need not have been found on its own points."""
        codes = np.rint(centroids)
        if self.way != "colours":
            blocks = self._blocks()
            strips = np.array_split(blocks, strip_count(blocks.size))
            return self.rebuilt(codes, np.concatenate([_nearest(strip, codes) for strip in strips]))
        colours, _ = self.colours  # far fewer than the pixels
        label_of_colour = np.zeros(ALL_COLOURS, np.min_scalar_type(len(codes) - 1))
        label_of_colour[colour_keys(colours)] = _nearest(colours, codes)
        return self.rebuilt(codes, label_of_colour[colour_keys(self._visible(self.original))])

    def psnr(self, rebuilt: Pixels) -> float:
        """Return the peak signal-to-noise ratio of a rebuilt picture in dB, over the pixels that can be seen."""
        count = strip_count(rebuilt.size)
        rebuilt_strips = np.array_split(self._visible(rebuilt), count)
        original_strips = np.array_split(self._visible(self.original), count)
        squared_error = sum(map(_squared_error, rebuilt_strips, original_strips))
        if not squared_error:
            return math.inf
        values = sum(strip.size for strip in rebuilt_strips)
        return 10 * math.log10(255**2 * values / squared_error)

    def shown(self, pixels: Pixels) -> Pixels:
        """Add the picture's own transparency to the original or a rebuilt one."""
        return pixels if self.alpha is None else np.dstack([pixels, self.alpha])

    def too_few(self, count: int) -> str:
        """Tell the user that k is lowered, since there are only `count` distinct points."""
        plural = "" if count == 1 else "s"
        if self.way == "colours":
            return f"The picture has only {count:,} colour{plural}, so k is {count:,}, and it comes back unchanged."
        return f"The picture has only {count:,} distinct block{plural}, so k is {count:,}."

    def quantised(self, centroids: Floats, labels: Ints | None) -> tuple[bytes, float]:
        """Return the quantised picture as a PNG of its file's own size, and its PSNR.

        Args:
            centroids: Shape (k, 3) for colours, and otherwise (k, 16).
            labels: The cluster of each point of `dataset`, or None to give each its nearest centroid.
        """
        whole = self.whole()
        if whole is self and labels is not None:
            rebuilt = self.rebuilt(centroids, labels)
        else:
            rebuilt = whole.rebuilt_from_nearest(centroids)
        return whole.file(rebuilt, centroids), whole.psnr(rebuilt)

    def file(self, rebuilt: Pixels, centroids: Floats) -> bytes:
        """Write a rebuilt picture as a PNG, with a palette if its colours fit in one."""
        if self.way == "colours":
            colours = np.rint(centroids).clip(0, 255).astype(np.uint8)
            if file := palette_png(rebuilt, colours, self.alpha, self.profile):
                return file
        return png(self.shown(rebuilt), profile=self.profile)


def from_files(pictures: list[DecodedImage], way: str | None = None) -> Dataset:
    """Make points of a picture or a pair. By default they are the colours of one, or the difference of two."""
    frames = [frame for picture in pictures for frame in picture.frames][:2]
    default_way = "difference" if len(pictures) > 1 else "colours"
    image = ImagePoints(frames, way or default_way, tuple(pictures), pictures[0].profile)
    notes = list(pictures[0].notes)
    if image.scaled:
        height, width = frames[0].shape[:2]
        notes.append(f"The points are of a copy at {width}×{height}; the quantised picture has the file's own size.")
    return replace(image.dataset(), notes=tuple(notes))


def _distinct_in_sample(points: np.ndarray) -> int:
    step = 1 + len(points) // _SAMPLE_POINTS
    return len(np.unique(points[::step], axis=0))


def _nearest(points: np.ndarray, codes: Floats) -> Ints:
    return Solution(Engine(points.astype(np.float64)), codes).labels()


def _squared_error(first: Pixels, second: Pixels) -> int:
    return int(np.square(np.subtract(first, second, dtype=np.int32)).sum(dtype=np.int64))
