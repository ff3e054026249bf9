"""Array types, and arithmetic that all the statistics share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Statistics = dict[str, Floats]  # columns of the results, each [batch, item] and NaN without an estimate

Z_95 = float(special.ndtri(0.975))


def divide(top: Any, bottom: Any, otherwise: float = 0.0) -> Floats:
    """top / bottom, and `otherwise` where bottom is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient: Floats = np.asarray(np.true_divide(top, bottom))
    np.copyto(quotient, otherwise, where=bottom == 0)
    return quotient


def chi_square_p(chi_square: Floats) -> Floats:
    """The upper tail on one degree of freedom: that of a normal deviate's square."""
    return np.asarray(2 * special.ndtr(-np.sqrt(chi_square)))
