"""The tables that come with scikit-learn."""

from typing import Any

from . import frames, selection
from .choices import Choices
from .dataset import Dataset


def table(name: str, label: str, standardise: bool = False) -> Dataset:
    import pandas as pd
    import sklearn.datasets

    found: Any = getattr(sklearn.datasets, f"load_{name}")()
    frame = pd.DataFrame(found.data, columns=found.feature_names)
    frame[label] = pd.Categorical(found.target_names[found.target].astype(str))
    roles = selection.Roles([*found.feature_names], label, None, standardise)
    return selection.dataset(frames.from_frame(frame, Choices()), roles)
