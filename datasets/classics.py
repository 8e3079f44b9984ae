"""The tables that come with scikit-learn."""

from .builtin import sklearn_samples
from .dataset import Dataset
from .readers import data_frames
from .tables import selection
from .tables.table import TEXT


def table(name: str, label: str, standardise: bool = False) -> Dataset:
    found = sklearn_samples.arrays(name)
    features = dict(zip(found["columns"].tolist(), found["data"].T))
    whole = data_frames.from_columns(features | {label: found["classes"].astype(str).astype(TEXT)}, first=0)
    return selection.dataset(whole, selection.Roles([*features], label, None, standardise))
