"""The benchmark sets of the Random Swap literature. Their licences allow no copies here, so they are downloaded."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..browser import IN_BROWSER
from ..dataset import Dataset, labelled
from ..images.pixel_points import ImagePoints, tiled

Progress = Callable[[str, float], None]

RETRIES = 2  # pooch waits one second before the first, and two before the second
SUITE = "https://github.com/gagolews/clustering-data-v1/raw/v1.1.0/sipu/"
_TEXTS = "https://github.com/asdaa/Clustering-algorithms/raw/d25ccb66e164fda849c73431724414bd7005ab53/datasets/"
_EUROPE = "https://github.com/jdrzaic/clustering/raw/99770a7ba5f02547fb6b76afe241c60562825278/data/"
_SUMS = Path(__file__).with_name("checksums.txt").read_text("ascii")
CHECKSUMS = dict(line.split()[::-1] for line in _SUMS.splitlines())


class DownloadError(OSError):
    """A benchmark file is not on this machine and could not be fetched."""


def suite(name: str, progress: Progress | None) -> Dataset:
    points = np.loadtxt(fetch(SUITE, f"{name}.data.gz", progress))
    return labelled(points, np.loadtxt(fetch(SUITE, f"{name}.labels0.gz", progress), np.int32) - 1)


def dim032(progress: Progress | None) -> Dataset:
    points, centroids = (np.loadtxt(fetch(_TEXTS, file, progress)) for file in ("dim032.txt", "dim032-gt.txt"))
    return Dataset(points=points, centroids=centroids, k=len(centroids))


def bridge(progress: Progress | None) -> Dataset:
    """The file has the blocks sorted by their pixels, so they make a mosaic, and not the photograph."""
    grey = tiled(np.loadtxt(fetch(_TEXTS, "bridge.txt", progress), np.uint8), 256, 256)
    return replace(ImagePoints([np.dstack([grey] * 3)], "blocks").dataset(), k=256)


def europe(progress: Progress | None) -> Dataset:
    return Dataset(points=np.loadtxt(fetch(_EUROPE, "europe.txt", progress)), k=256)


def fetch(address: str, file: str, progress: Progress | None) -> Path:
    """The file from RANDOMSWAP_DATA or the user's cache. A missing one is put in the first of them that is writable."""
    if IN_BROWSER:
        if not (path := Path(os.environ["RANDOMSWAP_DATA"]) / file).is_file():
            raise DownloadError(f"{file} is not part of this site. Its owner can add it with --data.")
        return path
    import pooch

    chosen = os.environ.get("RANDOMSWAP_DATA")
    folders = [Path(folder).expanduser() for folder in (chosen, pooch.os_cache("randomswap")) if folder]
    for folder in folders:
        if (folder / file).is_file() and pooch.file_hash(str(folder / file)) == CHECKSUMS[file]:
            return folder / file
    folder = folders[-1] if folders[0].exists() and not os.access(folders[0], os.W_OK) else folders[0]
    bar: Any = True if progress is None else _Bar(file, progress)
    downloader: Any = pooch.HTTPDownloader(progressbar=bar, timeout=(2, 20), chunk_size=32768)
    site = pooch.create(folder, address, registry=CHECKSUMS, retry_if_failed=RETRIES)
    try:
        return Path(site.fetch(file, downloader=downloader))
    except (OSError, ValueError) as error:
        advice = f"Get it from {address}{file}, and name its folder in RANDOMSWAP_DATA."
        raise DownloadError(f"{file} could not be downloaded ({_cause(error)}). {advice}") from error


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}".strip()
    if isinstance(error, OSError):
        return error.strerror or f"no answer: {type(error).__name__}"
    return "it arrived damaged"  # pooch raises a ValueError for a wrong checksum


class _Bar:
    """What pooch asks of a progress bar."""

    def __init__(self, file: str, progress: Progress) -> None:
        self.file = file
        self.progress = progress
        self.total = 0
        self.done = 0

    def update(self, size: int) -> None:
        self.done += size
        self.progress(self.file, min(self.done / self.total, 1.0) if self.total else 0.0)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.progress(self.file, 1.0)
