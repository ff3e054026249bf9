"""The count table from which every statistic and every curve is computed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from difcore.stats.arrays import Bools, Floats, Ints, divide

REFERENCE, FOCAL = 0, 1


@dataclass(frozen=True, eq=False)
class Moments:
    """Examinees, their summed weight, and the weighted sums of a score and of its square, cell by cell."""

    people: Floats
    weight: Floats
    total: Floats
    squares: Floats

    def __getitem__(self, index: Any) -> "Moments":
        return Moments(self.people[index], self.weight[index], self.total[index], self.squares[index])

    def summed(self, axis: int | tuple[int, ...]) -> "Moments":
        return Moments(*(part.sum(axis) for part in (self.people, self.weight, self.total, self.squares)))

    @cached_property
    def mean(self) -> Floats:
        return divide(self.total, self.weight)

    @cached_property
    def variance(self) -> Floats:
        """The variance with divisor n. Rounding error is cleared, so that a constant score has exactly 0."""
        variance = divide(self.squares, self.weight) - self.mean**2
        return variance * (variance > 1e-11)

    @property
    def sample_variance(self) -> Floats:
        """The variance with divisor n − 1, which under weights is n (people − 1) / people."""
        return self.variance * self.people / np.maximum(self.people - 1, 1)


@dataclass(frozen=True, eq=False)
class Counts:
    """`people` and `weight` are indexed [batch, item, category, group, form, level].

    A stratum is a form and a level. The form axis holds only the forms that show the item:
    `forms[item]` numbers them, with -1 as padding. `score[level]` is the matching score, which is the
    sum over `anchor[batch]` and the item unless it comes from `outside`. `seen[item]` is how many of
    each group were presented the item, matched or not. Category 0 is the file's score `lowest[item]`.
    """

    people: Floats
    weight: Floats
    forms: Ints
    score: Floats
    anchor: Bools
    lowest: Ints
    ranges: Ints
    seen: Ints
    outside: bool

    @cached_property
    def moments(self) -> Moments:
        """The moments of the item's score, [batch, item, group, form, level]."""
        return _over_categories(self.people, self.weight)

    @cached_property
    def pooled(self) -> Moments:
        """The moments of the item's score in both groups together, [batch, item, form, level]."""
        return self.moments.summed(2)

    @cached_property
    def by_form(self) -> Moments:
        """The moments of the item's score over all levels, [batch, item, group, form]."""
        people = self.people.sum(-1)
        return _over_categories(people, people if self.weight is self.people else self.weight.sum(-1))

    @cached_property
    def occupied(self) -> Ints:
        """The levels at which anyone stands."""
        return np.flatnonzero(self.people.any(axis=(0, 1, 2, 3, 4)))

    @cached_property
    def item_sd(self) -> Floats:
        return np.sqrt(self.by_form.summed((2, 3)).sample_variance)

    def seen_by(self, fewest: int) -> Bools:
        """The items that at least so many of each group saw."""
        enough: Bools = self.seen.min(axis=1) >= fewest
        return enough

    def of_items(self, items: slice | list[int]) -> Self:
        people = self.people[:, items]
        weight = people if self.weight is self.people else self.weight[:, items]
        about = {name: getattr(self, name)[items] for name in ("forms", "lowest", "ranges", "seen")}
        return replace(self, people=people, weight=weight, anchor=self.anchor[:, items], **about)

    def by_rest_score(self) -> Self:
        """The same table matched without the item itself. An outside score never held it."""
        if self.outside:
            return self
        people = shift_categories(self.people, -1)
        weight = people if self.weight is self.people else shift_categories(self.weight, -1)
        return replace(self, people=people, weight=weight)


def _over_categories(people: Floats, weight: Floats) -> Moments:
    total = squares = weight[:, :, 1]
    for score in range(2, weight.shape[2]):
        total, squares = total + score * weight[:, :, score], squares + score**2 * weight[:, :, score]
    heads = people.sum(2)
    return Moments(heads, heads if weight is people else weight.sum(2), total, squares)


def shift_categories(table: Floats, sign: int) -> Floats:
    """Moves each category of a table [..., category, group, form, level] by its own score."""
    rolled = [np.roll(table[..., score, :, :, :], sign * score, axis=-1) for score in range(table.shape[-4])]
    return np.stack(rolled, axis=-4)
