"""Measuring time and memory, in this process or in a new one."""

import os
import subprocess
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any, TypeVar

from randomswap import core
from randomswap.datasets import Dataset

# The start of a script that measures memory. `peak()` is the most bytes that its process has held so far.
PEAK = """
import numpy as np
from randomswap import core, datasets
peak = lambda: 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""

Result = TypeVar("Result")


def timed(work: Callable[..., Result], *arguments: Any, **options: Any) -> tuple[float, Result]:
    """Call a function, and return the seconds that it took and its result."""
    began = perf_counter()
    result = work(*arguments, **options)
    return perf_counter() - began, result


def timed_run(algorithm: Callable[..., core.Run], data: Dataset, **options: Any) -> tuple[float, core.Step]:
    """Run an algorithm to its end, and return the seconds that it took and its last step."""
    return timed(lambda: algorithm(data.points, data.k, **options).finish())


def compile_kernels(algorithm: Callable[..., core.Run], data: Dataset) -> None:
    """Run an algorithm on a few of the points, so that later times leave compilation out."""
    algorithm(data.points[:500], 3, seed=0).finish()


def run_script(code: str, **environment: str) -> list[float]:
    """Run Python code in a new process, and return the numbers that it prints."""
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)
    return [float(word) for word in output.split()]
