"""Naming a user's swap rule, algorithm or scikit-learn clusterer, and adding it to the menus."""

import inspect
import re
from dataclasses import replace
from typing import Any, TypeVar

from ...core.custom.checker import is_rule
from . import ALGORITHMS, BUILT_IN, adapters, saved_solutions
from .entry import Algorithm

Thing = TypeVar("Thing")

LONGEST_ABOUT = 300  # characters
_VALID_NAME = r"\w[\w +-]{0,59}"
_TAKEN_NAMES = {*BUILT_IN, saved_solutions.ENTRY.name}


def protect_registered() -> None:
    """Keep all that is registered now from being replaced, as a site's plugins are from a visitor's code."""
    _TAKEN_NAMES.update(ALGORITHMS)


def register(algorithm: Thing, name: str | None = None) -> Thing:
    """Add a swap rule, an algorithm or a scikit-learn clusterer to every menu and to lessons.

    It replaces whatever was registered under the same name before, so a notebook's cell can be run again. The first
    paragraph of its docstring becomes its description. Each option of a function that is an `int`, a `float`, a `bool`
    or a `Literal` becomes a control, and `Annotated[int, 1, 20]` gives a number a range.

    Args:
        algorithm: One of these three.
            A swap rule, `rule(step, rng)`, which returns the index of a centroid and its new position, shape (d,).
            A generator of `(points, k, rng)`, as for `core.algorithm`, with or without that decorator.
            A scikit-learn clusterer, or its class. It gets k and the seed if it has parameters for them, and one
            thread. The means of its clusters become the centroids.
        name: What links, lessons and `algorithm=` call it: up to 60 letters, digits, spaces, `_`, `+` and `-`.
            By default it is the name of the function or class, with `my_` in front if a built-in algorithm has it.

    Returns:
        `algorithm` itself, so that this can be used as a decorator.

    Raises:
        ValueError: If it is none of the three, one of its options has no default, or the name is not allowed.
    """
    entered(algorithm, name)
    return algorithm


def entered(thing: Any, name: str | None = None) -> Algorithm:
    """Register something as `register` does, and return its entry. A built-in function has one already."""
    for entry in ALGORITHMS.values():
        if entry.function is thing:
            return entry
    if isinstance(thing, type) and _is_estimator(thing):
        thing = thing()
    if not (callable(thing) or _is_estimator(thing)):
        raise ValueError(f"an algorithm is a function or a scikit-learn clusterer, and not {type(thing).__name__}")
    if name is None:
        name = default_name(thing)
    if not isinstance(name, str) or not re.fullmatch(_VALID_NAME, name) or name in _TAKEN_NAMES:
        raise ValueError(f"name must be some words that no built-in algorithm has, not {name!r}")

    entry = replace(_unnamed_entry(thing), name=name, title=_title(name), initials=_initials(name), about=_about(thing))
    ALGORITHMS[name] = entry
    return entry


def _is_estimator(thing: Any) -> bool:
    return hasattr(thing, "fit_predict")


def _unnamed_entry(thing: Any) -> Algorithm:
    if _is_estimator(thing):
        return adapters.estimator_entry(thing)
    if is_rule(thing):
        return adapters.rule_entry(thing)
    return adapters.generator_entry(thing)


def default_name(thing: Any) -> str:
    """Return the name that something gets if it is given none."""
    name = getattr(thing, "__name__", None)
    if not name:
        maker = getattr(thing, "func", type(thing))  # the function of a partial, or the class of an object
        name = getattr(maker, "__name__", "")
    if name == "<lambda>":
        name = "my_rule"
    while name in _TAKEN_NAMES:
        name = f"my_{name}"
    return name


def _words(name: str) -> list[str]:
    return name.replace("_", " ").split() or [name]


def _as_phrase(name: str) -> str:
    """Turn “my_rule” into “My rule”. A name that has capitals keeps its spelling."""
    phrase = " ".join(_words(name))
    has_capitals = any(letter.isupper() for letter in name)
    return phrase if has_capitals else phrase.capitalize()


def _title(name: str) -> str:
    title = _as_phrase(name)
    built_in_titles = [ALGORITHMS[built_in].title.lower() for built_in in BUILT_IN]
    if title.lower() in built_in_titles:
        return f"{title} (yours)"
    return title


def _initials(name: str) -> str:
    words = _words(name)
    if len(words) == 1:
        return _as_phrase(name)[:2]
    return (words[0][0] + words[1][0]).upper()


def _about(thing: Any) -> str:
    """Return the first paragraph of its docstring, on one line."""
    documented = getattr(thing, "func", thing)  # a partial's docstring is about partials
    docstring = inspect.getdoc(documented) or ""
    paragraph = docstring.split("\n\n")[0]
    return " ".join(paragraph.split())[:LONGEST_ABOUT]
