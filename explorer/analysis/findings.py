"""All that is measured or looked up about a solution."""

from typing import NamedTuple

from ...core.evaluation import stability
from ...core.evaluation.choose_k import Ranking
from ...core.evaluation.stability import Stability
from ...core.evaluation.verdicts import Judgement
from ...core.run.protocol import Work
from .clusters import Clusters
from .examples import Examples, look_up_examples
from .shapes import refinement
from .texts import Texts, read_texts


class Findings(NamedTuple):
    """All that the results tell of one solution."""

    clusters: Clusters
    ranking: Ranking
    judgement: Judgement
    stability: Stability
    texts: Texts
    examples: Examples


def judged(clusters: Clusters, ranking: Ranking | None = None) -> Work[Judgement]:
    """Give each cluster its verdict, and the solution its kind. `ranking` is worked out if it is needed."""
    judge = clusters.study.judge
    verdicts = judge.verdicts(clusters.labels[judge.sample.rows], clusters.k)
    if clusters.k == 1:  # which says nothing of the table
        ranking = ranking or (yield from clusters.study.ranked())
        return Judgement(ranking.kind, verdicts)
    judgement = yield from judge.judgement(verdicts)
    if judgement.kind != "none":
        return judgement
    # Clusters on a grid survive shuffling, so only the other k can tell that there are none.
    ranking = ranking or (yield from clusters.study.ranked())
    return Judgement("segments", verdicts) if ranking.segments or ranking.beyond else judgement


def resampled(clusters: Clusters) -> Work[Stability]:
    """Measure how firm each cluster is, by drawing the rows anew and clustering them again."""
    sample = clusters.study.judge.sample
    return stability.measured(sample.points, clusters.labels[sample.rows], clusters.k, refinement(clusters.step))


def findings(clusters: Clusters, ranking: Ranking) -> Work[Findings]:
    """Judge and describe a solution. This is long work, which pauses often.

    Args:
        clusters: The solution.
        ranking: The search for k on the same data.
    """
    judgement = yield from judged(clusters, ranking)
    firmness = yield from resampled(clusters)
    texts = yield from read_texts(clusters)
    examples = yield from look_up_examples(clusters)
    return Findings(clusters, ranking, judgement, firmness, texts, examples)
