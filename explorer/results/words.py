"""The results in plain words."""

import math
from collections import Counter
from itertools import islice

import numpy as np

from ...core.evaluation.choose_k import CLOSE, Ranking
from ...core.evaluation.stability import RESAMPLES
from ...core.evaluation.verdicts import Judgement, Verdict
from ...datasets.tables.table import listed
from ..analysis.clusters import Clusters
from ..analysis.preparation import dates
from ..analysis.preparation.fitted import Decision
from ..analysis.study import Study
from ..analysis.texts import NO_VALUE, OTHERS, Texts
from ..runs.notation import count

NOTABLE = 0.4  # standard deviations, from which a cluster's mean sets it apart
SWITCHES = {  # what the page calls each option of the preparation
    "standardise": "Standardise",
    "logarithm": "Take logarithms",
    "cap": "Cap extreme values",
    "damp": "Damp noise",
    "fill": "Fill gaps",
    "distance": "Use cosine distance",
}
VERDICTS = {
    "real": "Real",
    "slice": "A slice",
    "too few": "Too few rows",
    "whole": "All the data",
}


def alike(values: np.ndarray) -> list[str]:
    """With the same decimals: enough for three digits of the largest, and for two of their range."""
    known = values[np.isfinite(values)]
    top = float(np.abs(known).max(initial=0))
    span = float(np.ptp(known)) if len(known) else 0
    if not top:
        return ["0" if value == 0 else "–" for value in values]
    size = math.floor(math.log10(top))
    decimals = max(2 - size, 1 - math.floor(math.log10(span)) if span > 1e-9 * top else -999)
    grouping = "" if known.min() >= 1800 and top <= 2100 else ","  # years have none
    form = f"z{grouping}.{max(decimals, 0)}f" if -5 < size < 12 else f"z.{decimals + size}e"
    return [format(value, form).replace("-", "−") if math.isfinite(value) else "–" for value in values]


def number(value: float) -> str:
    """A score between −1 and 1."""
    return f"{value:z.2f}".replace("-", "−") if math.isfinite(value) else "–"


def share(part: float) -> str:
    return "<1%" if 0 < part < 0.005 else ">99%" if 0.995 <= part < 1 - 1e-12 else f"{part:.0%}" if part >= 0 else "–"


def column_values(study: Study, i: int, values: np.ndarray) -> list[str]:
    """Values of coordinate i in its own units: numbers alike, dates as dates, and a category as a share."""
    kind = study.preparation.kinds[i]
    if kind == "date":
        return [dates.written(value) for value in values]
    return [share(value) for value in values] if kind == "category" else alike(values)


def facts(study: Study) -> str:
    """What was clustered."""
    names = [feature.name for feature in study.preparation.features]
    columns = listed(names, 6) if study.data.columns else count(study.d, "dimension")
    skipped = len(study.data.skipped)
    others = f" ({skipped:,} more {'was' if skipped == 1 else 'were'} skipped)" if skipped else ""
    how = ", standardised" if study.selection and study.selection.roles.standardise else ""
    return f"{count(study.n, 'row')}{others}, clustered by {columns}{how}."


def traits(clusters: Clusters, j: int, texts: Texts | None = None) -> list[tuple[str, str, str]]:
    """What sets a cluster apart, the strongest first: a word such as high or low, the column, and its value there."""
    deviations = clusters.deviations[j]
    notable = [i for i in np.argsort(-np.abs(deviations), kind="stable") if abs(deviations[i]) >= NOTABLE]
    found = list(islice(filter(None, (_trait(clusters, j, i) for i in notable)), 3))
    return found + (_text_traits(texts, j) if texts and clusters.k > 1 else [])


def _trait(clusters: Clusters, j: int, i: int) -> tuple[str, str, str] | None:
    """How cluster j differs in coordinate i. A category is told by what the cluster has, and not by what it lacks."""
    study = clusters.study
    feature = study.preparation.owners[i]
    is_above = clusters.deviations[j, i] > 0
    if feature.kind != "category":
        above, below = ("late", "early") if feature.kind == "date" else ("high", "low")
        return above if is_above else below, feature.name, column_values(study, i, clusters.means[:, i])[j]
    title = study.columns[i]
    part = clusters.means[j, i]
    if not is_above and len(feature.categories) != 2:
        return None
    if not is_above:
        title = f"{feature.name}: {feature.categories[1]}"
        part = 1 - part
    return "mostly" if part > 0.5 else "often", title, share(part)


def _text_traits(texts: Texts, j: int) -> list[tuple[str, str, str]]:
    """The category that most marks a cluster, if it is that of most of its rows; and its telling words."""
    leads = [
        (mix.shares[j, i] - mix.shares[-1, i], f"{mix.column}: {value}", mix.shares[j, i])
        for mix in texts.mixes
        for i, value in enumerate(mix.values)
        if value not in (OTHERS, NO_VALUE) and mix.shares[j, i] > 0.5
    ]
    lead, name, part = max(leads, default=(0, "", 0))
    found = [("mostly", name, share(part))] if lead >= 0.2 else []
    return found + [("words in", one.column, ", ".join(one.words[j][:3])) for one in texts.words if one.words[j]]


def description(clusters: Clusters, j: int, texts: Texts | None = None) -> str:
    found = ", ".join(f"{way} {column} ({value})" for way, column, value in traits(clusters, j, texts))
    return found or ("near the average in every column" if clusters.masses[j] else "empty")


def is_too_few(ranking: Ranking) -> bool:
    """Whether 1 only means that there are not enough rows to tell."""
    return not ranking.segments and not ranking.at_limit and ranking.rows < 24


def brief_suggestion(ranking: Ranking) -> str:
    if ranking.kind == "none":
        return "Suggested: 1. No structure was found."
    if ranking.kind == "separate":
        return f"Suggested: {ranking.k}."
    return f"Suggested: {ranking.segments}. These are segments of one cloud."


def suggestion(ranking: Ranking, shown: Judgement) -> tuple[str, str]:
    """A headline, and what there is to add. If the solution that is shown has the suggested k, its judgement counts."""
    k = ranking.suggested
    last = len(ranking.scores["k"])
    if k == 1:
        if ranking.at_limit:
            return f"Nothing fits up to k = {last}.", _limit(ranking)
        if is_too_few(ranking):
            return "No structure found.", "There are too few rows to tell clusters from chance."
        return "No structure found.", f"{_NO_STRUCTURE} Any k would only cut noise into slices."

    kind = shown.kind if len(shown.verdicts) == k else ranking.kind
    if kind == "separate":
        headline = f"Suggested: {k} clusters."
        remarks = ["They are separate: the rows thin out between them."]
    else:
        headline = f"Suggested: {k} segments."
        remarks = ["They are a useful way to divide the rows, but not all are separate groups."]
        if ranking.k == 1 and not any(verdict.name == "real" for verdict in shown.verdicts):
            remarks = ["They run into each other as parts of one cloud, but are a useful way to divide it."]
        if 1 < ranking.k != k:
            remarks.append(f"With k = {ranking.k}, the clusters are separate.")
    if ranking.runners_up:
        others = listed([*ranking.runners_up]).replace(" and ", " or ")
        remarks.append(f"It is a close call: {others} would do nearly as well.")
    if ranking.at_limit:
        remarks.append(_limit(ranking))
    return headline, " ".join(remarks)


_NO_STRUCTURE = "The table has no more structure than its columns have when each is shuffled."


def _limit(ranking: Ranking) -> str:
    limit = f"the limit of {len(ranking.scores['k'])}"
    if ranking.beyond:
        return f"A higher k is better: past {limit}, k = {ranking.beyond} fits well."
    return f"A higher k may be better, past {limit}."


def why_not_the_highest(ranking: Ranking) -> str:
    """Explains the curve, if another k has clearly more merit than the suggested one."""
    merits = np.nan_to_num(ranking.scores["merit"])
    highest = int(merits.argmax()) + 1
    if not ranking.segments or merits[ranking.segments - 1] >= CLOSE * merits.max():
        return ""
    if highest < ranking.segments:
        return f"k = {highest} scores higher, but joins real clusters or has a tiny one."
    return f"k = {highest} scores higher, but its extra clusters are only slices or tiny."


def standing(judgement: Judgement) -> str:
    """Of all the clusters together."""
    tally = Counter(verdict.name for verdict in judgement.verdicts)
    k = len(judgement.verdicts)
    if tally["whole"]:
        return "One cluster holds all the rows, so there is nothing to tell apart."
    if tally["real"] == k:
        return f"{'Both' if k == 2 else f'All {k:,}'} are real: the rows thin out between each and its neighbours."
    if judgement.kind == "none" and tally["slice"]:
        return f"These are slices of one cloud, and no more than that. {_NO_STRUCTURE}"
    if tally["slice"] == k:
        return "These are slices. They differ, but the rows do not clearly thin out between them."
    kinds = {
        "real": ("is real, with a gap around it", "are real, with a gap around each"),
        "slice": ("is a slice that runs into a neighbour", "are slices that run into a neighbour"),
        "too few": ("has too few rows to judge", "have too few rows to judge"),
    }
    parts = [f"{tally[name]:,} {said[tally[name] > 1]}" for name, said in kinds.items() if tally[name]]
    return f"Of the {k:,}, {'; '.join(parts)}."


def reason(verdict: Verdict) -> str:
    """For a verdict that needs one."""
    if verdict.name != "slice" or not verdict.valley:
        return ""
    if verdict.valley.evidence > 1:
        return f"its gap to {verdict.valley.neighbour} may be chance"
    return f"no gap parts it from {verdict.valley.neighbour}"


METHOD = (
    "A cluster is real if the rows thin out between it and each neighbour. "
    f"“Comes back” is the share of {RESAMPLES} resamples of the rows, each clustered anew, in which a cluster is found "
    "again with three quarters of its rows in common. The silhouette runs from −1 to 1: near 0, rows lie as close to "
    "another cluster as to their own. Slices of one cloud can do well on both."
)
SCORES = (
    "Each score sets the spread between clusters against that within them. BIC and the error that is left (SSE) are "
    "better when low, and the others when high. Merit is the silhouette times the root of Calinski-Harabasz."
)


def flag_for(decision: Decision) -> str:
    """The flag of the command that makes a decision the other way."""
    if decision.option == "distance":
        return "--distance euclidean" if decision.is_on else "--distance cosine"
    return f"--no-{decision.option}" if decision.is_on else f"--{decision.option}"


def undoing(decision: Decision) -> str:
    """How to make a decision the other way, in a shell and in Python."""
    value = not decision.is_on
    if decision.option == "distance":
        value = "cosine" if value else "euclidean"
    return f"To change this: {flag_for(decision)}, or in Python {decision.option}={value!r}."


def agreement(ari: float) -> str:
    how = "exactly" if ari == 1 else "closely" if ari >= 0.85 else "largely" if ari >= 0.6 else "partly"
    match = f"The clusters {how if ari >= 0.3 else 'hardly'} match the classes"
    return f"{match}. The adjusted Rand index (ARI) is 1 for the same groups, and about 0 for chance."
