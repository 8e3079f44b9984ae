"""The memory that visitors' runs and files hold, as estimated from their arrays."""

import gc
from threading import Lock
from weakref import WeakKeyDictionary

from ...datasets import limits

MEGABYTE = 1e6

_held = WeakKeyDictionary[object, int]()  # bytes, by their owner
_lock = Lock()


def _fits_on_server(owner: object, size: int) -> bool:
    with _lock:
        held_by_others = sum(held for other, held in _held.items() if other is not owner)
    return size + held_by_others <= limits.ALL_MEMORY * MEGABYTE


def check(size: int, advice: str) -> None:
    """Raise `limits.Exceeded`, with this advice, if `size` is more bytes than one visitor may have."""
    if size > limits.MEMORY * MEGABYTE:
        raise limits.Exceeded(f"this needs more than a visitor's {limits.MEMORY:,} MB of memory; {advice}")


def claim(owner: object, size: int, advice: str) -> None:
    """Count so many bytes as in use for as long as their owner lives.

    Args:
        owner: What holds the memory. This claim takes the place of its last one.
        size: The number of bytes.
        advice: What the visitor can do if they are refused.

    Raises:
        limits.Exceeded: If they are too many for one visitor, or for all visitors together.
    """
    check(size, advice)
    if not _fits_on_server(owner, size):
        gc.collect()  # some owners may be garbage
    if not _fits_on_server(owner, size):
        raise limits.Exceeded(f"the server's {limits.ALL_MEMORY:,} MB of memory for all visitors are in use; {advice}")
    with _lock:
        _held[owner] = size
