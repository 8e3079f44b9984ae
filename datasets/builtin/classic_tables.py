"""The tables that come with scikit-learn, as data sets."""

from ..dataset import Dataset
from ..tables import selection, typed_columns
from ..tables.roles import Roles
from ..tables.table import TEXT
from . import sklearn_samples


def classic_table(name: str, label: str, standardise: bool = False) -> Dataset:
    """Load "iris", "wine" or "digits" as if it were a user's table, whose column of classes is named `label`."""
    arrays = sklearn_samples.arrays(name)
    features = dict(zip(arrays["columns"].tolist(), arrays["data"].T))
    classes = arrays["classes"].astype(str).astype(TEXT)
    table = typed_columns.from_columns(features | {label: classes}, first=0)
    return selection.dataset(table, Roles(list(features), label, standardise=standardise))
