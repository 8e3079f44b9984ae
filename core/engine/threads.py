"""Giving kernels to other threads: to share their work, or so that Ctrl-C need not wait for them.

These are the only threads that a run uses. It calls no BLAS routine, whose own threads could not always be limited.
Only a mixture asks LAPACK, for the eigenvalues of its d × d covariances.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

Result = TypeVar("Result")

WORTH_SHARING = 5 * 10**6  # multiplications that make it worth waking a thread
LONG = 10**9  # multiplications that Ctrl-C should not have to wait for
POLL_SECONDS = 0.02
HAS_THREADS = sys.platform != "emscripten"  # Python in a browser cannot start one
LIMIT_VARIABLES = ("OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def usual() -> int:
    """Return how many threads to use when the caller has not said.

    That is as many as NumPy's matrix products may use, so that OMP_NUM_THREADS and threadpoolctl hold here too.
    threadpoolctl cannot see Apple's Accelerate, though. Where it finds no library, the environment is read directly.
    """
    if not HAS_THREADS:
        return 1
    libraries = _blas_libraries()
    if libraries:
        return min(library.num_threads for library in libraries)
    from joblib import cpu_count  # which, unlike the one in `os`, heeds affinity and a container's quota

    return min([cpu_count(), *_limits_in_environment()])


def share(work: Callable[[int, int], object], count: int, cost: float, threads: int | None, grain: int = 1) -> None:
    """Call `work(start, stop)` on parts of a range, side by side if that pays, and wait for all of them.

    Args:
        work: Does the items from `start` up to `stop`.
        count: The number of items.
        cost: The multiplications that one item takes.
        threads: The most to use, or None for the usual number.
        grain: Each part starts at a multiple of this.
    """
    parts = min(int(count * cost // WORTH_SHARING), count // grain)
    if parts <= 1 or not HAS_THREADS:
        work(0, count)
        return
    parts = min(parts, threads or usual())
    starts = [count * part // parts // grain * grain for part in range(parts)]
    first_span, *other_spans = pairwise([*starts, count])
    futures = [_pool(os.getpid()).submit(work, *span) for span in other_spans]
    work(*first_span)
    for future in futures:
        future.result()


def interruptibly(cost: float, kernel: Callable[..., Result], *arguments: Any) -> Result:
    """Call a kernel that takes `cost` multiplications, in such a way that Ctrl-C is heard at once.

    After Ctrl-C a long kernel runs to its end unseen, so it must write only to arrays that are then dropped.
    """
    if cost < LONG or threading.current_thread() is not threading.main_thread():
        return kernel(*arguments)
    future = Future[Result]()

    def work() -> None:
        try:
            future.set_result(kernel(*arguments))
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(POLL_SECONDS)  # on Windows, a wait without end hears no Ctrl-C
    return future.result()


@cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


def _limits_in_environment() -> list[int]:
    limits = []
    for name in LIMIT_VARIABLES:
        # OpenMP allows a list, with a number for each level of nesting.
        outermost = os.environ.get(name, "").split(",")[0].strip()
        if outermost.isdecimal() and int(outermost) > 0:
            limits.append(int(outermost))
    return limits


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Return the pool of the process with this id. A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(os.cpu_count())
