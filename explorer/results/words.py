"""The results in plain words."""

import math
from collections import Counter

import numpy as np

from ...core.choosing import CLOSE, Ranking
from ...core.stability import RESAMPLES, Check
from ...datasets.table import listed
from ..runs.notation import count
from .clusters import Clusters

NOTABLE = 0.4  # standard deviations, from which a cluster's mean sets it apart
VERDICTS = {
    "real": "Real",
    "unstable": "Unstable",
    "unclear": "Unclear",
    "slice": "A slice",
    "too few": "Too few rows",
    "whole": "All the data",
}


def alike(values: np.ndarray) -> list[str]:
    """With the same decimals: enough for three digits of the largest, and for two of their range."""
    known = values[np.isfinite(values)]
    top, span = float(np.abs(known).max(initial=0)), float(np.ptp(known)) if len(known) else 0
    if not top:
        return ["0" if value == 0 else "–" for value in values]
    size = math.floor(math.log10(top))
    decimals = max(2 - size, 1 - math.floor(math.log10(span)) if span > 1e-9 * top else -999)
    form = f"z,.{max(decimals, 0)}f" if -5 < size < 12 else f"z.{decimals + size}e"
    return [format(value, form).replace("-", "−") if math.isfinite(value) else "–" for value in values]


def number(value: float) -> str:
    """A score between −1 and 1."""
    return f"{value:z.2f}".replace("-", "−") if math.isfinite(value) else "–"


def share(part: float) -> str:
    return "<1%" if 0 < part < 0.005 else ">99%" if 0.995 <= part < 1 - 1e-12 else f"{part:.0%}" if part >= 0 else "–"


def traits(clusters: Clusters, j: int) -> list[tuple[str, str, str]]:
    """What sets a cluster apart, the strongest first: high or low, the column, and its mean there."""
    deviations, means, names = clusters.deviations[j], clusters.means, clusters.source.columns
    strongest = [i for i in np.argsort(-np.abs(deviations), kind="stable")[:3] if abs(deviations[i]) >= NOTABLE]
    return [("high" if deviations[i] > 0 else "low", names[i], alike(means[:, i])[j]) for i in strongest]


def description(clusters: Clusters, j: int) -> str:
    found = ", ".join(f"{way} {column} ({mean})" for way, column, mean in traits(clusters, j))
    return found or ("near the average in every column" if clusters.masses[j] else "empty")


def is_too_few(ranking: Ranking) -> bool:
    """Whether 1 only means that there are not enough rows to tell."""
    return ranking.k == 1 and len(ranking.scores["k"]) < 8


def suggestion(ranking: Ranking) -> tuple[str, str]:
    """A headline, and what there is to add."""
    last = len(ranking.scores["k"])
    if ranking.k == 1:
        cause = f"At no k up to {last} do the rows clearly thin out between the clusters."
        few = "There are too few rows to tell clusters from chance."
        return (
            "No separate clusters.",
            few if is_too_few(ranking) else f"{cause} Any k cuts one cloud into slices.",
        )
    gap, apart = ranking.scores["gap"], ranking.scores["apart"]
    others = listed([*ranking.runners_up]).replace(" and ", " or ")
    remarks = ["The rows bunch up, but the bunches touch, so this is a rough guide."] * (not apart.any())
    remarks += [f"It is a close call: {others} would do nearly as well."] * bool(others)
    remarks += ["The scores still rise at the highest k that was tried, so there may be more."] * ranking.at_limit
    finer = "A higher k fits closer, but its clusters run into each other."
    usual = finer if gap[ranking.k - 1 :].max() > gap[ranking.k - 1] + CLOSE else "No other k comes close."
    return f"Suggested: {count(ranking.k, 'cluster')}.", " ".join(remarks) or usual


def standing(checks: list[Check]) -> str:
    """Of all the clusters together."""
    tally, k = Counter(check.verdict for check in checks), len(checks)
    if tally["whole"]:
        return "One cluster holds all the rows, so there is nothing to tell apart."
    if tally["real"] == k:
        all_ = "Both" if k == 2 else f"All {k:,}"
        return f"{all_} are real: they come back when the rows are resampled, and the rows thin out between them."
    if not tally["real"] and not tally["unstable"] and tally["slice"] > tally["unclear"]:
        return "These are slices of one cloud. They divide it up, but the rows do not clearly thin out at any border."
    kinds = {
        "real": ("is real", "are real"),
        "slice": ("is a slice of a larger cloud", "are slices of a larger cloud"),
        "unclear": ("is unclear", "are unclear"),
        "unstable": ("is unstable", "are unstable"),
        "too few": ("has too few rows to judge", "have too few rows to judge"),
    }
    return f"Of the {k:,}, {listed([f'{tally[v]:,} {said[tally[v] > 1]}' for v, said in kinds.items() if tally[v]])}."


def reason(check: Check) -> str:
    """For a verdict that needs one."""
    other = check.valley and check.valley.neighbour
    return {
        "slice": f"no gap parts it from {other}",
        "unclear": f"its gap to {other} may be chance",
        "unstable": "it often fails to come back",
    }.get(check.verdict, "")


METHOD = (
    f"“Comes back” is the share of {RESAMPLES} resamples of the rows, each clustered anew, in which a cluster is found "
    "again with three quarters of its rows in common. The silhouette runs from −1 to 1: near 0, rows lie as close to "
    "another cluster as to their own. Slices of one cloud can do well on both, so a cluster is called real only if the "
    "rows also thin out between it and each neighbour."
)


def agreement(ari: float) -> str:
    how = "exactly" if ari == 1 else "closely" if ari >= 0.85 else "largely" if ari >= 0.6 else "partly"
    match = f"The clusters {how if ari >= 0.3 else 'hardly'} match the classes"
    return f"{match}. The adjusted Rand index (ARI) is 1 for the same groups, and about 0 for chance."
