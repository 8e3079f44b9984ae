"""How kernels are compiled: serial, without the GIL, cached, and with IEEE arithmetic left as written.

Where there is no numba, as in a browser, each is replaced by its namesake in `engine/numpy`.
"""

from collections.abc import Callable
from hashlib import sha256
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

from .backend import COMPILED

Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = COMPILED and import_module("numba").njit
_SOURCES = sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))).hexdigest()[:8]


def twinned(function: Function) -> Function:
    """For a function, method or class that has a namesake in `engine/numpy`, in a module of the same name."""
    if COMPILED or not find_spec(module := f".numpy.{function.__module__.rpartition('.')[2]}", __package__):
        return function
    return getattr(import_module(module, __package__), function.__name__, function)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls.

    It must return only numbers, and fill arrays that it is given: to hand over an array or a named tuple numba runs
    Python code, and Ctrl-C in that code crashes the process.
    """
    if not COMPILED:
        return twinned(function)
    # numba's cache does not notice a change in another file's helper, so the name says which sources were compiled.
    function.__qualname__ += f"_{_SOURCES}"
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, _njit(cache=True, **options)(function))
    except RuntimeError:  # numba found no folder to write to, so each process compiles for itself
        return cast(Function, _njit(**options)(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined, counts no references, and so cannot allocate."""
    if not COMPILED:
        return function
    options = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _njit(error_model="numpy", **options)(function))
