"""The memory that visitors' runs and files hold, as estimated from their arrays."""

import gc
from threading import Lock
from weakref import WeakKeyDictionary

from ...datasets import limits

_held = WeakKeyDictionary[object, int]()
_lock = Lock()


def _others(owner: object) -> int:
    with _lock:
        return sum(size for one, size in _held.items() if one is not owner)


def check(size: int, advice: str) -> None:
    """Refuse more bytes than one visitor may have."""
    if size > limits.MEMORY * 1e6:
        raise limits.Exceeded(f"this needs more than a visitor's {limits.MEMORY:,} MB of memory; {advice}")


def claim(owner: object, size: int, advice: str) -> None:
    """Count so many bytes for as long as `owner` lives, or refuse them."""
    check(size, advice)
    if size + _others(owner) > limits.ALL_MEMORY * 1e6:
        gc.collect()
    if size + _others(owner) > limits.ALL_MEMORY * 1e6:
        raise limits.Exceeded(f"the server's {limits.ALL_MEMORY:,} MB of memory for all visitors are in use; {advice}")
    with _lock:
        _held[owner] = size
