"""The algorithms that grow from one centroid: global k-means and X-means."""

import math

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.algorithms.xmeans import Split, bic
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from .entry import Algorithm
from .narration import error_change, standing
from .overlay import FADED, Overlay, Shape


def _init(run: Setup, moment: Moment) -> str:
    return f"One centroid stands at the mean of all the points: {standing(run, moment)}."


def _centroid_counter(moment: Moment) -> dict[str, int]:
    return {"Centroids": len(moment.step.centroids)}


def _add(run: Setup, moment: Moment) -> str:
    why = "k-means ends lowest from this one" if run.options["exact"] else "this one is sure to gain most"
    return f"Of {count(moment.context.detail, 'candidate')}, {why}: {error_change(run, moment)}."


def _newest_in_focus(run: Setup, moment: Moment) -> Overlay:
    focus = None if moment.step.phase == Phase.DONE else len(moment.step.centroids) - 1
    return Overlay(focus=focus, relabels=moment.step.phase == Phase.ADD)


GLOBAL = Algorithm(
    name="global_kmeans",
    title="Global k-means",
    initials="GK",
    about="Adds one centroid at a time, at the best point for it.",
    function=core.global_kmeans,
    round="round",
    code={
        "place one centroid at the mean": "init",
        "while there are fewer than k": "",
        "  add one at the best candidate point": "add",
        "  k-means: move centroids to the means": "update",
        "  k-means: assign points to the nearest": "assign",
    },
    settings={
        "exact": param.Boolean(
            False,
            label="Exact",
            doc="Run k-means from every candidate. Otherwise take the largest sure gain, Σ max(D² − ‖x − xᵢ‖², 0).",
        ),
        "candidates": param.Integer(
            None, bounds=(1, 10**6), label="Candidates", doc="Try a random sample of so many points. Left empty, all."
        ),
    },
    sentences={
        Phase.INIT: _init,
        Phase.ADD: _add,
        Phase.DONE: lambda run, moment: f"Growing to {count(run.k, 'centroid')} gives {standing(run, moment)}.",
    },
    lead=lambda moment: f"Centroid {len(moment.step.centroids) - 1}",
    counters=_centroid_counter,
    picture=_newest_in_focus,
)


def _write_bic(value: float) -> str:
    if math.isfinite(value):
        return f"{value:,.1f}".replace("-", "−")
    return "a perfect fit" if value > 0 else "no value"


def _split(run: Setup, moment: Moment) -> str:
    split: Split = moment.context.detail
    members = count((moment.labels(moment.before) == split.cluster).sum(), "point")
    return f"k-means with two centroids divides its {members}, and {error_change(run, moment)}."


def _verdict(run: Setup, moment: Moment) -> str:
    split: Split = moment.context.detail
    change = f"the BIC of its points goes from {_write_bic(split.before)} to {_write_bic(split.after)}"
    if split.forced:
        return f"Split anyway, to look further, as no cluster wanted to: {change}."
    return f"Split: {change}, which is higher." if moment.step.phase == Phase.KEEP else f"Left whole: {change}."


def _done(run: Setup, moment: Moment) -> str:
    score = _write_bic(bic(moment.solution.light()))
    k = len(moment.step.centroids)
    k_max = run.options["k_max"] or 2 * run.k
    clusters = count(k, "cluster")
    if k == k_max:
        clusters += ", the most that it may use"
    return f"The best BIC seen, {score}, came with {clusters}: {standing(run, moment)}."


def _split_picture(run: Setup, moment: Moment) -> Overlay:
    """Join the two halves of the cluster that is being tried, and fade the points of all others."""
    split = moment.context.detail
    if not isinstance(split, Split) or moment.step.phase == Phase.DONE:
        return Overlay()
    halves = moment.so_far[0].centroids[[split.cluster, -1]]
    is_member = moment.labels(moment.earlier[-1].step) == split.cluster
    return Overlay(
        shapes=[Shape(halves, ends=True)],
        opacity=np.where(is_member, 1.0, FADED),
        relabels=moment.step.phase == Phase.SPLIT,
    )


def _xmeans_lead(moment: Moment) -> str:
    attempt = moment.context.attempt
    return f"Cluster {attempt - 1}" if attempt else f"k-means with {len(moment.step.centroids)}"


XMEANS = Algorithm(
    name="xmeans",
    title="X-means",
    initials="XM",
    about="Finds its own k, up to twice the one below, by a score (BIC).",
    function=core.xmeans,
    round="round",
    code={
        "place one centroid at the mean": "init",
        "repeat while clusters split": "",
        "  try each cluster as two": "split",
        "  keep the split if its BIC is higher": "keep discard",
        "  run k-means on all the points": "update assign",
        "return the best BIC seen": "done",
    },
    settings={
        "k_max": param.Integer(None, bounds=(1, 1000), label="Most clusters", doc="Left empty, twice k."),
        "persist": param.Boolean(
            True,
            label="Persist",
            doc="When no split raises the BIC, split the worse half of the clusters anyway. BIC = the log-likelihood "
            "of round Gaussian clusters − k (d + 1) / 2 · ln N.",
        ),
    },
    sentences={
        Phase.INIT: _init,
        Phase.SPLIT: _split,
        Phase.KEEP: _verdict,
        Phase.DISCARD: _verdict,
        Phase.DONE: _done,
    },
    lead=_xmeans_lead,
    counters=_centroid_counter,
    picture=_split_picture,
    badges=("split", "left whole"),
    finds_k="k_max",
    judges=True,
)
