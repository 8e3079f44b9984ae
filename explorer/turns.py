"""One queue for the heavy work of all visitors, so that it is shared out fairly and leaves room for the animations.

The queue is a clock. Work pushes it on by the time that it took, and whoever did it may go on when that time has come.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, local
from time import monotonic, sleep, thread_time

TURN = 0.02  # seconds of work, after which a visitor goes to the back
LIGHT = TURN / 2  # seconds that a frame may take without counting as long work
SPARE = max((os.cpu_count() or 1) - 1, 1)  # the processors that the queue hands out
_LONGEST = 5 * TURN  # what could not be divided, such as compiling, counts as no more

_lock, _free_at, _thread = Lock(), 0.0, local()
_frames, _crowded_until = ThreadPoolExecutor(1, "randomswap-frames"), 0.0


def charge(seconds: float) -> float:
    """Count work that is done, and say when its visitor's next turn is."""
    global _free_at
    with _lock:
        seconds = min(seconds, _LONGEST)
        _free_at = max(monotonic() - seconds, _free_at) + seconds / SPARE
        return _free_at


def charge_frame(seconds: float) -> float:
    """Say when the next frame may come. Light ones never wait, but push back those who do."""
    if seconds > LIGHT:
        return charge(seconds)
    if _free_at < monotonic() + _LONGEST:
        charge(2 * seconds)  # sending one costs about as much again as making it
    return 0.0


def in_line(frame: Callable[[], None]) -> None:
    """Make a light frame on the thread that all share. On threads of their own, they fight for the GIL and caches."""
    global _crowded_until
    came = monotonic()
    try:
        made = _frames.submit(frame)
    except RuntimeError:  # Python is exiting
        return
    made.result()
    if monotonic() > came + 2 * TURN:
        _crowded_until = came + 3


def is_crowded() -> bool:
    """Whether frames have lately had to wait for each other."""
    return monotonic() < _crowded_until


def is_quiet() -> bool:
    """Whether nobody waits, so that there is time for work that has not been asked for."""
    return _free_at < monotonic() + TURN / 4


def pace() -> None:
    """Call this often during long work: it sleeps when the thread's turn is over."""
    if (spent := thread_time() - getattr(_thread, "began", 0.0)) > TURN:
        sleep(max(charge(spent) - monotonic(), 0))
        _thread.began = thread_time()
