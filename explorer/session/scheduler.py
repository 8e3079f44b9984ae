"""One visitor's work, in slices. Requests may come from any thread, and one thread at a time does the work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from threading import Lock
from time import monotonic
from typing import NamedTuple

from ..messages.replies import Reply
from ..runs.long_work import SLICE, Work

PROMPT_SECONDS = SLICE  # of work, after which a task counts as long


class Urgency(IntEnum):
    """How soon a task should run. The lowest goes first."""

    PROMPT = 0  # it has taken next to no time so far
    LONG = 1
    IDLE = 2  # nobody has asked for it yet


Rank = tuple[Urgency, float]  # a task's urgency, and since when it has waited; the lowest goes first


class Cancelled(Exception):
    """Ends a task from within, without a notice, because it is no longer wanted."""


class Aside(NamedTuple):
    """A task yields this to begin work that need not hold up its queue, in place of earlier work of that name."""

    name: str  # of the queue that the work goes to
    work: Work[object] | None = None  # None only ends the earlier work
    idle: bool = False  # whether it waits until there is nothing else to do


class Sent(NamedTuple):
    """A reply, with the id of the request that led to it and the name of its view."""

    request: int
    view: str
    reply: Reply


@dataclass(eq=False)
class QueuedWork:
    """A task: the work that answers a request, or that was begun as an `Aside`."""

    request: int  # its id
    view: str
    queue: str  # the tasks of one view and queue run in order
    work: Work[object]  # which yields replies, asides, and anything else for a pause
    idle: bool = False
    seconds_spent: float = 0.0
    waiting_since: float = field(default_factory=monotonic)

    @property
    def rank(self) -> Rank:
        if self.idle:
            urgency = Urgency.IDLE
        elif self.seconds_spent > PROMPT_SECONDS:
            urgency = Urgency.LONG
        else:
            urgency = Urgency.PROMPT
        return urgency, self.waiting_since


class Scheduler:
    """Holds a session's tasks, runs them a slice at a time, and passes their replies to `send`."""

    def __init__(self, send: Callable[[list[Sent]], object]) -> None:
        self._send = send
        self._lock = Lock()
        self._tasks: list[QueuedWork] = []
        self._replies: list[Sent] = []  # that have not been sent yet
        self._running: QueuedWork | None = None

    def add(self, task: QueuedWork) -> None:
        with self._lock:
            self._tasks.append(task)

    def cancel(self, is_unwanted: Callable[[QueuedWork], bool]) -> None:
        """Drop some tasks. One that is running goes on to the end of its slice."""
        with self._lock:
            self._tasks = [task for task in self._tasks if not is_unwanted(task)]

    def clear(self, view: str, queue: str) -> None:
        """Drop all the tasks of one queue."""
        self.cancel(lambda task: (task.view, task.queue) == (view, queue))

    def next(self) -> QueuedWork | None:
        """Return the most urgent of the tasks that are first in their queues."""
        with self._lock:
            # In reverse, so that each queue's first task is the one that stays.
            heads = {(task.view, task.queue): task for task in reversed(self._tasks)}
        return min(heads.values(), key=lambda task: task.rank, default=None)

    def work(self) -> None:
        """Run the most urgent task up to its first pause after a reply, or after a slice of time."""
        task = self.next()
        if task is None:
            return
        self._running = task
        began = monotonic()
        for item in task.work:
            if isinstance(item, Reply):
                self._replies.append(Sent(task.request, task.view, item))
            elif isinstance(item, Aside):
                self._begin_aside(task, item)
            elif self._replies or monotonic() > began + SLICE:
                break
        else:  # the task has come to its end
            self.cancel(lambda other: other is task)
        self._running = None
        task.waiting_since = monotonic()
        task.seconds_spent += task.waiting_since - began
        self._flush()

    def _begin_aside(self, task: QueuedWork, aside: Aside) -> None:
        self.clear(task.view, aside.name)
        if aside.work and task in self._tasks:  # it may have been cancelled during this slice
            self.add(QueuedWork(task.request, task.view, aside.name, aside.work, aside.idle))

    def reply_now(self, reply: Reply) -> None:
        """Send a reply from inside a call that cannot pause, such as a download.

        Raises:
            Cancelled: If the running task is no longer wanted.
        """
        task = self._running
        if task is None or task not in self._tasks:
            raise Cancelled
        self._replies.append(Sent(task.request, task.view, reply))
        self._flush()

    def _flush(self) -> None:
        replies = self._replies
        self._replies = []
        if replies:
            self._send(replies)
