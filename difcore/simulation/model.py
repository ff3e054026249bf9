"""The three-parameter logistic model."""

import numpy as np
from numpy.typing import ArrayLike

from difcore.arrays import Floats

D = 1.7


def chance_correct(ability: ArrayLike, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Floats:
    """c + (1 − c) / (1 + exp(−1.7 a (θ − b))), broadcast over its arguments."""
    guessing = np.asarray(c)
    chance: Floats = guessing + (1 - guessing) / (1 + np.exp(-D * np.multiply(a, np.subtract(ability, b))))
    return chance
