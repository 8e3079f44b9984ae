"""One queue for the heavy work of all visitors, so that it is shared out fairly and leaves room for the animations.

The queue is a clock. Work pushes it on by the time that it took, and whoever did it may go on when that time has come.
"""

import os
from threading import Lock, local
from time import monotonic, sleep, thread_time

TURN = 0.02  # seconds of work, after which a visitor goes to the back
SPARE = max((os.cpu_count() or 1) - 1, 1)  # the processors that the queue hands out
_LONGEST = 5 * TURN  # what could not be divided, such as compiling, counts as no more

_lock, _free_at, _thread = Lock(), 0.0, local()


def charge(seconds: float) -> float:
    """Count work that is done, and say when its visitor's next turn is."""
    global _free_at
    with _lock:
        seconds = min(seconds, _LONGEST)
        _free_at = max(monotonic() - seconds, _free_at) + seconds / SPARE
        return _free_at


def charge_frame(seconds: float) -> float:
    """Say when the next frame may come. Light ones never wait, but push back those who do."""
    if seconds > TURN / 2:
        return charge(seconds)
    if _free_at < monotonic() + _LONGEST:
        charge(2 * seconds)  # sending one costs about as much again as making it
    return 0.0


def is_quiet() -> bool:
    """Whether nobody waits, so that there is time for work that has not been asked for."""
    return _free_at < monotonic() + TURN / 4


def pace() -> None:
    """Call this often during long work: it sleeps when the thread's turn is over."""
    if (spent := thread_time() - getattr(_thread, "began", 0.0)) > TURN:
        sleep(max(charge(spent) - monotonic(), 0))
        _thread.began = thread_time()
