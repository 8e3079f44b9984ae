"""The benchmark sets of the Random Swap literature. Their licences allow no copies here, so they are downloaded."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..browser import IN_BROWSER
from ..dataset import Dataset, labelled
from ..images.pixel_points import ImagePoints
from ..images.pixels import tiled

Progress = Callable[[str, float], None]  # called with a file's name, and the share of it that has come

RETRIES = 2  # pooch waits one second before the first, and two before the second
SUITE = "https://github.com/gagolews/clustering-data-v1/raw/v1.1.0/sipu/"
_TEXTS = "https://github.com/asdaa/Clustering-algorithms/raw/d25ccb66e164fda849c73431724414bd7005ab53/datasets/"
_EUROPE = "https://github.com/jdrzaic/clustering/raw/99770a7ba5f02547fb6b76afe241c60562825278/data/"
_TIMEOUTS = (2, 20)  # seconds, to connect and to wait for more data


def _read_checksums() -> dict[str, str]:
    lines = Path(__file__).with_name("checksums.txt").read_text("ascii").splitlines()
    return {file: checksum for checksum, file in map(str.split, lines)}


CHECKSUMS = _read_checksums()  # the SHA-256 sum of each file


class DownloadError(OSError):
    """A benchmark file is not on this machine and could not be fetched."""


def suite(name: str, progress: Progress | None) -> Dataset:
    """Load a set of Gagolewski's benchmark suite, with its original labels."""
    points = np.loadtxt(fetch(SUITE, f"{name}.data.gz", progress))
    labels_from_one = np.loadtxt(fetch(SUITE, f"{name}.labels0.gz", progress), np.int32)
    return labelled(points, labels_from_one - 1)


def dim032(progress: Progress | None) -> Dataset:
    """Load the set of 32 dimensions, whose truth is centroids and not labels."""
    points = np.loadtxt(fetch(_TEXTS, "dim032.txt", progress))
    centroids = np.loadtxt(fetch(_TEXTS, "dim032-gt.txt", progress))
    return Dataset(points=points, centroids=centroids, k=len(centroids))


def bridge(progress: Progress | None) -> Dataset:
    """Load the blocks of a photograph. The file has them sorted by their pixels, so they make only a mosaic."""
    blocks = np.loadtxt(fetch(_TEXTS, "bridge.txt", progress), np.uint8)
    grey = tiled(blocks, 256, 256)
    return replace(ImagePoints([np.dstack([grey] * 3)], "blocks").dataset(), k=256)


def europe(progress: Progress | None) -> Dataset:
    """Load the coordinates of places in Europe, which have no true clusters."""
    return Dataset(points=np.loadtxt(fetch(_EUROPE, "europe.txt", progress)), k=256)


def fetch(address: str, file: str, progress: Progress | None) -> Path:
    """Find a benchmark file in RANDOMSWAP_DATA or the user's cache, or download it to the first that is writable.

    Args:
        address: The URL of the folder that has it, with a slash at the end.
        file: Its name, which is a key of `CHECKSUMS`.
        progress: Gets the progress of a download. With None, a progress bar is shown.

    Raises:
        DownloadError: If it is not here and cannot be fetched whole.
    """
    if IN_BROWSER:
        path = Path(os.environ["RANDOMSWAP_DATA"]) / file
        if not path.is_file():
            raise DownloadError(f"{file} is not part of this site. Its owner can add it with --data.")
        return path
    import pooch

    chosen = os.environ.get("RANDOMSWAP_DATA")
    folders = [Path(folder).expanduser() for folder in (chosen, pooch.os_cache("randomswap")) if folder]
    for folder in folders:
        path = folder / file
        if path.is_file() and pooch.file_hash(str(path)) == CHECKSUMS[file]:
            return path
    first_is_read_only = folders[0].exists() and not os.access(folders[0], os.W_OK)
    return _download(address, file, folders[-1] if first_is_read_only else folders[0], progress)


def _download(address: str, file: str, folder: Path, progress: Progress | None) -> Path:
    import pooch

    bar: Any = True if progress is None else _ProgressAdapter(file, progress)
    downloader: Any = pooch.HTTPDownloader(progressbar=bar, timeout=_TIMEOUTS, chunk_size=32768)
    site = pooch.create(folder, address, registry=CHECKSUMS, retry_if_failed=RETRIES)
    try:
        return Path(site.fetch(file, downloader=downloader))
    except (OSError, ValueError) as error:
        advice = f"Get it from {address}{file}, and name its folder in RANDOMSWAP_DATA."
        raise DownloadError(f"{file} could not be downloaded ({_cause(error)}). {advice}") from error


def _cause(error: Exception) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"the server answered {response.status_code} {response.reason}".strip()
    if isinstance(error, OSError):
        return error.strerror or f"no answer: {type(error).__name__}"
    return "it arrived damaged"  # pooch raises a ValueError for a wrong checksum


class _ProgressAdapter:
    """Looks like a progress bar to pooch, and passes the progress on to a function."""

    def __init__(self, file: str, progress: Progress) -> None:
        self.file = file
        self.progress = progress
        self.total = 0
        self.done = 0

    def update(self, size: int) -> None:
        self.done += size
        share = min(self.done / self.total, 1.0) if self.total else 0.0
        self.progress(self.file, share)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.progress(self.file, 1.0)
