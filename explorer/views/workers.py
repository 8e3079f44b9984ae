"""The threads that do the work of all sessions, a slice at a time, the most urgent first."""

import os
from concurrent.futures import ThreadPoolExecutor
from threading import Condition, Thread
from time import monotonic

from ..experiments import jobs
from ..session.scheduler import Urgency
from ..session.session import Session

SPARE = max((os.cpu_count() or 1) - 1, 1)  # processors for long work
STUCK = 0.1  # seconds, after which a slice that cannot be divided, such as compiling, no longer holds up others

_lock, _threads = Condition(), list[Thread]()
_waiting = set[Session]()
_running = dict[Session, tuple[bool, float]]()  # whether the slice is a prompt one, and when it began
_helpers = ThreadPoolExecutor(SPARE, "randomswap-helper")


def wake(session: Session) -> None:
    with _lock:
        _waiting.add(session)
        while len(_threads) < SPARE + 4:
            _threads.append(Thread(target=_work, name="randomswap-worker", daemon=True))
            _threads[-1].start()
        _lock.notify_all()


def settle(session: Session) -> None:
    """Wait until it has done all that was asked of it."""
    with _lock:
        _lock.wait_for(lambda: (rank := session.rank) is None or rank[0] == Urgency.IDLE)


def _choose() -> tuple[Session, bool] | None:
    """Prompt work is mostly Python, which gains nothing from a second thread. Long work is mostly kernels."""
    busy = [prompt for prompt, began in _running.values() if began > monotonic() - STUCK]
    has_room = {True: True not in busy, False: busy.count(False) < SPARE}
    ranks = {session: session.rank for session in _waiting - _running.keys()}
    _waiting.difference_update(session for session, rank in ranks.items() if rank is None)
    ready = {session: rank for session, rank in ranks.items() if rank and has_room[rank[0] == Urgency.PROMPT]}
    if not ready:
        return None
    return (session := min(ready, key=ready.__getitem__)), ready[session][0] == Urgency.PROMPT


def _work() -> None:
    jobs.helpers.set((SPARE, _helpers.map if SPARE > 1 else map))
    while True:
        _take_turn()


def _take_turn() -> None:
    with _lock:
        while not (chosen := _choose()):
            _lock.wait(STUCK if _waiting else None)
        session, prompt = chosen
        _running[session] = prompt, monotonic()
    try:
        session.work()
    finally:
        with _lock:
            del _running[session]
            _lock.notify_all()
