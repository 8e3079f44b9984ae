"""What the columns that were not clustered say of the clusters: their mix of categories, and their telling words."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...core.evaluation.sample import some_rows
from ...core.run.protocol import Work
from ...datasets.tables.numerals import MISSING_TEXT
from ...datasets.tables.roles import is_coded_category
from ...datasets.tables.table import Column, factorized
from .clusters import Clusters

COLUMNS = 8  # at most
FIRST_ROWS = 2000  # from which it is judged what a column holds

VALUES = 6  # of a column of categories at most; rarer ones are counted together
OTHERS = "(others)"
NO_VALUE = "(missing)"
MOSTLY_OTHERS = 0.9  # the share of rare values from which a column is of dates or the like, and is not shown

SENTENCE = 4  # words in a cell, on average, from which a column holds sentences
WORDS = 6  # of a cluster, at most
WORD_ROWS = 20_000  # that are read for words, at most
LEAST_USES = 3  # rows of a cluster that must have a word
TELLING = 3.5  # standard errors by which a word is commoner in a cluster than elsewhere
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’][^\W\d_]+)?")


class Mix(NamedTuple):
    """What a column of categories holds."""

    column: str
    values: list[str]
    shares: np.ndarray  # a row for each cluster, and one for all


class TellingWords(NamedTuple):
    """The words that mark each cluster, in one column of sentences."""

    column: str
    words: list[list[str]]  # for each cluster, the most telling first


class Texts(NamedTuple):
    """What all the columns that were not clustered say of the clusters."""

    mixes: list[Mix]
    words: list[TellingWords]


def read_texts(clusters: Clusters) -> Work[Texts]:
    """Describe the clusters by the other columns of their table.

    Only columns in which values or words recur are read, and so not those of names. The known class is left out,
    since it has a table of its own.
    """
    texts = Texts([], [])
    selection = clusters.study.selection
    if not selection:
        return texts
    roles = selection.roles
    have_roles = {*roles.features, roles.label, roles.weight}
    for column in selection.table.columns:
        if len(texts.mixes) + len(texts.words) == COLUMNS:
            break
        if column.name in have_roles or _holds_measures(column):
            continue
        first_cells = [text for text in column.texts(FIRST_ROWS) if text not in MISSING_TEXT]
        if _are_sentences(first_cells):
            texts.words.append(_telling_words(clusters, column, selection.used))
        elif _are_categories(first_cells):
            mix = _mix(clusters, column, selection.used)
            share_of_others = mix.shares[-1, -1] if mix.values[-1] == OTHERS else 0
            if share_of_others < MOSTLY_OTHERS:
                texts.mixes.append(mix)
        yield
    return texts


def _holds_measures(column: Column) -> bool:
    return column.numbers is not None and not is_coded_category(column)


def _are_sentences(cells: list[str]) -> bool:
    if len(set(cells)) <= 2 * VALUES:
        return False
    words = sum(len(_WORD.findall(cell)) for cell in cells)
    return words >= SENTENCE * len(cells)


def _are_categories(cells: list[str]) -> bool:
    """Tell whether each value comes at least twice, on average."""
    return 0 < 2 * len(set(cells)) <= len(cells)


def _mix(clusters: Clusters, column: Column, used: np.ndarray) -> Mix:
    """Work out each cluster's share, by weight, of a column's commonest values."""
    spelling_of_point, spellings = factorized(column.texts(None)[used])
    with_gaps_alike = np.array([NO_VALUE if text in MISSING_TEXT else text for text in spellings], object)
    value_of_spelling, values = factorized(with_gaps_alike)
    value_of_point = value_of_spelling[spelling_of_point]
    weights = clusters.weights / clusters.weights.max()

    shown = VALUES + 1 if len(values) == VALUES + 1 else VALUES  # a single other may as well be named
    common = np.argsort(-np.bincount(value_of_point, weights), kind="stable")[:shown]
    names = list(values[common])
    if len(values) > shown:
        names.append(OTHERS)
    place_of_value = np.full(len(values), len(common))
    place_of_value[common] = range(len(common))

    masses = np.zeros((clusters.k, len(names)))
    np.add.at(masses, (clusters.labels, place_of_value[value_of_point]), weights)
    masses = np.vstack([masses, masses.sum(axis=0)])
    totals = np.maximum(masses.sum(axis=1, keepdims=True), 1e-300)  # a cluster may be empty
    return Mix(column.name, names, masses / totals)


def _telling_words(clusters: Clusters, column: Column, used: np.ndarray) -> TellingWords:
    """Find the words that are much commoner in each cluster than in the others, in a sample of the rows."""
    rows = some_rows(len(clusters.labels), WORD_ROWS)
    labels = clusters.labels[rows]
    counts_by_cluster = [Counter[str]() for _ in range(clusters.k)]  # of the rows that have each word
    for label, text in zip(labels.tolist(), column.texts(None)[used][rows]):
        counts_by_cluster[label].update(set(_WORD.findall(text.casefold())))
    totals = Counter[str]()
    for counts in counts_by_cluster:
        totals.update(counts)

    sizes = np.bincount(labels, minlength=clusters.k).tolist()
    words = []
    for counts, size in zip(counts_by_cluster, sizes):
        used_enough = [word for word, count in counts.items() if count >= LEAST_USES]
        leads = {word: _lead(counts[word], size, totals[word], len(rows)) for word in used_enough}
        best = sorted(leads, key=lambda word: (-leads[word], word))[:WORDS]
        words.append([word for word in best if leads[word] >= TELLING])
    return TellingWords(column.name, words)


def _lead(count: int, size: int, total: int, n: int) -> float:
    """Measure how much commoner a word is in a cluster than chance would make it, in standard errors.

    It is in `count` of the cluster's `size` rows, and in `total` of all n rows.
    """
    share = total / n
    variance = size * share * (1 - share) * (n - size) / n
    return (count - size * share) / math.sqrt(variance) if variance else 0.0
