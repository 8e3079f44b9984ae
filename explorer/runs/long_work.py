"""Long work is a generator: it yields every few milliseconds, so that its caller can serve others or drop it."""

import sys
import time
from collections.abc import Callable
from contextlib import closing
from threading import Lock
from typing import Any, Generic, TypeVar

from ...core.run.driver import finished as finished
from ...core.run.protocol import Work as Work
from ...core.run.protocol import complete as complete

Result = TypeVar("Result")

SLICE = 0.01  # seconds for which work may go on before others get a turn

# This thread's processor time. On Windows that ticks only every 16 ms, so there it is the wall clock.
now = time.thread_time if sys.platform in ("linux", "darwin") else time.perf_counter


def mapped(work: Work[Result], function: Callable[[Any], Any]) -> Work[Result]:
    """Do the same work, and yield what `function` makes of each pause."""
    with closing(work):
        while True:
            try:
                pause = next(work)
            except StopIteration as end:
                return end.value
            yield function(pause)


class Shared(Generic[Result]):
    """Work that is done once, by whoever waits for it: a whole class may ask at the same moment."""

    def __init__(self, make: Callable[[], Work[Result]]) -> None:
        self._make = make
        self._work: Work[Result] | None = None
        self._lock = Lock()
        self.result: Result | None = None

    def __call__(self) -> Work[Result]:
        """Help with the work until it is done, and return its result."""
        while self.result is None:
            pause = self._go_on()
            yield pause
        return self.result

    def _go_on(self) -> Any:
        """Do the next piece of the work, and return what it yields."""
        with self._lock:
            if self.result is not None:
                return None
            work = self._work or self._make()
            self._work = None  # so that work that fails is begun anew
            try:
                pause = next(work)
            except StopIteration as end:
                self.result = end.value
                return None
            self._work = work
            return pause
