"""The explorer: a page, and a view for notebooks. `Explorer` is the public name; see docs/explorer.md."""

from .notebook import Explorer

__all__ = ["Explorer"]
