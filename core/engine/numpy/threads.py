"""A browser has one thread."""

from collections.abc import Callable
from typing import Any


def usual() -> int:
    return 1


def share(work: Callable[[int, int], object], count: int, cost: float, threads: int | None, grain: int = 1) -> None:
    work(0, count)


def interruptibly(cost: float, kernel: Callable[..., Any], *arguments: Any) -> Any:
    return kernel(*arguments)
