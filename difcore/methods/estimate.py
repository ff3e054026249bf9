"""What every method returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from difcore.arrays import Floats

Z_95 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Estimate:
    """Arrays [batch, item], NaN where the method has no estimate.

    `effect` is what the cut-offs apply to, turned so that positive means easier for the focal group.
    `statistics` are the columns of the results table, each with its published sign.
    """

    effect: Floats
    p: Floats
    statistics: Mapping[str, Floats]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Of consecutive runs of items."""
        effect, p = np.hstack([part.effect for part in parts]), np.hstack([part.p for part in parts])
        return cls(
            effect,
            p,
            {name: np.hstack([part.statistics[name] for part in parts]) for name in parts[0].statistics},
        )


def chi_square_p(chi_square: Floats) -> Floats:
    """The upper tail on one degree of freedom. Importing SciPy's would take longer than most analyses."""
    tails = map(math.erfc, np.sqrt(chi_square / 2).ravel().tolist())
    return np.fromiter(tails, float).reshape(np.shape(chi_square))
