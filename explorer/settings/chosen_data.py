"""The data that the settings name."""

from ...datasets import limits
from ...datasets.builtin.catalogue import ENTRIES
from ...datasets.builtin.downloads import Progress
from ..runs.loading import from_catalogue, from_drawing
from ..runs.source import DRAWING, OWN, Source
from .groups import SHAPING, Values

_LOAD_OPTIONS = SHAPING | {"quantise": "quantise", "standardise": "standardise"}  # by setting


def source_of(settings: Values, progress: Progress | None = None) -> Source:
    """Return the drawing, the visitor's own data, or a set of the catalogue, which may have to be downloaded.

    Raises:
        ValueError: If no file is open, or the data have more points than this page shows.
        OSError: If a download fails.
    """
    name = settings["data"]
    if name == DRAWING:
        return from_drawing(tuple(map(tuple, settings["drawing"])))
    if name == OWN:
        if settings["own"] is None:
            raise ValueError("no file is open, so choose a data set of the catalogue")
        _check_size(settings["own"].n)
        return settings["own"].quantised(settings["quantise"])

    options = ENTRIES[name].options.copy()
    for setting, option in _LOAD_OPTIONS.items():
        if option in options and settings[setting] is not None:
            options[option] = settings[setting]
    if "n" in options:
        options["n"] = max(options["n"], options["k"])
        _check_size(options["n"])
    return from_catalogue(name, progress, **options)


def _check_size(n: int) -> None:
    if n > limits.POINTS:
        raise limits.Exceeded(f"these are {n:,} points, and the limit here is {limits.POINTS:,}")
