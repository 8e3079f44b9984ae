"""The explorer: a page, a view for notebooks, and the analysis of a table. The names below are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .clustering import cluster, load_model
    from .views.notebook import Explorer

__all__ = ["Explorer", "cluster", "load_model"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = ".views.notebook" if name == "Explorer" else ".clustering"  # only the first needs Panel
    return getattr(import_module(home, __name__), name)
