"""Array types, and the division that tables with empty cells need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def divide(top: Any, bottom: Any, otherwise: float = 0.0) -> Floats:
    """top / bottom, and `otherwise` where bottom is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient: Floats = np.asarray(np.true_divide(top, bottom))
    np.copyto(quotient, otherwise, where=bottom == 0)
    return quotient
