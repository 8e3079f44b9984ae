"""Suggesting which columns of a table are the features, the known class and the weight."""

import re
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from .classes import could_be_classes
from .table import Column, Table

_ID_NAME = re.compile(r"(?i)id\.?$|^id[\W_]")  # "CustomerID", "userid", "id_shop"
_WORD_ENDING_IN_ID = re.compile(
    r"""
      (?i:paid|acid|lipid|liquid|fluid|solid|humid|valid|grid|hybrid|(cent|ste|thy)roid) $
      (?<![a-z]I[Dd])     # but a capital starts a new word, as in "SpaID"
    | (?i:\b[abmk]id) $   # aid, bid, mid, kid
    """,
    re.VERBOSE,
)
_COUNTER_NAME = re.compile(
    r"""
    (   (^|[\W_]) (index|idx|no|nr|key) \.?      # as the last word: "Order no."
      | ^ (row|node|\#|number|unnamed:\ 0)       # as the whole name; pandas calls an old index "Unnamed: 0"
    ) $
    """,
    re.VERBOSE | re.IGNORECASE,
)
PROBABILITY = "cluster_probability"  # the column that a file of labels has for ovals, which is no feature
_LABEL_NAME = re.compile(
    r"(true[ _])?(class|label|cluster|species|target|kind|group|category|type|variety)(s|es)?", re.IGNORECASE
)
_CATEGORY_NAME = re.compile(
    r"""
      (?i: (^|[\W_])                 # as the last word: "Sales region"
           (branch|category|channel|city|code|country|department|district|ethnicity|gender|occupation|origin
           |province|race|region|sex|state|type|zone)
      ) $
    | [a-z] (Category|Code|Type) $   # or in camel case: "StoreType"
    """,
    re.VERBOSE,
)
# These two are searched in a name's words, which are in lower case and parted by spaces.
_CODE_NAME = re.compile(
    r"""
      \b ( zip\ ?[59]? | (zip|post|postal|pin|bar|area|sort)\ ?codes? | postal | plz | postleitzahl | cep
         | postnummer | postinumero | fips | tract | naics | sic | isbn\ ?(10|13)? | ean | upc | gtin | sku | ssn ) $
    | ^ c[oó]d(e|igo|ice)\  (?!size|len|lines|count)
    | (?<!^source) \ code $
    | \b ( account | card | customer | employee | invoice | member | order | policy | serial | student | ticket )
      \  (number|num|no|nr) $
    """,
    re.VERBOSE,
)
_PHONE_NAME = re.compile(r"\b(phone|telephone|telefon|tel|fax|msisdn)( ?(number|no|nr))?$|\bmobile (number|no)$")
_AMOUNT_FOR_EACH = re.compile(r"(?<!ship)(?<!bill) (per|by|in|to|of|for) ")  # "Income per zip", but not "Ship to zip"
_SMALLEST_CODE = 100  # a column of smaller numbers under such a name holds counts, or a yes and a no
_SMALLEST_PHONE_NUMBER = 10**6
_MOST_CATEGORIES = 100  # a column with more values is not taken for codes of categories
_ROWS_PER_CATEGORY = 4  # and nor is one with fewer rows than this for each value


class Roles(NamedTuple):
    """What each column is for, by name."""

    features: list[str]
    label: str | None = None
    weight: str | None = None
    standardise: bool = False


def suggested(table: Table, label: Any = "auto", weight: Any = None, features: Any = None) -> Roles:
    """Give the columns their roles, and guess those that the user has not given.

    Args:
        table: The table.
        label: The column of known classes, by name or by number from 1; None for none, or "auto" to guess.
        weight: The column of weights. By default the one that the file's format declares, if any.
        features: The columns to cluster. By default all others that hold measurements.

    Raises:
        ValueError: If the table lacks a column that is asked for.
    """
    if weight is not None:
        weight = table.column(weight).name
    chosen = []
    if features is not None:
        chosen = [table.column(name).name for name in np.atleast_1d(features).tolist()]

    if weight is None and table.weight not in (label, *chosen):
        weight = _declared_weight(table)
    if label == "auto":
        label = _guess_label(table, weight, chosen)
    if label is not None:
        label = table.column(label).name
    if features is None:
        chosen = _guess_features(table, label, weight)
    return Roles(chosen, label, weight)


def _declared_weight(table: Table) -> str | None:
    if table.weight and table.column(table.weight).numbers is not None:  # the user may have made it text
        return table.weight
    return None


def _guess_label(table: Table, weight: str | None, features: list[str]) -> str | None:
    free = [column for column in table.columns if column.name != weight and column.name not in features]
    if any(column.name == table.label for column in free):
        return table.label
    if not features and len(free) < 2:  # nothing would be left to cluster
        return None
    return next((column.name for column in free if is_label(table, column)), None)


def _guess_features(table: Table, label: str | None, weight: str | None) -> list[str]:
    features = []
    for column in table.columns:
        if column.name in (label, weight) or why_no_feature(table, column):
            continue
        is_our_earlier_result = bool(label) and column.name == "cluster" and is_label(table, column)
        if not is_our_earlier_result and column.name != PROBABILITY:
            features.append(column.name)
    return features


def is_label(table: Table, column: Column) -> bool:
    """Tell whether a column is named like a class, and has values to match."""
    return bool(_LABEL_NAME.fullmatch(column.name)) and could_be_classes(table, column)


def why_no_feature(table: Table, column: Column) -> str | None:
    """Say why a column is no feature unless it is asked for, or return None if it is one."""
    if column.numbers is None:
        return "text"
    if column.told:
        return None
    if 2 * column.gaps > len(column.numbers):
        return "mostly empty"
    if _is_id(table, column, column.numbers):
        return "an ID"
    if is_coded_category(column):
        return "codes of categories"
    if _is_code(column.name, column.numbers):
        return "codes, and no amounts"
    return None


def describe_role(table: Table, roles: Roles, column: Column) -> str:
    """Say in a few words what a column is, that is no feature."""
    if column.name == roles.weight:
        return "the weight"
    if column.name == roles.label:
        return "the known class"
    return why_no_feature(table, column) or "not chosen"


def is_coded_category(column: Column) -> bool:
    """Tell whether a column's numbers stand for categories, as 1, 2 and 3 do in a column called Region."""
    if column.numbers is None or not _CATEGORY_NAME.search(column.name):
        return False
    values = np.unique(column.numbers[np.isfinite(column.numbers)])
    most = min(_MOST_CATEGORIES, len(column.numbers) // _ROWS_PER_CATEGORY)
    return 1 < len(values) <= most and not np.any(values % 1)


def _is_code(name: str, numbers: Floats) -> bool:
    """Tell whether a column holds postcodes, telephone numbers or the like, which rows may share."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    is_phone = _PHONE_NAME.search(words)
    if _AMOUNT_FOR_EACH.search(words) or (not is_phone and not _CODE_NAME.search(words)):
        return False
    values = numbers[np.isfinite(numbers)]
    if not len(values) or np.any(values % 1) or values.min() < 0:
        return False
    return bool(np.median(values) >= (_SMALLEST_PHONE_NUMBER if is_phone else _SMALLEST_CODE))


def _is_id(table: Table, column: Column, numbers: Floats) -> bool:
    """Tell whether a column of numbers names or counts the rows, and measures nothing."""
    if len(table.columns) == 1:
        return False
    fractions, _ = np.modf(numbers[1:100])
    if np.any(fractions**2 > 0):  # a quick look rules out most columns of measurements
        return False
    values = np.delete(numbers, list(table.faults))
    values = values[np.isfinite(values)]
    if np.any(values != np.round(values)):
        return False

    if column.coded or (column.named and _is_named_like_id(column.name)):
        return True
    is_named_like_counter = column.named and _COUNTER_NAME.search(column.name)
    if is_named_like_counter and (np.all(np.diff(values) >= 0) or _are_distinct(values)):  # a "UV index" is neither
        return True

    counts_rows = len(values) > 2 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))
    if not column.named and any(other.named for other in table.columns):  # the index that pandas or R wrote
        return counts_rows or _are_distinct(values)
    # 1, 2, 3 may also be the x axis of a curve.
    numeric_columns = sum(other.numbers is not None for other in table.columns)
    return counts_rows and column.name.lower() != "x" and numeric_columns > 2


def _is_named_like_id(name: str) -> bool:
    words = name.replace("_", " ")
    return bool(_ID_NAME.search(name)) and not _WORD_ENDING_IN_ID.search(words) and " per " not in words.lower()


def _are_distinct(values: Floats) -> bool:
    return len(np.unique(values)) == len(values)
