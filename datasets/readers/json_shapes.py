"""Finding the records in parsed JSON, which programs lay out in many ways."""

import re
from collections.abc import Collection, Iterable
from itertools import chain, islice
from typing import Any

from .. import limits
from ..tables.stacked_header import joined_names
from ..tables.top_rows import YEAR, shape_of

_SAMPLE = 200  # keys in either direction
_NUMBERED_COLUMN = re.compile(r"(?i)([xyvqf]|pc|col(umn)?|dim|var|feat(ure)?|item|pixel)?[ _]?9")


class Number(str):
    """A number as the file has it, digit for digit."""

    __slots__ = ()


def records_in(document: Any, finds_keyed_records: bool, notes: list[str]) -> Iterable[Any]:
    """Return the records or the rows of a parsed file.

    Args:
        document: The file's one value, or a list of those on its lines.
        finds_keyed_records: Whether an object's values may be the rows. Otherwise they are the columns.
        notes: Gets a sentence on which way such an object was taken.

    Raises:
        ValueError: If it holds no list of records, or several.
    """
    if not isinstance(document, dict):
        return document

    # {"columns": ["x"], "data": [[1], [2]]}, which pandas calls "split"
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = _column_names(document["columns"])
        return (dict(zip(names, row)) for row in document["data"])

    # {"count": 2, "results": [{"x": 1}, {"x": 2}]}, as a web service answers
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    lists_of_records = [items for items in lists.values() if items and isinstance(items[0], dict | list)]
    if len(lists_of_records) == 1:
        return lists_of_records[0]
    if lists_of_records:
        raise ValueError("this JSON holds several lists of records; save one")

    # {"count": 2, "users": {"u1": {"x": 1}, "u2": {"x": 2}}}
    objects = [value for value in document.values() if isinstance(value, dict)]
    if finds_keyed_records and len(objects) == 1 and _holds_only(objects[0], dict):
        return records_in(objects[0], finds_keyed_records, notes)

    if _holds_only(document, dict):
        if finds_keyed_records and _values_are_rows(document):
            notes.append(f"Its keys, such as “{next(iter(document))[:40]}”, are read as the names of rows.")
            return _with_ids(document)
        notes.append(f"Its keys, such as “{next(iter(document))[:40]}”, are read as the names of columns.")
        # {"x": {"0": 1, "1": 2}}, as pandas writes by default
        keys = dict.fromkeys(chain.from_iterable(document.values()))
        limits.check_shape(len(keys), len(document))
        return ({name: column.get(key) for name, column in document.items()} for key in keys)

    if len({len(items) for items in lists.values()}) != 1:
        raise ValueError("this JSON holds no list of records")
    if finds_keyed_records and _lists_are_rows(lists):
        return _with_ids({key: dict(enumerate(items, 1)) for key, items in lists.items()})
    # {"x": [1, 2], "y": [3, 4]}
    return (dict(zip(lists, row)) for row in zip(*lists.values()))


def _column_names(columns: list[Any]) -> list[Any]:
    """Name the columns of a "split" file. Those of a MultiIndex are lists."""
    if not columns or not all(isinstance(column, list) for column in columns):
        return columns
    names, _ = joined_names([[str(name) for name in level] for level in zip(*columns)], has_index=False)
    return names


def _holds_only(parts: dict[str, Any], kind: type) -> bool:
    return bool(parts) and all(isinstance(part, kind) for part in parts.values())


def _with_ids(records: dict[str, dict[Any, Any]]) -> Iterable[dict[Any, Any]]:
    """Make each record's key a column of its own."""
    name = "record id" if any("id" in record for record in records.values()) else "id"
    return ({name: key} | record for key, record in records.items())


def _values_are_rows(document: dict[str, dict[str, Any]]) -> bool:
    """Tell records by their keys, {"a": {"x": 1, "y": 2}}, from columns by their names, {"x": {"a": 1, "b": 2}}."""
    parts = list(islice(document.values(), _SAMPLE))
    inner_keys = dict.fromkeys(chain.from_iterable(parts))
    sampled_keys = list(islice(inner_keys, _SAMPLE))
    # A column holds values of one type, and a record often does not.
    parts_are_mixed = any(_are_mixed(map(part.get, sampled_keys)) for part in parts)
    keys_are_mixed = any(_are_mixed(part.get(key) for part in parts) for key in sampled_keys)
    if parts_are_mixed != keys_are_mixed:
        return parts_are_mixed
    if _are_row_numbers(document) != _are_row_numbers(inner_keys):
        return _are_row_numbers(document)
    if _are_row_numbers(inner_keys):  # pandas' columns without names
        return False
    if _are_years(inner_keys):
        return len(document) > len(inner_keys)
    if _are_numbered_columns(document) != _are_numbered_columns(inner_keys):
        return _are_numbered_columns(inner_keys)
    if _are_numbered_alike(document) != _are_numbered_alike(inner_keys):
        return _are_numbered_alike(document)
    return len(document) > len(inner_keys)


def _lists_are_rows(lists: dict[str, list[Any]]) -> bool:
    """Tell {"p1": [1, 2], "p2": [3, 4], "p3": [5, 6]} from columns by their names."""
    length = len(next(iter(lists.values())))
    return len(lists) > length and (_are_numbered_alike(lists) or len(lists) > 3 * length > 3)


def _are_mixed(values: Iterable[Any]) -> bool:
    return len({type(value) for value in values if value is not None}) > 1


def _are_years(keys: Collection[str]) -> bool:
    return all(map(YEAR.fullmatch, islice(keys, _SAMPLE)))


def _are_row_numbers(keys: Collection[str]) -> bool:
    return all(key.isdecimal() for key in islice(keys, _SAMPLE)) and not _are_years(keys)


def _are_numbered_columns(keys: Collection[str]) -> bool:
    return all(_NUMBERED_COLUMN.fullmatch(shape_of(key)) and not key.isdecimal() for key in islice(keys, _SAMPLE))


def _are_numbered_alike(keys: Collection[str]) -> bool:
    """Tell whether keys differ only in their digits, as r1 and r2 do, and are not named as columns are."""
    shapes = {shape_of(key) for key in islice(keys, _SAMPLE)}
    return len(shapes) == 1 < len(keys) and not _NUMBERED_COLUMN.fullmatch(shapes.pop())
