"""The tables and photographs that come with scikit-learn. A static site carries them as arrays."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from ..browser import IN_BROWSER

NAMES = ("iris", "wine", "digits", "china.jpg", "flower.jpg")


def arrays(name: str) -> dict[str, Any]:
    """Return a photograph's "pixels", or a table's "data", "columns" and "classes"."""
    if IN_BROWSER:
        return dict(np.load(Path(os.environ["RANDOMSWAP_DATA"]) / f"{name}.npz"))
    import sklearn.datasets

    if name.endswith(".jpg"):
        return {"pixels": sklearn.datasets.load_sample_image(name)}
    table: Any = getattr(sklearn.datasets, f"load_{name}")()
    return {"data": table.data, "columns": np.array(table.feature_names), "classes": table.target_names[table.target]}
