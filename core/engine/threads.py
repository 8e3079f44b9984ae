"""Giving kernels to other threads: to share their work, or so that Ctrl-C need not wait for them."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from .jit import twinned

Result = TypeVar("Result")

WORTH_SHARING, LONG = 5 * 10**6, 10**9  # multiplications


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(process: int) -> ThreadPoolExecutor:  # a forked process has none of its parent's threads
    return ThreadPoolExecutor(os.cpu_count())


@twinned
def usual() -> int:
    """As many as NumPy's matrix products may use, so that OMP_NUM_THREADS and threadpoolctl hold here too."""
    return min((library.num_threads for library in _blas().lib_controllers), default=os.cpu_count() or 1)


@twinned
def share(work: Callable[[int, int], object], count: int, cost: float, threads: int | None, grain: int = 1) -> None:
    """Call `work(start, stop)` on parts of a range, whose items take `cost` multiplications each."""
    parts = min(int(count * cost // WORTH_SHARING), count // grain)
    parts = min(parts, threads or usual()) if parts > 1 else 1
    cuts = [count * part // parts // grain * grain for part in range(parts)] + [count]
    others = [_pool(os.getpid()).submit(work, *span) for span in zip(cuts[1:], cuts[2:])]
    work(0, cuts[1])
    for other in others:
        other.result()


@twinned
def interruptibly(cost: float, kernel: Callable[..., Result], *arguments: Any) -> Result:
    """After Ctrl-C, a long kernel ends unseen. It must write only to arrays that are then dropped."""
    if cost < LONG or threading.current_thread() is not threading.main_thread():
        return kernel(*arguments)
    future = Future[Result]()

    def work() -> None:
        try:
            future.set_result(kernel(*arguments))
        except BaseException as error:
            future.set_exception(error)

    (thread := threading.Thread(target=work, daemon=True)).start()
    while thread.is_alive():
        thread.join(0.02)  # on Windows, a wait without end hears no Ctrl-C
    return future.result()
