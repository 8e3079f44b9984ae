"""Controls, which are `param` declarations: making them for a user's function, and which values they take."""

import inspect
import types
from collections.abc import Callable
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import param

INSTEAD_OF = " instead of"  # after the name of a chosen option: the default that it had then
WIDEST = 10**9  # the bound of a number that has no range of its own


def misfit(control: Any, value: Any) -> str | None:
    """Return a sentence that says what a control allows, or None if it allows this value."""
    if value is None and control.allow_None:
        return None
    if isinstance(control, param.Number):
        return _number_misfit(control, value)
    if type(control) is param.Selector:
        allowed = list(control.objects)
        if value not in allowed:
            return f"{control.label} must be one of {', '.join(map(str, allowed))}."
    if type(control) is param.Boolean and not isinstance(value, bool):
        return f"{control.label} must be true or false."
    return None


def _number_misfit(control: Any, value: Any) -> str | None:
    low, high = control.bounds
    is_whole = isinstance(control, param.Integer)
    allowed_types = (int,) if is_whole else (int, float)
    if type(value) in allowed_types and low <= value <= high:
        return None
    noun = "whole number" if is_whole else "number"
    return f"{control.label} must be a {noun} from {low:,} to {high:,}."


def current_value(control: param.Parameter, setting: str, chosen: dict[str, Any]) -> Any:
    """Return what the visitor chose for a custom option, or else its default.

    An edit of the code undoes the choice if it changes the default, or leaves no room for the chosen value.
    """
    value = chosen.get(setting, control.default)
    default_then = chosen.get(setting + INSTEAD_OF, control.default)
    if default_then != control.default or misfit(control, value):
        return control.default
    return value


def controls_of(function: Callable[..., Any], supplied: int) -> dict[str, param.Parameter]:
    """Make a control for each option of a user's function that is a number, a truth value or a Literal.

    Args:
        function: A swap rule or a decorated algorithm.
        supplied: How many of its first parameters are no options, since the core supplies them.

    Raises:
        ValueError: If an option has no default.
    """
    try:
        hints = get_type_hints(inspect.unwrap(function), include_extras=True)
    except (NameError, TypeError):  # its defaults tell the types then
        hints = {}
    controls = {}
    parameters = list(inspect.signature(function).parameters.values())
    for option in parameters[supplied:]:
        if option.name == "weights" or option.kind in (option.VAR_KEYWORD, option.VAR_POSITIONAL):
            continue
        if option.default is option.empty:
            raise ValueError(f"the option {option.name} needs a default, as in {option.name}: int = 10")
        label = option.name.replace("_", " ").capitalize()
        hint = hints.get(option.name, type(option.default))
        control = _control(hint, option.default, label)
        if control is not None:
            controls[option.name] = control
    return controls


def _control(hint: Any, default: Any, label: str) -> param.Parameter | None:
    if get_origin(hint) in (Union, types.UnionType):
        hint = next(member for member in get_args(hint) if member is not type(None))
    extras = []
    if get_origin(hint) is Annotated:
        hint, *extras = get_args(hint)

    if get_origin(hint) is Literal:
        return param.Selector(objects={str(value): value for value in get_args(hint)}, default=default, label=label)
    if hint is bool:
        return param.Boolean(default, label=label)
    if hint in (int, float):
        return _number_control(hint, extras, default, label)
    return None


def _number_control(hint: type, extras: list[Any], default: Any, label: str) -> param.Parameter | None:
    """Make a control for a number. The `extras` of `Annotated[int, 1, 9]` give it a range."""
    if len(extras) == 2 and all(isinstance(extra, int | float) for extra in extras):
        bounds = (extras[0], extras[1])
    elif default is None or abs(default) <= WIDEST:
        bounds = (-WIDEST, WIDEST)
    else:
        return None
    if hint is int and not isinstance(default, float):
        return param.Integer(default=default, bounds=bounds, label=label)
    return param.Number(default=default, bounds=bounds, step=0.1, label=label)
