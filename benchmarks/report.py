"""Writing the results down, as Markdown and as plots."""

import os
import platform
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_name
from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
OUR_COLOUR = "#2159d6"
THEIR_COLOUR = "#8d96a5"


def times(ratio: float) -> str:
    """Write a ratio as in "2.5×" or "40×"."""
    decimals = 0 if ratio >= 10 else 1
    return f"{ratio:.{decimals}f}×"


def table(header: str, rows: Iterable[Iterable[Any]]) -> str:
    """Write a Markdown table. The header is the columns' titles, joined by " | "."""
    rule = " | ".join("---" for _ in header.split(" | "))
    body = [" | ".join(map(str, row)) for row in rows]
    return "\n".join(f"| {line} |" for line in [header, rule, *body])


def machine() -> str:
    """Say what hardware and which versions the figures come from."""
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "scikit-learn", "bkmeans", "panel"))
    processor = f"{os.cpu_count()} cores of {platform.machine()} ({get_host_cpu_name()})"
    return f"Measured on {processor}, {platform.system()}, Python {platform.python_version()}, {packages}."


@contextmanager
def plots(name: str, count: int = 1, height: float = 3.0) -> Iterator[list[Any]]:
    """Give a row of `count` axes to draw on, and then save them as docs/images/NAME.png. The height is in inches."""
    figure = Figure((8, height), layout="constrained")
    axes = list(figure.subplots(1, count, squeeze=False)[0])
    yield axes
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(DOCS / "images" / f"{name}.png", dpi=110)
