"""The explorer: a page, a view for notebooks, and the analysis of a table. The names below are the public ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .algorithms.custom import register
    from .analysis.inputs import prepare
    from .python_api import cluster, load_model
    from .views.notebook import Explorer, Race

__all__ = ["Explorer", "Race", "cluster", "load_model", "prepare", "register"]
_HOMES = {  # each is imported when it is first used, since the views need Panel
    "Explorer": ".views.notebook",
    "Race": ".views.notebook",
    "cluster": ".python_api",
    "load_model": ".python_api",
    "prepare": ".analysis.inputs",
    "register": ".algorithms.custom",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_HOMES[name], __name__)
    return getattr(module, name)
