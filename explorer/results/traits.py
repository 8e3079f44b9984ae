"""What sets a cluster apart from the others, in a few words."""

from typing import NamedTuple

import numpy as np

from ..analysis.clusters import Clusters
from ..analysis.texts import NO_VALUE, OTHERS, Mix, Texts
from .formatting import column_values, share

NOTABLE = 0.4  # standard deviations, from which a cluster's mean sets it apart
NOTABLE_LEAD = 0.2  # of a category's share in a cluster over that in all rows
MOST_TRAITS = 3  # among the features
MOST_WORDS = 3  # from each column of sentences
_WAYS = {"number": {"above": "high", "below": "low"}, "date": {"above": "late", "below": "early"}}


class Trait(NamedTuple):
    """One way in which a cluster differs, as in "high body_mass_g (5,076)"."""

    way: str  # a word such as "high", "low" or "mostly"
    column: str
    value: str


def description(clusters: Clusters, j: int, texts: Texts | None = None) -> str:
    """Describe cluster j by its traits, in one phrase."""
    traits = traits_of(clusters, j, texts)
    if traits:
        return ", ".join(f"{trait.way} {trait.column} ({trait.value})" for trait in traits)
    return "near the average in every column" if clusters.masses[j] else "empty"


def traits_of(clusters: Clusters, j: int, texts: Texts | None = None) -> list[Trait]:
    """List the traits of cluster j: the strongest among its features, and then any among the other columns."""
    strengths = np.abs(clusters.deviations[j])
    traits = []
    for i in np.argsort(-strengths, kind="stable"):
        if strengths[i] < NOTABLE or len(traits) == MOST_TRAITS:
            break
        if trait := _feature_trait(clusters, j, i):
            traits.append(trait)

    if texts and clusters.k > 1:
        if trait := _leading_category(texts.mixes, j):
            traits.append(trait)
        for telling in texts.words:
            if words := telling.words[j][:MOST_WORDS]:
                traits.append(Trait("words in", telling.column, ", ".join(words)))
    return traits


def _feature_trait(clusters: Clusters, j: int, i: int) -> Trait | None:
    """Say how cluster j differs in coordinate i."""
    feature = clusters.study.preparation.owners[i]
    if feature.kind == "category":
        return _category_trait(clusters, j, i)
    ways = _WAYS[feature.kind]
    way = ways["above"] if clusters.deviations[j, i] > 0 else ways["below"]
    means = column_values(clusters.study, i, clusters.means[:, i])
    return Trait(way, feature.name, means[j])


def _category_trait(clusters: Clusters, j: int, i: int) -> Trait | None:
    """Tell a category by what the cluster has, and not by what it lacks."""
    feature = clusters.study.preparation.owners[i]
    if clusters.deviations[j, i] > 0:
        title = clusters.study.columns[i]
        part = clusters.means[j, i]
    elif len(feature.categories) == 2:  # to lack the one is to have the other
        title = f"{feature.name}: {feature.categories[1]}"
        part = 1 - clusters.means[j, i]
    else:
        return None
    return Trait("mostly" if part > 0.5 else "often", title, share(part))


def _leading_category(mixes: list[Mix], j: int) -> Trait | None:
    """Find the category that most marks cluster j, among those that most of its rows have."""
    candidates = []
    for mix in mixes:
        for value, part, overall in zip(mix.values, mix.shares[j], mix.shares[-1]):
            lead = part - overall
            if value not in (OTHERS, NO_VALUE) and part > 0.5 and lead >= NOTABLE_LEAD:
                candidates.append((lead, f"{mix.column}: {value}", part))
    if not candidates:
        return None
    _, title, part = max(candidates)
    return Trait("mostly", title, share(part))
