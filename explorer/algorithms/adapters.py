"""Making an entry of each kind of custom code: a swap rule, a generator, or a scikit-learn clusterer.

`custom.py` then gives the entry its name, title, initials and description.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ... import core
from ...core import Phase
from ...core.arrays import Floats
from ...core.custom.mistakes import code_of
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from . import swaps
from .controls import controls_of
from .entry import Algorithm, CustomCode, CustomKind
from .listing import source_lines
from .narration import error_change, standing
from .overlay import Overlay

_AFTER_RULE = {  # the pseudocode below a rule's source
    "then repair, tune with k-means, and": "trial-reallocate trial-attract trial-update trial-assign",
    "keep the result if the MSE fell": "trial-accept trial-reject",
}


def rule_entry(rule: Callable[..., Any]) -> Algorithm:
    """Make an entry for Random Swap with a rule of `(step, rng)` that chooses the swaps."""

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
        choose = partial(rule, **custom_options)
        return core.random_swap(points, k, swaps=swaps, iterations=iterations, init=init, choose=choose, **rest)

    def resume(run: Setup, step: core.Step) -> core.Run:
        return swaps.resume(run, step, choose=partial(rule, **run.custom_options))

    custom = _custom_code(rule, "rule", supplied=2)
    return replace(swaps.RANDOM, function=function, resume=resume, code=_AFTER_RULE, custom=custom)


def generator_entry(generator: Any) -> Algorithm:
    """Make an entry for a generator of `(points, k, rng)`, which may have been decorated with `core.algorithm`."""
    if not inspect.isgeneratorfunction(inspect.unwrap(generator)):
        raise ValueError(f"{getattr(generator, '__name__', 'it')} must take a step and rng, or yield its centroids")
    decorated = core.algorithm(generator) if inspect.isgeneratorfunction(generator) else generator
    return _whole_algorithm_entry(decorated, _custom_code(decorated, "algorithm", supplied=3))


def estimator_entry(estimator: Any) -> Algorithm:
    """Make an entry for a scikit-learn clusterer. It has one step, whose centroids are the means of its clusters."""
    from sklearn import clone
    from threadpoolctl import threadpool_limits

    def fit(points: Any, k: int, rng: np.random.Generator, weights: Any) -> Iterator[Any]:
        parameters = _estimator_parameters(estimator, k, seed=int(rng.integers(2**31)))
        clusterer: Any = clone(estimator)
        fit_options = {}
        if np.any(weights != 1) and "sample_weight" in inspect.signature(clusterer.fit).parameters:
            fit_options["sample_weight"] = weights
        with threadpool_limits(1):  # as its rivals have
            labels = clusterer.set_params(**parameters).fit_predict(points.copy(), **fit_options)
        yield "fit", _cluster_means(points, labels, weights)

    one_line = " ".join(repr(estimator).split())
    custom = CustomCode(estimator, "estimator", file="", first=0, lines=[one_line], controls={})
    return _whole_algorithm_entry(core.algorithm(fit), custom)


def _estimator_parameters(estimator: Any, k: int, seed: int) -> dict[str, int]:
    """Return k and the seed, under the names that this estimator has for them."""
    known = estimator.get_params()
    if getattr(estimator, "distance_threshold", None):  # then it finds its own k, and refuses to be given one
        return {}
    offered = {"n_clusters": k, "n_components": k, "random_state": seed}
    return {name: value for name, value in offered.items() if name in known}


def _cluster_means(points: Floats, labels: np.ndarray, weights: Floats) -> list[Floats]:
    """Return the mean of each cluster that has weight. A negative label marks noise."""
    clusters = np.unique(labels[(labels >= 0) & (weights > 0)]).tolist()
    if not clusters:
        raise ValueError("it found no cluster, and took every point for noise")
    return [np.average(points[labels == j], axis=0, weights=weights[labels == j]) for j in clusters]


def _custom_code(function: Any, kind: CustomKind, supplied: int) -> CustomCode:
    code = code_of(function)
    lines, first = source_lines(code)
    return CustomCode(function, kind, code.co_filename, first, lines, controls_of(function, supplied))


def _whole_algorithm_entry(decorated: Callable[..., core.Run], custom: CustomCode) -> Algorithm:
    def function(points: Any, k: int, *, seed: int, truth: Any, custom_options: dict[str, Any]) -> core.Run:
        return decorated(points, k, seed=seed, truth=truth, **custom_options)

    return Algorithm(
        name="",
        title="",
        initials="",
        about="",
        function=function,
        round="round",
        code={},
        sentences={"": _what_changed, Phase.INIT: _what_changed},
        lead=lambda moment: f"Round {moment.round:,}",
        picture=_picture,
        custom=custom,
    )


def _picture(run: Setup, moment: Moment) -> Overlay:
    """Labels can be compared only while the number of centroids stays the same."""
    return Overlay(relabels=len(moment.step.centroids) == len(moment.before.centroids))


def _what_changed(run: Setup, moment: Moment) -> str:
    """Write a caption for a step of which only the name is known."""
    new = moment.step.centroids
    old = moment.before.centroids
    phase = f"“{moment.step.phase}”"
    if moment.round == 0:
        return f"{phase} places {count(len(new), 'centroid')}: {standing(run, moment)}."
    if len(new) != len(old):
        verb = "adds" if len(new) > len(old) else "removes"
        difference = count(abs(len(new) - len(old)), "centroid")
        return f"{phase} {verb} {difference}, which makes {len(new):,}, and {error_change(run, moment)}."
    moved = count(np.any(new != old, axis=1).sum(), "centroid")
    changed = count(moment.changed.sum(), "point")
    return f"{phase} moves {moved} and relabels {changed}, and {error_change(run, moment)}."
