"""The threads that do the work of all sessions, a slice at a time, the most urgent first."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Condition, Lock, Thread, current_thread
from time import monotonic, sleep
from typing import NamedTuple

from ...core.custom import mistakes
from ..experiments import jobs
from ..session.scheduler import Rank, Urgency
from ..session.session import Session

SPARE = max((os.cpu_count() or 1) - 1, 1)  # processors for long work
THREADS = SPARE + 4  # the others are for prompt work, and stand in for threads that are stuck
STUCK = 0.1  # seconds, after which a slice that cannot be divided, such as compiling, no longer holds up others
ENDLESS = 20.0  # seconds, after which a user's code that has not come back is taken to loop for ever


class _Slice(NamedTuple):
    """A slice of a session's work that a thread is doing."""

    is_prompt: bool
    began: float


_lock = Lock()  # guards all that follows
_work_is_waiting = Condition(_lock)  # the workers wait for this
_slice_has_ended = Condition(_lock)  # and `wait_for` for this
_threads: list[Thread] = []
_waiting: dict[Session, Rank] = {}
_running: dict[Session, _Slice] = {}
_helpers = ThreadPoolExecutor(SPARE, "randomswap-helper")


def wake(session: Session) -> None:
    """Have the workers see to a session that has been given work. The first call starts them."""
    with _lock:
        if not _threads:
            Thread(target=_stop_endless_loops, name="randomswap-watch", daemon=True).start()
        while len(_threads) < THREADS:
            thread = Thread(target=_work, name="randomswap-worker", daemon=True)
            _threads.append(thread)
            thread.start()
        _enqueue(session)
        _work_is_waiting.notify()


def wait_for(session: Session) -> None:
    """Wait until a session has done all that was asked of it. On a worker, which would wait for itself, return."""

    def is_done() -> bool:
        rank = session.rank
        return rank is None or rank[0] == Urgency.IDLE

    with _lock:
        if current_thread() not in _threads:
            _slice_has_ended.wait_for(is_done)


def _enqueue(session: Session) -> None:
    if session in _running:  # it is queued again when its slice ends
        return
    if rank := session.rank:
        _waiting[session] = rank


def _next_session() -> Session | None:
    """Return the most urgent of the waiting sessions for whose kind of work there is room."""
    active = [each for each in _running.values() if each.began > monotonic() - STUCK]
    # Prompt work is mostly Python, which gains nothing from a second thread. Long work is mostly kernels.
    has_room = {
        Urgency.PROMPT: not any(each.is_prompt for each in active),
        Urgency.LONG: len(active) <= SPARE,
        Urgency.IDLE: len(active) < SPARE,
    }
    ready = [session for session, (urgency, _) in _waiting.items() if has_room[urgency]]
    return min(ready, key=lambda session: _waiting[session], default=None)


def _work() -> None:
    jobs.helpers.set((SPARE, _helpers.map if SPARE > 1 else map))
    while True:
        _do_one_slice()


def _do_one_slice() -> None:
    with _lock:
        while not (session := _next_session()):
            _work_is_waiting.wait(STUCK if _waiting else None)
        urgency, _ = _waiting.pop(session)
        _running[session] = _Slice(urgency == Urgency.PROMPT, monotonic())
        if _waiting:  # another thread may find room, now or once this one is stuck
            _work_is_waiting.notify()
    try:
        session.work()
    finally:
        with _lock:
            del _running[session]
            _enqueue(session)
            _slice_has_ended.notify_all()


class Stopped(Exception):
    """Is raised inside a user's code that does not come back."""

    def __str__(self) -> str:
        return f"it has neither yielded nor returned for {ENDLESS:g} seconds. Does this loop ever end?"


def _stop_endless_loops() -> None:
    """Once a second, raise `Stopped` in each worker that has been in one call of a user's code for too long."""
    first_seen: dict[object, float] = {}
    while True:
        sleep(1)
        thread_ids = [thread.ident or 0 for thread in _threads]
        calls = {call: thread_id for thread_id in thread_ids if (call := mistakes.inside.get(thread_id))}
        first_seen = {call: first_seen.get(call, monotonic()) for call in calls}
        for call, thread_id in calls.items():
            if monotonic() > first_seen[call] + ENDLESS:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), ctypes.py_object(Stopped))
