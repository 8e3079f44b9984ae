"""Cholesky factors of covariances. On small matrices a call to LAPACK would take longer than a pass over the rows."""

import math

import numpy as np

from ...arrays import Floats
from ..compiled.jit import kernel


@kernel
def factor(covariances: Floats, whiteners: Floats, log_factors: Floats) -> bool:
    """Fill `whiteners`, which are zero, with the inverse factors, and add each density's peak to `log_factors`.

    Returns False if a covariance is not positive definite.
    """
    k, d, _ = covariances.shape
    root = np.empty((d, d))
    for j in range(k):
        for row in range(d):
            for column in range(row + 1):
                rest = covariances[j, row, column]
                for i in range(column):
                    rest -= root[row, i] * root[column, i]
                if column < row:
                    root[row, column] = rest / root[column, column]
                elif rest > 0:
                    root[row, row] = math.sqrt(rest)
                else:
                    return False

            # This row of the inverse follows from those above it.
            inverse = whiteners[j]
            for i in range(row):
                multiple = root[row, i] / root[row, row]
                for column in range(i + 1):
                    inverse[row, column] -= multiple * inverse[i, column]
            inverse[row, row] = 1 / root[row, row]
            log_factors[j] -= math.log(root[row, row]) + math.log(2 * math.pi) / 2
    return True
