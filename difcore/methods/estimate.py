"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import erfc

from difcore.arrays import Floats


@dataclass(frozen=True, eq=False)
class Estimate:
    """Arrays [batch, item], NaN where the method has no estimate.

    `effect` is what the cut-offs apply to, turned so that positive means easier for the focal group.
    `statistics` are the columns of the results table, each with its published sign.
    """

    effect: Floats
    p: Floats
    statistics: Mapping[str, Floats]


def chi_square_p(chi_square: Floats) -> Floats:
    """The upper tail on one degree of freedom."""
    p: Floats = erfc(np.sqrt(chi_square / 2))
    return p
