"""The results as lines for a terminal."""

from ...core.evaluation.choose_k import Ranking
from ...core.evaluation.verdicts import Judgement, Verdict
from ..analysis import shapes
from ..analysis.clusters import Clusters
from ..analysis.study import Study
from ..analysis.texts import Texts
from ..runs.notation import count
from . import formatting, traits, words

LISTED = 20  # clusters, at most


def preparation(study: Study) -> list[str]:
    """Tell what was read and what was done to it, with the flag that undoes each decision."""
    lines = [words.facts(study), *study.data.notes]
    for decision in study.preparation.decisions:
        undoing = f" (To change this: {words.flag_for(decision)})" if decision.option else ""
        lines.append(decision.sentences + undoing)
    return lines


def answer(clusters: Clusters, judgement: Judgement, ranking: Ranking | None, texts: Texts | None) -> list[str]:
    """Give the headline, a line for each cluster, and how well they fit.

    Args:
        clusters: The solution.
        judgement: Its verdicts.
        ranking: The search for k, if there was one.
        texts: What the other columns say of the clusters, if they were read.
    """
    lines = []
    if ranking:
        headline, remark = words.suggestion(ranking, judgement)
        lines.append(f"{headline} {remark}")
    is_suggested = ranking is not None and ranking.suggested == clusters.k
    if not is_suggested:
        lines.append(f"{count(clusters.k, 'cluster')}. {words.standing(judgement)}")
    if clusters.mixture:
        undoing = " (To change this: --shape round)" if shapes.rules_of(clusters.step) else ""
        lines.append(words.ovals(clusters) + undoing)
    if clusters.k > 1:
        lines += _cluster_lines(clusters, judgement, texts)
    return lines + _fit_lines(clusters)


def _cluster_lines(clusters: Clusters, judgement: Judgement, texts: Texts | None) -> list[str]:
    largest = sorted(range(clusters.k), key=lambda j: -clusters.masses[j])[:LISTED]
    by_weight = " by weight" if clusters.study.is_weighted else ""
    lines = ["What sets each apart, with its mean in brackets:"]
    for j in sorted(largest):
        size = f"{count(clusters.sizes[j], 'row')} ({formatting.share(clusters.shares[j])}{by_weight})"
        standing = _standing(judgement.verdicts[j])
        lines.append(f"  Cluster {j}: {size}, {standing}; {traits.description(clusters, j, texts)}.")
    if clusters.k > LISTED:
        lines.append(f"  These are the {LISTED} largest.")
    return lines


def _standing(verdict: Verdict) -> str:
    if verdict.name == "real":
        return "stands apart"
    if verdict.name == "too few":
        return "too few to judge"
    if verdict.name == "slice" and verdict.valley:
        return f"runs into cluster {verdict.valley.neighbour}"
    return "no clear gap around it"


def _fit_lines(clusters: Clusters) -> list[str]:
    step = clusters.step
    lines = []
    if clusters.study.preparation.changes_nothing:  # or else the error would be in no unit of the user's
        lines.append(
            f"MSE {clusters.nmse:.6g}: that is the mean squared error, from rows to the centres of their clusters."
        )
        if step.ci is not None:
            lines.append(f"CI {step.ci}: that is the centroid index, which counts the known classes that were missed.")
    if clusters.ari is not None:
        score = formatting.score(clusters.ari)
        lines.append(f"Agreement with the known classes: {score}, where 1 is the same groups and 0 is chance.")
    return lines
