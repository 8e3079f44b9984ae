"""How kernels are compiled: serial, without the GIL, cached, and with IEEE arithmetic left as written."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's cache does not notice a change in another file's helper or constant, so kernels' names have a hash of all.
SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
_SOURCES_HASH = sha256(b"".join(path.read_bytes() for path in SOURCES)).hexdigest()[:8]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls.

    It must return only numbers, and fill arrays that it is given: to hand over an array or a named tuple numba runs
    Python code, and Ctrl-C in that code crashes the process.
    """
    function.__qualname__ += f"_{_SOURCES_HASH}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:  # numba found no folder to write to, so each process compiles for itself
        return cast(Function, njit(**options)(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined, counts no references, and so cannot allocate."""
    options: dict[str, Any] = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(error_model="numpy", **options)(function))
