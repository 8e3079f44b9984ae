"""Checking the values that a page, a link or a lesson sends."""

from typing import Any

import param

from ..algorithms import PLAIN, named
from ..algorithms.controls import INSTEAD_OF, misfit
from .groups import Values

MOST_OPTIONS = 1000
LAST_TRIAL = 200_000  # in which a swap can be made by hand
LONGEST_NAME = 200


def check(declared: Any, values: Values) -> None:
    """Raise a ValueError that says what is allowed, unless each value fits its declaration in `Settings.param`."""
    for name, value in values.items():
        if name == "name" or name not in declared:  # param gives every class a `name`
            raise ValueError(f"{name!r} is no setting")
        setting = declared[name]
        if rule := misfit(setting, value):
            raise ValueError(rule)
        if isinstance(setting, param.List) and not isinstance(value, list):
            raise ValueError(f"{setting.label} must be a list.")

    for algorithm in [*values.get("rivals", []), *values.get("studied", []), values.get("algorithm", PLAIN.name)]:
        named(algorithm)  # which raises if it is not loaded
    options = values.get("options", {})
    if not isinstance(options, dict) or len(options) > MOST_OPTIONS:
        raise ValueError("Options must be names with values.")
    if not all(map(_is_swap, values.get("chosen", []))):
        raise ValueError("A swap must be a trial, a centroid and a position.")
    if before_swap := values.get("before_swap"):
        check(declared, dict(zip(("k", "start"), before_swap, strict=True)))
    if not all(map(_is_cluster_name, values.get("names", []))):
        raise ValueError("A name must be a row and a short text.")


def with_custom_options(options: Values, changes: Values) -> Values:
    """Return the options of custom algorithms with these changes, which are named “algorithm.option”."""
    options = dict(options)
    for name, value in changes.items():
        algorithm = named(name.rpartition(".")[0])
        control = algorithm.controls.get(name)
        if control is None:
            raise ValueError(f"{name!r} is no setting")
        if value is None:
            value = control.default
        if rule := misfit(control, value):
            raise ValueError(rule)
        options[name] = value
        options[name + INSTEAD_OF] = control.default
    return options


def _is_swap(swap: Any) -> bool:
    if not isinstance(swap, list) or len(swap) != 3:
        return False
    trial = swap[0]
    return type(trial) is int and trial <= LAST_TRIAL


def _is_cluster_name(pair: Any) -> bool:
    if not isinstance(pair, list) or [*map(type, pair)] != [int, str]:
        return False
    row, name = pair
    return 0 <= row < 2**31 and len(name) <= LONGEST_NAME
