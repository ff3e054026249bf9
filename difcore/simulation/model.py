"""The three-parameter logistic model, graded for partial credit, and the data sets drawn from it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from difcore.responses import NOT_PRESENTED, Grouping, Responses
from difcore.stats.arrays import Bools, Floats
from difcore.stats.plan import Pair

D = 1.7
PAIR = Pair("Group", "Reference", "Focal")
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
    crossing: bool = False
    steps: Floats | None = None  # [item, cut]: how far above b each further point lies; inf if there is none
    abilities: Floats | None = None  # [group, value]: equally likely abilities, in place of normal ones
    booklets: Bools | None = None  # [booklet, item]
    shares: Floats | None = None  # of the examinees who get each booklet
    routed: bool = False  # to the booklets in their order, by the score on the items that all share
    weight_sds: tuple[float, float] = (0, 0)  # of the groups' log weights

    @property
    def is_plain(self) -> bool:
        """Does everyone have a right or wrong answer to every item, and the same weight?"""
        return self.steps is None and self.booklets is None and not any(self.weight_sds)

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
        rng = np.random.default_rng(seed)
        scores = np.concatenate([self._scores(group, rng) for group in range(2)], axis=1)
        if self.booklets is not None and self.shares is not None:
            standing: Floats = rng.random(scores.shape[1:])
            if self.routed:
                standing = (
                    scores[self.booklets.all(axis=0)].sum(axis=0) + standing
                ).argsort().argsort() / len(standing)
            given = np.searchsorted(self.shares.cumsum()[:-1], standing)
            scores[~self.booklets.T[:, given]] = NOT_PRESENTED
        return scores

    def responses(self, *seed: int) -> Responses:
        """The same data set as the analysis takes it, with its weights."""
        sds = np.repeat(self.weight_sds, self.sizes)
        weights = np.random.default_rng([*seed, 1]).lognormal(0, sds) if sds.any() else None
        grouping = Grouping(
            (PAIR.focal, PAIR.reference), np.repeat(np.array([1, 0], dtype=np.int16), self.sizes)
        )
        return Responses(
            self.items, self.draw(*seed), {PAIR.group: grouping}, (0,) * len(self.a), weights=weights
        )

    def _scores(self, group: int, rng: np.random.Generator) -> NDArray[np.int8]:
        if self.abilities is None:
            drawn = rng.normal((0, self.focal_mean)[group], 1, self.sizes[group])
        else:
            drawn = rng.choice(self.abilities[group], self.sizes[group])
        # Single precision is twice as fast, and ample.
        ability, (a, b, c) = drawn.astype(np.float32), self.parameters()[group, ..., None].astype(np.float32)
        luck = rng.random((len(a), len(ability)), dtype=np.float32)
        with np.errstate(over="ignore"):  # far below an item's difficulty, the chance is just c
            scores: NDArray[np.int8] = (luck < chance_correct(ability, a, b, c)).view(np.int8)
            for step in () if self.steps is None else self.steps.T.astype(np.float32):
                has = np.isfinite(step)
                scores[has] += luck[has] < chance_correct(ability, a[has], b[has] + step[has, None], c[has])
        return scores
