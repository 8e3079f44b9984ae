"""Chooses, once, the back end that does the arithmetic."""

from importlib.util import find_spec


def _can_compile() -> bool:
    if find_spec("numba") is None:
        return False
    from numba import config

    # The kernels' vector operations exist only as machine code, so they cannot run as plain Python.
    return not config.DISABLE_JIT  # pyright: ignore[reportAttributeAccessIssue]


COMPILED = _can_compile()

if COMPILED:
    from .compiled.assembly import BACKEND
else:
    from .numpy.assembly import BACKEND

__all__ = ["BACKEND", "COMPILED"]
