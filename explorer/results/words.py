"""The results in plain words."""

from collections import Counter

import numpy as np

from ...core.evaluation.choose_k import CLOSE, Ranking
from ...core.evaluation.stability import RESAMPLES
from ...core.evaluation.verdicts import Judgement, Verdict
from ...datasets.tables.table import listed
from ..analysis import shapes
from ..analysis.clusters import Clusters
from ..analysis.membership import DOUBTFUL
from ..analysis.preparation.fitted import Decision
from ..analysis.study import Study
from ..runs.notation import count

ENOUGH_ROWS = 24  # to tell clusters from chance
NAMED_FEATURES = 6  # at most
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
_NO_STRUCTURE = "The table has no more structure than its columns have when each is shuffled."
_STANDINGS = {  # what is said of one cluster that has a verdict, and of several
    "real": ("is real, with a gap around it", "are real, with a gap around each"),
    "slice": ("is a slice that runs into a neighbour", "are slices that run into a neighbour"),
    "too few": ("has too few rows to judge", "have too few rows to judge"),
}


def facts(study: Study) -> str:
    """Say how many rows were clustered, and by which columns."""
    totals = study.totals
    rows = count(totals.sizes.sum() if totals else study.n, "row")
    if skipped := totals.skipped if totals else len(study.data.skipped):
        verb = "was" if skipped == 1 else "were"
        rows += f" ({skipped:,} more {verb} skipped)"

    names = [feature.name for feature in study.preparation.features]
    columns = listed(names, NAMED_FEATURES) if study.data.columns else count(study.d, "dimension")
    if study.selection and study.selection.roles.standardise:
        columns += ", standardised"
    sentence = f"{rows}, clustered by {columns}."
    if study.counts is None:
        return sentence
    exact = "Sizes, means, centroids and the MSE are exact."
    return f"{sentence} {exact} All else is from a sketch of {study.n:,} rows."


def is_too_few(ranking: Ranking) -> bool:
    """Tell whether a suggested k of 1 only means that there are not enough rows to tell."""
    return not ranking.segments and not ranking.at_limit and ranking.rows < ENOUGH_ROWS


def brief_suggestion(ranking: Ranking) -> str:
    """Give the suggested k in words that fit under a field of the form."""
    if ranking.kind == "none":
        return "Suggested: 1. No structure was found."
    if ranking.kind == "separate":
        return f"Suggested: {ranking.k}."
    return f"Suggested: {ranking.segments}. These are segments of one cloud."


def suggestion(ranking: Ranking, shown: Judgement) -> tuple[str, str]:
    """Return a headline on the suggested k, and what there is to add.

    If the solution that is shown has the suggested k, its judgement counts, and not that of the search.
    """
    k = ranking.suggested
    if k == 1:
        return _no_suggestion(ranking)

    kind = shown.kind if len(shown.verdicts) == k else ranking.kind
    if kind == "separate":
        headline = f"Suggested: {k} clusters."
        remarks = ["They are separate: the rows thin out between them."]
    else:
        headline = f"Suggested: {k} segments."
        if ranking.k == 1 and not any(verdict.name == "real" for verdict in shown.verdicts):
            remarks = ["They run into each other as parts of one cloud, but are a useful way to divide it."]
        else:
            remarks = ["They are a useful way to divide the rows, but not all are separate groups."]
        if ranking.k > 1 and ranking.k != k:
            remarks.append(f"With k = {ranking.k}, the clusters are separate.")

    if ranking.runners_up:
        others = listed(list(ranking.runners_up)).replace(" and ", " or ")
        remarks.append(f"It is a close call: {others} would do nearly as well.")
    if ranking.at_limit:
        remarks.append(_past_the_limit(ranking))
    return headline, " ".join(remarks)


def _no_suggestion(ranking: Ranking) -> tuple[str, str]:
    if ranking.at_limit:
        highest = len(ranking.scores["k"])
        return f"Nothing fits up to k = {highest}.", _past_the_limit(ranking)
    if is_too_few(ranking):
        return "No structure found.", "There are too few rows to tell clusters from chance."
    return "No structure found.", f"{_NO_STRUCTURE} Any k would only cut noise into slices."


def _past_the_limit(ranking: Ranking) -> str:
    limit = f"the limit of {len(ranking.scores['k'])}"
    if ranking.beyond:
        return f"A higher k is better: past {limit}, k = {ranking.beyond} fits well."
    return f"A higher k may be better, past {limit}."


def why_not_the_highest(ranking: Ranking) -> str:
    """Explain the curve, if another k has clearly more merit than the suggested one."""
    merits = np.nan_to_num(ranking.scores["merit"])
    highest = int(merits.argmax()) + 1
    if not ranking.segments or merits[ranking.segments - 1] >= CLOSE * merits.max():
        return ""
    if highest < ranking.segments:
        return f"k = {highest} scores higher, but joins real clusters or has a tiny one."
    return f"k = {highest} scores higher, but its extra clusters are only slices or tiny."


def standing(judgement: Judgement) -> str:
    """Sum up the verdicts of all the clusters."""
    tally = Counter(verdict.name for verdict in judgement.verdicts)
    k = len(judgement.verdicts)
    if tally["whole"]:
        return "One cluster holds all the rows, so there is nothing to tell apart."
    if tally["real"] == k:
        subject = "Both" if k == 2 else f"All {k:,}"
        return f"{subject} are real: the rows thin out between each and its neighbours."
    if judgement.kind == "none" and tally["slice"]:
        return f"These are slices of one cloud, and no more than that. {_NO_STRUCTURE}"
    if tally["slice"] == k:
        return "These are slices. They differ, but the rows do not clearly thin out between them."

    parts = []
    for name, (singular, plural) in _STANDINGS.items():
        if number := tally[name]:
            parts.append(f"{number:,} {singular if number == 1 else plural}")
    return f"Of the {k:,}, {'; '.join(parts)}."


def ovals(clusters: Clusters) -> str:
    """Say that the clusters are ovals, why, and how many rows are in doubt."""
    sentence = "The clusters are ovals, each with its own stretch and tilt."
    rules = shapes.rules_of(clusters.step)
    if rules and shapes.are_supported(rules, clusters.study.d):
        sentence = "The clusters are ovals, which fit held-out rows much better than round clusters do."
    elif rules:
        sentence += " Held-out rows do not call for that."
    doubtful = clusters.doubtful
    if not doubtful:
        return f"{sentence} No row is in doubt."
    verb = "are" if doubtful > 1 else "is"
    return f"{sentence} {count(doubtful, 'row')} {verb} in doubt, with a probability under {DOUBTFUL:.0%}."


def reason(verdict: Verdict) -> str:
    """Say why a cluster is a slice. Other verdicts need no reason."""
    if verdict.name != "slice" or not verdict.valley:
        return ""
    if verdict.valley.evidence > 1:  # in standard errors
        return f"its gap to {verdict.valley.neighbour} may be chance"
    return f"no gap parts it from {verdict.valley.neighbour}"


def flag_for(decision: Decision) -> str:
    """Return the flag of the command that makes a decision the other way."""
    if decision.option == "distance":
        return "--distance euclidean" if decision.is_on else "--distance cosine"
    return f"--no-{decision.option}" if decision.is_on else f"--{decision.option}"


def undoing(decision: Decision) -> str:
    """Say how to make a decision the other way, in a shell and in Python."""
    value = not decision.is_on
    if decision.option == "distance":
        value = "euclidean" if decision.is_on else "cosine"
    return f"To change this: {flag_for(decision)}, or in Python {decision.option}={value!r}."


def agreement(ari: float) -> str:
    """Say what an adjusted Rand index means."""
    if ari == 1:
        how = "exactly"
    elif ari >= 0.85:
        how = "closely"
    elif ari >= 0.6:
        how = "largely"
    elif ari >= 0.3:
        how = "partly"
    else:
        how = "hardly"
    scale = "The adjusted Rand index (ARI) is 1 for the same groups, and about 0 for chance."
    return f"The clusters {how} match the classes. {scale}"
