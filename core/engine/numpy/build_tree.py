"""There is no tree to build."""

from ...arrays import Ints


def by_row(labels: Ints, places: Ints) -> None:
    """They are in the order of the rows already."""
