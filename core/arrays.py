"""The array types that the core passes around."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]

Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """Return a read-only view, so that what a step hands out cannot change the run."""
    view = array.view()
    view.flags.writeable = False
    return view
