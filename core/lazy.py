"""Values that are computed when first asked for."""

import functools
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """A cached property that takes no lock.

    In Python 3.11, all instances share the lock of `functools.cached_property`, so threads would have to take turns.
    """

    def __get__(self, instance: Any, owner: Any = None) -> Value:  # pyright: ignore[reportIncompatibleMethodOverride]
        if instance is None:
            return self  # pyright: ignore[reportReturnType]
        return vars(instance).setdefault(self.attrname, self.func(instance))
