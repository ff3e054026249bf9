"""The three-parameter logistic model, and the data sets drawn from it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from difcore.stats.arrays import Bools, Floats

D = 1.7
MODERATE, LARGE = 0.5, 1.0  # the gap in difficulty, in SDs of ability, as in Gierl et al. (2000)


def chance_correct(ability: ArrayLike, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Floats:
    """c + (1 − c) / (1 + exp(−1.7 a (θ − b))), broadcast over its arguments."""
    guessing = np.asarray(c)
    chance: Floats = guessing + (1 - guessing) / (1 + np.exp(-D * np.multiply(a, np.subtract(ability, b))))
    return chance


@dataclass(frozen=True, eq=False)
class Design:
    """A test and its two groups. Reference ability is standard normal.

    `a`, `b` and `c` are by item, and lie midway between the groups. `shift` is how much harder each item
    is for the focal group. Where `crossing`, the groups' curves differ in slope instead, by the same area.
    """

    a: Floats
    b: Floats
    c: Floats
    shift: Floats
    sizes: tuple[int, int]
    focal_mean: float = 0.0
    focal_sd: float = 1.0
    crossing: bool = False

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(f"Q{number}" for number in range(1, len(self.a) + 1))

    @property
    def has_dif(self) -> Bools:
        return np.not_equal(self.shift, 0)

    def one_sided(self) -> Self:
        return replace(self, shift=np.abs(self.shift))

    def parameters(self) -> Floats:
        """[group, (a, b, c), item]."""
        side = np.array([[-1], [1]])
        if self.crossing:  # Raju's (1988) unsigned area is (1 − c) 2 ln 2 |1 / a₁ − 1 / a₂| / D
            a, b = self.a * np.exp(-side * np.arcsinh(self.a * self.shift * D / (4 * np.log(2)))), self.b
        else:
            a, b = self.a, self.b + side * self.shift / 2
        return np.stack(np.broadcast_arrays(a, b, self.c), axis=1)

    def draw(self, *seed: int) -> NDArray[np.int8]:
        """One data set [item, examinee], with the reference group first."""
        rng, parts = np.random.default_rng(seed), []
        groups = zip(self.sizes, (0, self.focal_mean), (1, self.focal_sd), self.parameters(), strict=True)
        for size, mean, sd, parameters in groups:  # single precision is twice as fast, and ample
            ability = rng.normal(mean, sd, size).astype(np.float32)
            with np.errstate(over="ignore"):  # far below an item's difficulty, the chance is just c
                chance = chance_correct(ability, *parameters[..., None].astype(np.float32))
            parts.append(rng.random(chance.shape, dtype=np.float32) < chance)
        return np.concatenate(parts, axis=1).view(np.int8)
