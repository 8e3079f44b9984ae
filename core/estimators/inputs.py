"""Checking rows, weights and seeds in the forms that scikit-learn takes."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import validation
from ..arrays import Floats

SPARSE_CELLS = 250_000_000  # the most that sparse input may have, since it is made dense

_validate: Any = validate_data


def checked_rows(estimator: Any, X: Any, **options: Any) -> Any:
    """Check X as scikit-learn does, and make it dense if it is sparse and the estimator takes that."""
    accept_sparse = "csr" if get_tags(estimator).input_tags.sparse else False
    try:
        points = _validate(estimator, X, accept_sparse=accept_sparse, **options)
    except (TypeError, ValueError):
        validation.refuse_pandas_na("X", X)
        raise
    if not hasattr(points, "toarray"):
        return points
    cells = points.shape[0] * points.shape[1]
    if cells > SPARSE_CELLS:
        limit = f"{cells:,} cells, zeros included, and the limit is {SPARSE_CELLS:,}"
        raise ValueError(f"sparse X is made dense, but has {limit}; reduce it with TruncatedSVD")
    return points.toarray()


def new_rows(estimator: Any, X: Any) -> Floats:
    """Check new rows against the fit, and give them the layout that the kernels take."""
    check_is_fitted(estimator)
    return np.require(checked_rows(estimator, X, dtype=np.float64, reset=False), requirements=("C", "W"))


def checked_weights(sample_weight: Any, n: int) -> Floats | None:
    """Check the weights of n rows. One number stands for all of them."""
    if np.isscalar(sample_weight):
        sample_weight = np.full(n, sample_weight)
    return validation.weights(sample_weight, n)


def seed_of(random_state: Any) -> int:
    """Take a whole number as the seed, or else draw one from a `RandomState` or from NumPy's global one."""
    if not isinstance(random_state, Integral):
        random_state = check_random_state(random_state).randint(2**31 - 1)
    return validation.seed(random_state)
