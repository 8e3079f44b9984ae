"""Long work is a generator: it yields every few milliseconds, so that its caller can serve others or drop it."""

import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, TypeVar

from ...core.run import complete as complete
from ...core.stepping import finished as finished

Result = TypeVar("Result")
Work = Generator[Any, None, Result]

SLICE = 0.01  # seconds for which work may go on before others get a turn

# This thread's processor time. On Windows that ticks only every 16 ms, so there it is the wall clock.
now = time.thread_time if sys.platform in ("linux", "darwin") else time.perf_counter


def mapped(work: Work[Result], function: Callable[[Any], Any]) -> Work[Result]:
    """The same work, which yields what `function` makes of each pause."""
    with closing(work):
        while True:
            try:
                pause = next(work)
            except StopIteration as end:
                return end.value
            yield function(pause)
