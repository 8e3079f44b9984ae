"""The tables that come with scikit-learn."""

from . import frames, samples, selection
from .dataset import Dataset
from .table import TEXT


def table(name: str, label: str, standardise: bool = False) -> Dataset:
    found = samples.arrays(name)
    features = dict(zip(found["columns"].tolist(), found["data"].T))
    whole = frames.from_columns(features | {label: found["classes"].astype(str).astype(TEXT)}, first=0)
    return selection.dataset(whole, selection.Roles([*features], label, None, standardise))
