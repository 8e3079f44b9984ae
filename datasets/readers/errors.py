"""Turning what goes wrong in reading into messages that name the file and the cause."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from .. import limits

_LONGEST_QUOTE = 100  # characters of a library's message


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a file's name before the message of any ValueError that is raised inside."""
    try:
        yield
    except ValueError as error:
        named = type(error)(f"{name}: {error}")
        vars(named).update(vars(error))
        raise named from None


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Turn a library's error into "this <kind> is damaged". They raise all sorts for a cut or garbled file."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise limits.Exceeded("it needs more memory than this machine has free") from None
    except BaseException as error:  # Rust's panics are no Exceptions
        if _is_our_refusal(error):
            raise
        raise ValueError(f"this {kind} is damaged ({str(error).strip()[:_LONGEST_QUOTE]})") from None


def _is_our_refusal(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    raising_module = frames[-1].f_globals["__name__"]
    return isinstance(error, ValueError) and raising_module.startswith("randomswap.")
