"""Entries for a user's own swap rules, algorithms and scikit-learn clusterers."""

import ast
import inspect
import re
import textwrap
import types
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.algorithms.random_swap import resumed
from ...core.custom.checker import is_rule
from ...core.custom.mistakes import code_of
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from . import ALGORITHMS, BUILT_IN, swaps
from .entry import Algorithm, CustomCode
from .narration import error_change, standing
from .overlay import Overlay

Thing = TypeVar("Thing")
WIDEST = 10**9  # of a number that has no range of its own


def register(algorithm: Thing, name: str | None = None) -> Thing:
    """Add a decorated algorithm, a swap rule or a scikit-learn clusterer to every menu, in place of an earlier version.

    It is known by its function's name, with `my_` before one that a built-in algorithm has. It is returned unchanged.
    """
    entered(algorithm, name)
    return algorithm


def entered(thing: Any, name: str | None = None) -> Algorithm:
    """The entry of an algorithm of ours, or a new one."""
    if ours := [one for one in ALGORITHMS.values() if one.function is thing]:
        return ours[0]
    thing = thing() if isinstance(thing, type) and hasattr(thing, "fit_predict") else thing
    if not (callable(thing) or hasattr(thing, "fit_predict")):
        raise ValueError(f"an algorithm is a function or a scikit-learn clusterer, and not {type(thing).__name__}")
    if name is None:
        called = getattr(thing, "__name__", None) or getattr(getattr(thing, "func", type(thing)), "__name__", "")
        name = "my_rule" if called == "<lambda>" else "my_" * (called in (*BUILT_IN, "saved")) + called
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w +-]{0,59}", name) or name in (*BUILT_IN, "saved"):
        raise ValueError(f"name must be some words that no built-in algorithm has, not {name!r}")
    make = _estimator if hasattr(thing, "fit_predict") else _rule if is_rule(thing) else _generator
    words = name.replace("_", " ").split() or [name]
    title = " ".join(words) if any(map(str.isupper, name)) else " ".join(words).capitalize()
    initials = (words[0][0] + words[1][0]).upper() if words[1:] else title[:2]
    title += " (yours)" * (title.lower() in [ALGORITHMS[one].title.lower() for one in BUILT_IN])
    about = " ".join(((inspect.getdoc(getattr(thing, "func", thing))) or "").split("\n\n")[0].split())
    ALGORITHMS[name] = replace(make(thing), name=name, title=title, initials=initials, about=about[:300])
    return ALGORITHMS[name]


def _custom_code(thing: Any, kind: Any, arguments: int) -> CustomCode:
    code = code_of(thing)
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:  # it was typed at a prompt
        lines = [f"{code.co_name}: its source is not at hand"]
        first = 0
    lines = _without_trimmings(textwrap.dedent("".join(lines)).expandtabs(4))
    return CustomCode(thing, kind, code.co_filename, first, lines, dict(_controls(thing, arguments)))


def _without_trimmings(source: str) -> list[str]:
    """Its decorators and its docstring, which is shown elsewhere, become blank lines."""
    lines = source.splitlines()
    with suppress(SyntaxError):  # as of a lambda among other arguments
        if isinstance(function := ast.parse(source).body[0], ast.FunctionDef):
            for node in *function.decorator_list, *function.body[: bool(ast.get_docstring(function))]:
                span = slice(node.lineno - 1, node.end_lineno)
                lines[span] = [""] * len(lines[span])
    return lines


def _controls(function: Any, arguments: int) -> Iterator[tuple[str, param.Parameter]]:
    """For each option that is a number, a truth value or a Literal. `Annotated[int, 1, 9]` gives a range."""
    try:
        hints = get_type_hints(inspect.unwrap(function), include_extras=True)
    except (NameError, TypeError):  # its defaults tell the types then
        hints = {}
    for option in [*inspect.signature(function).parameters.values()][arguments:]:
        if option.name == "weights" or option.kind in (option.VAR_KEYWORD, option.VAR_POSITIONAL):
            continue
        if (default := option.default) is option.empty:
            raise ValueError(f"the option {option.name} needs a default, as in {option.name}: int = 10")
        kind = hints.get(option.name, type(default))
        bounds = []
        label = option.name.replace("_", " ").capitalize()
        if get_origin(kind) in (Union, types.UnionType):
            kind = next(one for one in get_args(kind) if one is not type(None))
        if get_origin(kind) is Annotated:
            kind, *bounds = get_args(kind)
        ranged = len(bounds) == 2 and all(isinstance(bound, int | float) for bound in bounds)
        ranges: Any = {"bounds": tuple(bounds) if ranged else (-WIDEST, WIDEST), "label": label}
        if get_origin(kind) is Literal:
            yield option.name, param.Selector(objects={str(v): v for v in get_args(kind)}, default=default, label=label)
        elif kind is bool:
            yield option.name, param.Boolean(default, label=label)
        elif kind in (int, float) and (default is None or ranged or abs(default) <= WIDEST):
            whole = kind is int and not isinstance(default, float)
            ranges["default"] = default
            yield option.name, param.Integer(**ranges) if whole else param.Number(step=0.1, **ranges)


def _rule(rule: Callable[..., Any]) -> Algorithm:
    def function(
        points: Any,
        k: int,
        *,
        custom_options: dict[str, Any],
        swaps: int = 5000,
        iterations: int | None = 2,
        init: Any = "random",
        **rest: Any,
    ) -> core.Run:
        return core.random_swap(
            points, k, swaps=swaps, iterations=iterations, init=init, choose=partial(rule, **custom_options), **rest
        )

    def resume(run: Setup, step: core.Step) -> core.Run:
        options = run.options["swaps"], run.options["iterations"], run.chosen, partial(rule, **run.custom_options)
        return resumed(step, run.seed, run.source.data.centroids, *options)

    code = {"then repair, tune with k-means, and": "trial-reallocate trial-attract trial-update trial-assign"}
    code["keep the result if the MSE fell"] = "trial-accept trial-reject"
    return replace(swaps.RANDOM, function=function, resume=resume, code=code, custom=_custom_code(rule, "rule", 2))


def _generator(function: Any, code: CustomCode | None = None) -> Algorithm:
    if not inspect.isgeneratorfunction(inspect.unwrap(function)):
        raise ValueError(f"{getattr(function, '__name__', 'it')} must take a step and rng, or yield its centroids")
    function = core.algorithm(function) if inspect.isgeneratorfunction(function) else function
    return Algorithm(
        name="",
        title="",
        initials="",
        about="",
        function=lambda points, k, *, seed, truth, custom_options: function(
            points, k, seed=seed, truth=truth, **custom_options
        ),
        round="round",
        code={},
        sentences={"": _what_changed, Phase.INIT: _what_changed},
        lead=lambda moment: f"Round {moment.round:,}",
        picture=lambda _, moment: Overlay(relabels=len(moment.step.centroids) == len(moment.before.centroids)),
        custom=code or _custom_code(function, "algorithm", 3),
    )


def _what_changed(run: Setup, moment: Moment) -> str:
    new = moment.step.centroids
    old = moment.before.centroids
    phase = f"“{moment.step.phase}”"
    if moment.round == 0:
        return f"{phase} places {count(len(new), 'centroid')}: {standing(run, moment)}."
    if len(new) != len(old):
        deed = f"{'adds' if len(new) > len(old) else 'removes'} {count(abs(len(new) - len(old)), 'centroid')}"
        return f"{phase} {deed}, which makes {len(new):,}, and {error_change(run, moment)}."
    moved = count(np.any(new != old, axis=1).sum(), "centroid")
    changed = count(moment.changed.sum(), "point")
    return f"{phase} moves {moved} and relabels {changed}, and {error_change(run, moment)}."


def _estimator(estimator: Any) -> Algorithm:
    """Its clusters' means are the centroids. It gets one thread, as its rivals do."""
    from sklearn import clone
    from threadpoolctl import threadpool_limits

    def fit(points: Any, k: int, rng: np.random.Generator, weights: Any) -> Iterator[Any]:
        wanted = {"n_clusters": k, "n_components": k, "random_state": int(rng.integers(2**31))}
        wanted = {name: value for name, value in wanted.items() if name in estimator.get_params()}
        wanted = {} if getattr(estimator, "distance_threshold", None) else wanted
        own: Any = clone(estimator)
        weighs = np.any(weights != 1) and "sample_weight" in inspect.signature(own.fit).parameters
        with threadpool_limits(1):
            labels = own.set_params(**wanted).fit_predict(points.copy(), **{"sample_weight": weights} if weighs else {})
        if not (found := np.unique(labels[(labels >= 0) & (weights > 0)]).tolist()):
            raise ValueError("it found no cluster, and took every point for noise")
        yield "fit", [np.average(points[labels == j], axis=0, weights=weights[labels == j]) for j in found]

    return _generator(fit, CustomCode(estimator, "estimator", "", 0, [" ".join(repr(estimator).split())], {}))
