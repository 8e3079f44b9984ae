"""Visitors with equal settings share one run, for as long as any of them shows it, and its frames."""

from itertools import count
from threading import Lock
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache

from ..algorithms import ALGORITHMS
from ..algorithms.run import AlgorithmRun
from ..messages.frames import Frame
from ..messages.painter import Painter
from ..runs.projection import Projection
from ..runs.source import Source
from ..settings.groups import HANDS, TEACHING, Values

FRAME_BYTES = 64_000_000  # for all cached frames together
_CAPTION_BYTES = 2000  # for all of a frame that is not an array
_WORKSHEET_BYTES = 100_000
_ARRAYS_PER_PARTITION = 3  # each counted as the size of its centroids

# With the algorithm's options, these are the settings that decide a run on given data.
_DECIDING = ("k", "seed", "kmeans_first", "best", "options", "swap_after", *HANDS, *TEACHING)


def _frame_bytes(frame: Frame) -> int:
    """Estimate a frame's size, on the high side: many frames share their drawing."""
    size = _CAPTION_BYTES
    if frame.worksheet:
        size += _WORKSHEET_BYTES
    arrays = list(frame.marks.trails)
    for drawing in (frame.drawing, *frame.insets.values()):
        if drawing:
            arrays += [drawing.labels, drawing.looks, drawing.pictures, *(drawing.blend or ())]
            arrays += [drawing.partition.centroids] * _ARRAYS_PER_PARTITION
    return size + sum(array.nbytes for array in arrays if array is not None)


_lock = Lock()
_runs = WeakValueDictionary[object, AlgorithmRun]()
_painters = WeakValueDictionary[object, Painter]()
_next_number = count()
_painter_numbers = WeakKeyDictionary[Painter, int]()  # as keys, so that a cached frame does not keep its run
_frames = LRUCache[object, Frame](FRAME_BYTES, _frame_bytes)


def run_of(source: Source, name: str, values: Values, shared_start: bool, like: AlgorithmRun | None) -> AlgorithmRun:
    """Return the run of these settings: the one that some visitor is showing, or else a new one.

    Args:
        source: The data.
        name: The algorithm's key in `ALGORITHMS`.
        values: All settings.
        shared_start: Whether it is to begin from the same centroids as its rivals in a race.
        like: A run that differs only in its swaps by hand, so that a new one can take over its first rounds.
    """
    algorithm = ALGORITHMS[name]
    deciding = [values[setting] for setting in (*_DECIDING, *algorithm.options)]
    unshared = object() if values["solutions"] else None  # saved solutions are one visitor's alone
    key = (source.engine, algorithm, shared_start, repr(deciding), unshared)
    run = _runs.get(key)
    if run is not None:
        return run
    run = AlgorithmRun(source, name, values, shared_start)
    if like and run.algorithm.resume:
        run.branch_from(like)
    with _lock:
        return _runs.setdefault(key, run)  # another thread may have been quicker


def painter_of(run: AlgorithmRun, projection: Projection) -> Painter:
    """Return the one painter of this run in this projection."""
    with _lock:
        painter = _painters.setdefault((run, projection), Painter(run, projection))
        _painter_numbers.setdefault(painter, next(_next_number))
    return painter


def frame_of(painter: Painter, round: int, phase: int) -> Frame:
    """Return a step's frame. Those of the catalogue's sets are cached, and those of a visitor's own data are not."""
    with _lock:
        key = (_painter_numbers[painter], round, phase)
        frame = _frames.get(key)
    if frame is None:
        with painter.run.recording.lock:
            frame = painter.frame(round, phase)
        if painter.run.source.entry:
            with _lock:
                _frames[key] = frame
    return frame
