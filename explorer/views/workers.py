"""The threads that do the work of all sessions, a slice at a time, the most urgent first."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Condition, Lock, Thread, current_thread
from time import monotonic, sleep

from ...core.custom import mistakes
from ..experiments import jobs
from ..session.scheduler import Rank, Urgency
from ..session.session import Session

SPARE = max((os.cpu_count() or 1) - 1, 1)  # processors for long work
STUCK = 0.1  # seconds, after which a slice that cannot be divided, such as compiling, no longer holds up others
ENDLESS = 20.0  # seconds, after which a user's code that has not come back is taken to loop for ever

_lock = Lock()
_threads = list[Thread]()
_news, _progress = Condition(_lock), Condition(_lock)  # for the threads, and for those who wait for them
_waiting = dict[Session, Rank]()
_running = dict[Session, tuple[bool, float]]()  # whether the slice is a prompt one, and when it began
_helpers = ThreadPoolExecutor(SPARE, "randomswap-helper")


def wake(session: Session) -> None:
    with _lock:
        if not _threads:
            Thread(target=_watch, name="randomswap-watch", daemon=True).start()
        while len(_threads) < SPARE + 4:
            _threads.append(Thread(target=_work, name="randomswap-worker", daemon=True))
            _threads[-1].start()
        _queue(session)
        _news.notify()


def settle(session: Session) -> None:
    """Wait until it has done all that was asked of it. A worker would wait for itself."""
    with _lock:
        if current_thread() not in _threads:
            _progress.wait_for(lambda: (rank := session.rank) is None or rank[0] == Urgency.IDLE)


class Stopped(Exception):
    def __str__(self) -> str:
        return f"it has neither yielded nor returned for {ENDLESS:g} seconds. Does this loop ever end?"


def _watch() -> None:
    since = dict[object, float]()
    while True:
        sleep(1)
        calls = {call: one.ident for one in _threads if (call := mistakes.inside.get(one.ident or 0))}
        since = {call: since.get(call, monotonic()) for call in calls}
        for call, thread in calls.items():
            if monotonic() > since[call] + ENDLESS:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread or 0), ctypes.py_object(Stopped))


def _queue(session: Session) -> None:
    if session not in _running and (rank := session.rank):
        _waiting[session] = rank


def _choose() -> Session | None:
    """Prompt work is mostly Python, which gains nothing from a second thread. Long work is mostly kernels."""
    busy = [prompt for prompt, began in _running.values() if began > monotonic() - STUCK]
    has_room = True not in busy, len(busy) <= SPARE, len(busy) < SPARE  # by urgency
    return min((one for one, rank in _waiting.items() if has_room[rank[0]]), key=_waiting.__getitem__, default=None)


def _work() -> None:
    jobs.helpers.set((SPARE, _helpers.map if SPARE > 1 else map))
    while True:
        _take_turn()


def _take_turn() -> None:
    with _lock:
        while not (session := _choose()):
            _news.wait(STUCK if _waiting else None)
        _running[session] = _waiting.pop(session)[0] == Urgency.PROMPT, monotonic()
        if _waiting:  # another thread may find room, now or once this one is stuck
            _news.notify()
    try:
        session.work()
    finally:
        with _lock:
            del _running[session]
            _queue(session)
            _progress.notify_all()
