"""One visitor's work, in slices. Requests may come from any thread, and one thread at a time does the work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from threading import Lock
from time import monotonic
from typing import NamedTuple

from ..messages.replies import Reply
from ..runs.long_work import SLICE, Work

PROMPT = SLICE  # seconds, after which a task counts as long work


class Urgency(IntEnum):
    PROMPT = 0
    LONG = 1
    IDLE = 2  # nobody has asked for it yet


Rank = tuple[Urgency, float]  # and since when it waits; the lowest goes first


class Cancelled(Exception):
    pass


class Aside(NamedTuple):
    """A task yields this to begin work that need not hold up its queue, in place of earlier work of that name."""

    name: str
    work: Work[object] | None = None
    idle: bool = False


class Sent(NamedTuple):
    request: int
    view: str
    reply: Reply


@dataclass(eq=False)
class QueuedWork:
    request: int
    view: str
    queue: str  # the tasks of one view and queue run in order
    work: Work[object]  # which yields replies, asides, and anything else for a pause
    idle: bool = False
    spent: float = 0.0
    since: float = field(default_factory=monotonic)

    @property
    def rank(self) -> Rank:
        return Urgency.IDLE if self.idle else Urgency(self.spent > PROMPT), self.since


class Scheduler:
    def __init__(self, send: Callable[[list[Sent]], object]) -> None:
        self._send = send
        self._lock = Lock()
        self._tasks = list[QueuedWork]()
        self._replies = list[Sent]()
        self._running: QueuedWork | None = None

    def add(self, task: QueuedWork) -> None:
        with self._lock:
            self._tasks.append(task)

    def cancel(self, doomed: Callable[[QueuedWork], bool]) -> None:
        with self._lock:
            self._tasks = [task for task in self._tasks if not doomed(task)]

    def clear(self, view: str, queue: str) -> None:
        self.cancel(lambda task: (task.view, task.queue) == (view, queue))

    def next(self) -> QueuedWork | None:
        with self._lock:
            heads = {(task.view, task.queue): task for task in reversed(self._tasks)}
        return min(heads.values(), key=lambda task: task.rank, default=None)

    def work(self) -> None:
        """Take the most urgent task on, to a pause: the first after a reply, or after a slice of time."""
        if (task := self.next()) is None:
            return
        self._running = task
        began = monotonic()
        for item in task.work:
            if isinstance(item, Reply):
                self._replies.append(Sent(task.request, task.view, item))
            elif isinstance(item, Aside):
                self.clear(task.view, item.name)
                if item.work and task in self._tasks:
                    self.add(QueuedWork(task.request, task.view, item.name, item.work, item.idle))
            elif self._replies or monotonic() > began + SLICE:
                break
        else:
            self.cancel(lambda other: other is task)
        self._running = None
        task.since = monotonic()
        task.spent += task.since - began
        self._flush()

    def tell(self, reply: Reply) -> None:
        """Reply from inside a call that cannot pause, such as a download. Raises if the task is no longer wanted."""
        if (task := self._running) is None or task not in self._tasks:
            raise Cancelled
        self._replies.append(Sent(task.request, task.view, reply))
        self._flush()

    def _flush(self) -> None:
        replies = self._replies
        self._replies = []
        if replies:
            self._send(replies)
