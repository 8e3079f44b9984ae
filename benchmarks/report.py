"""Timing, and writing the results down."""

import os
import platform
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from llvmlite.binding import get_host_cpu_name
from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
OURS, THEIRS = "#2159d6", "#8d96a5"

Result = TypeVar("Result")


def timed(work: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[float, Result]:
    began = perf_counter()
    result = work(*arguments, **options)
    return perf_counter() - began, result


def times(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 10 else 1}f}×"


def table(header: str, rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, " | ".join(["---"] * len(header.split(" | "))), *(" | ".join(map(str, row)) for row in rows)]
    return "\n".join(f"| {line} |" for line in lines)


def machine() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "scikit-learn", "bkmeans", "panel"))
    processor = f"{os.cpu_count()} cores of {platform.machine()} ({get_host_cpu_name()})"
    return f"Measured on {processor}, {platform.system()}, Python {platform.python_version()}, {packages}."


@contextmanager
def plots(name: str, count: int = 1, height: float = 3.0) -> Iterator[list[Any]]:
    figure = Figure((8, height), layout="constrained")
    axes = list(figure.subplots(1, count, squeeze=False)[0])
    yield axes
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(DOCS / "images" / f"{name}.png", dpi=110)
