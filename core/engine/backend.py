"""Which back end does the arithmetic."""

from importlib.util import find_spec

COMPILED = find_spec("numba") is not None
