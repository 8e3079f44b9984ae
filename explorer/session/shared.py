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

FRAME_BYTES = 64_000_000


def _size(frame: Frame) -> int:
    """Roughly, and on the high side: many frames share their drawing."""
    drawings = filter(None, [frame.drawing, *frame.insets.values()])
    arrays = [array for d in drawings for array in (d.labels, d.looks, d.pictures, *[d.partition.centroids] * 3)]
    return (
        2000 + 100_000 * bool(frame.worksheet) + sum(a.nbytes for a in (*arrays, *frame.marks.trails) if a is not None)
    )


_lock = Lock()
_numbers = count()
_runs = WeakValueDictionary[object, AlgorithmRun]()
_painters = WeakValueDictionary[object, Painter]()
_names = WeakKeyDictionary[Painter, int]()  # so that a cached frame does not keep its run
_frames = LRUCache[object, Frame](FRAME_BYTES, _size)


def run_of(source: Source, name: str, values: Values, shared_start: bool, like: AlgorithmRun | None) -> AlgorithmRun:
    """`like` is a run that differs from the one wanted only in its swaps by hand."""
    names = "k", "seed", "kmeans_first", "best", "options", *HANDS, *TEACHING, *ALGORITHMS[name].options
    deciding = [values[setting] for setting in names]
    key = source.engine, ALGORITHMS[name], shared_start, repr(deciding), bool(values["solutions"]) and object()
    if (run := _runs.get(key)) is None:
        run = AlgorithmRun(source, name, values, shared_start)
        if like and run.algorithm.resume:
            run.branch_from(like)
        with _lock:
            run = _runs.setdefault(key, run)
    return run


def painter_of(run: AlgorithmRun, view: Projection) -> Painter:
    with _lock:
        painter = _painters.setdefault((run, view), Painter(run, view))
        _names.setdefault(painter, next(_numbers))
    return painter


def frame_of(painter: Painter, round: int, phase: int) -> Frame:
    """Frames of a visitor's own data are not kept."""
    with _lock:
        frame = _frames.get(key := (_names[painter], round, phase))
    if frame is None:
        with painter.run.recording.lock:
            frame = painter.frame(round, phase)
        if painter.run.source.entry:
            with _lock:
                _frames[key] = frame
    return frame
