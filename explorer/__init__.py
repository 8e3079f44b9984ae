"""The explorer: a page, and a view for notebooks. `Explorer` is the public name; see docs/explorer.md."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .views.notebook import Explorer

__all__ = ["Explorer"]


def __getattr__(name: str) -> Any:
    if name != "Explorer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .views.notebook import Explorer  # only this needs Panel

    return Explorer
