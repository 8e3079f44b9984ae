"""What the columns that were not clustered say of the clusters: their mix of categories, and their telling words."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...core.evaluation.sample import some_rows
from ...core.run.protocol import Work
from ...datasets.tables.numerals import MISSING
from ...datasets.tables.selection import is_coded_category
from ...datasets.tables.table import Column, factorized
from .clusters import Clusters

COLUMNS, VALUES = 8, 6  # at most; rarer values are counted together
OTHERS, NO_VALUE = "(others)", "(missing)"
SENTENCE = 4  # words in a cell, on average, from which a column holds sentences
WORDS, WORD_ROWS = 6, 20_000  # of a cluster at most, and the rows that are read for them
TELLING = 3.5  # standard errors by which a word is commoner in a cluster than elsewhere
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’][^\W\d_]+)?")


class Mix(NamedTuple):
    """What a column of categories holds."""

    column: str
    values: list[str]
    shares: np.ndarray  # a row for each cluster, and one for all


class TellingWords(NamedTuple):
    """Of a column of sentences."""

    column: str
    words: list[list[str]]  # for each cluster, the most telling first


class Texts(NamedTuple):
    mixes: list[Mix]
    words: list[TellingWords]


def texts(clusters: Clusters) -> Work[Texts]:
    """Of the columns in which values or words recur, so not of names. The known class has a table of its own."""
    found = Texts([], [])
    chosen = clusters.study.selection
    if not chosen:
        return found
    taken = {*chosen.roles.features, chosen.roles.label, chosen.roles.weight}
    for column in chosen.table.columns:
        if len(found.mixes) + len(found.words) == COLUMNS:
            break
        if column.name in taken or (column.numbers is not None and not is_coded_category(column)):
            continue
        first = [text for text in column.texts(2000) if text not in MISSING]
        distinct = len({*first})
        if distinct > 2 * VALUES and sum(len(_WORD.findall(text)) for text in first) >= SENTENCE * len(first):
            found.words.append(_telling_words(clusters, column, chosen.used))
        elif first and 2 * distinct <= len(first):
            mix = _mix(clusters, column, chosen.used)
            if mix.values[-1] != OTHERS or mix.shares[-1, -1] < 0.9:  # or it is of dates, or the like
                found.mixes.append(mix)
        yield
    return found


def _mix(clusters: Clusters, column: Column, used: np.ndarray) -> Mix:
    codes, spellings = factorized(column.texts(None)[used])
    merged, values = factorized(np.array([NO_VALUE if text in MISSING else text for text in spellings], object))
    codes = merged[codes]
    weights = clusters.weights / clusters.weights.max()

    shown = VALUES + 1 if len(values) == VALUES + 1 else VALUES
    common = np.argsort(-np.bincount(codes, weights), kind="stable")[:shown]
    names = [*values[common], OTHERS] if len(values) > shown else [*values[common]]
    places = np.full(len(values), len(common))
    places[common] = range(len(common))

    masses = np.zeros((clusters.k, len(names)))
    np.add.at(masses, (clusters.labels, places[codes]), weights)
    masses = np.vstack([masses, masses.sum(axis=0)])
    return Mix(column.name, names, masses / np.maximum(masses.sum(axis=1, keepdims=True), 1e-300))


def _telling_words(clusters: Clusters, column: Column, used: np.ndarray) -> TellingWords:
    rows = some_rows(len(clusters.labels), WORD_ROWS)
    labels = clusters.labels[rows]
    counts = [Counter[str]() for _ in range(clusters.k)]  # of the rows that have a word
    for label, text in zip(labels.tolist(), column.texts(None)[used][rows]):
        counts[label].update({*_WORD.findall(text.casefold())})
    totals = Counter[str]()
    for own in counts:
        totals.update(own)

    words = []
    for own, size in zip(counts, np.bincount(labels, minlength=clusters.k).tolist()):
        leads = {word: _lead(count, size, totals[word], len(rows)) for word, count in own.items() if count >= 3}
        best = sorted(leads, key=lambda word: (-leads[word], word))[:WORDS]
        words.append([word for word in best if leads[word] >= TELLING])
    return TellingWords(column.name, words)


def _lead(count: int, size: int, total: int, n: int) -> float:
    """By how many standard errors `count` of a cluster's `size` rows is more than `total` of all n would give."""
    share = total / n
    variance = size * share * (1 - share) * (n - size) / n
    return (count - size * share) / math.sqrt(variance) if variance else 0.0
