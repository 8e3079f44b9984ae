"""Finding a visitor's data again from their description, which links and the history of a reloaded page hold."""

from typing import Any
from weakref import WeakKeyDictionary

from ...datasets.dataset import files_of
from ..runs.source import Source
from .intake import Intake, described

_DECIDING = ("fingerprint", "roles", "preparation")
_descriptions = WeakKeyDictionary[Source, dict[str, Any]]()  # each takes a pass over the numbers


def description_of(source: Source) -> dict[str, Any]:
    """Return what `intake.described` says of a source's data."""
    if source not in _descriptions:
        _descriptions[source] = described(source.data)
    return dict(_descriptions[source])


def matching_source(source: Source | None, description: dict[str, Any]) -> Source | None:
    """Return the described data, if they are `source` or can be read from its files."""
    if source is None:
        return None
    own_description = description_of(source)
    if all(description.get(name) == own_description.get(name) for name in _DECIDING):
        return source
    data = Intake.again(list(files_of(source.data)), description)
    return Source.own(data, source.title) if data else None
