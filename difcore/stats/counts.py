"""The count table from which every statistic and every curve is computed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from difcore.settings import Settings
from difcore.stats.arrays import Bools, Floats, Ints, divide

REFERENCE, FOCAL = 0, 1
HARDLY_OVERLAP = 0.95  # of pairs; normal scores are then 2.3 SDs apart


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
class ItemCounts:
    """The counts of some items of one range, for the methods: [batch, item, category, group, form, level].

    `holds_item` says that each item's matching score is the exact sum over the anchor and that item.
    """

    people: Floats
    weight: Floats
    forms: Ints
    score: Floats
    anchor: Bools
    holds_item: bool

    @property
    def score_range(self) -> int:
        return int(self.people.shape[2]) - 1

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
        return self.moments.summed(-1)

    @cached_property
    def item_sd(self) -> Floats:
        return np.sqrt(self.by_form.summed((2, 3)).sample_variance)

    def by_rest_score(self) -> Self:
        """The same table matched without the item itself, where the score holds it."""
        if not self.holds_item:
            return self
        people = shift_categories(self.people, -1)
        weight = people if self.weight is self.people else shift_categories(self.weight, -1)
        return replace(self, people=people, weight=weight)


@dataclass(frozen=True, eq=False)
class Counts:
    """`people` and `weight` are [batch, row, group, form, level]. An item has a row for each category, from
    `first_rows[item]` on; category 0 is the file's score `lowest[item]`.

    A stratum is a form and a level. The form axis holds only the forms that show the item: `forms[item]`
    numbers them, with -1 as padding. `score[level]` is the matching score: the sum over `anchor[batch]` and
    the item; or, if `band` is over 1, the middle of so many sums over the anchor; or one from `outside`.
    `seen[item]` is how many of each group were presented the item, matched or not.
    """

    people: Floats
    weight: Floats
    first_rows: tuple[int, ...]
    forms: Ints
    score: Floats
    anchor: Bools
    lowest: Ints
    ranges: Ints
    seen: Ints
    outside: bool
    band: int

    @property
    def holds_item(self) -> bool:
        return not self.outside and self.band == 1

    @cached_property
    def by_form(self) -> Moments:
        """The moments of each item's score over all levels, [batch, item, group, form]."""
        rows = np.arange(self.people.shape[1])
        score = (rows - np.repeat(self.first_rows, np.diff([*self.first_rows, len(rows)])))[:, None, None]
        people, weight = self.people.sum(-1), self.weight.sum(-1)
        parts = people, weight, weight * score, weight * score**2
        return Moments(*(np.add.reduceat(part, self.first_rows, axis=1) for part in parts))

    @cached_property
    def by_level(self) -> Floats:
        """The weight at each matching score, [batch, item, group, form, level]."""
        return np.add.reduceat(self.weight, self.first_rows, axis=1)

    @cached_property
    def occupied(self) -> Ints:
        """The levels at which anyone stands."""
        return np.flatnonzero(self.people.any(axis=(0, 1, 2, 3)))

    @cached_property
    def effective(self) -> Floats:
        """[item, group]: the number of equally weighted examinees that those who saw the item are worth."""
        total = self.by_form[0].summed(-1)
        return np.minimum(self.seen * divide(total.weight, total.people, 1.0) + 1e-6, self.seen)

    @cached_property
    def apart(self) -> Bools:
        """[batch]: do the groups' scores hardly overlap? That is, does nearly every pair rank one way?"""
        reference, focal = self.by_level[:, :, REFERENCE], self.by_level[:, :, FOCAL]
        ahead = np.vecdot(focal, reference.cumsum(-1) - reference / 2).sum(axis=(1, 2))
        pairs = np.vecdot(focal.sum(-1), reference.sum(-1)).sum(axis=1)
        return np.abs(divide(ahead, pairs, 0.5) - 0.5) > HARDLY_OVERLAP - 0.5

    def enough(self, settings: Settings) -> Bools:
        """[batch, item]: the items that the examinees suffice to analyze."""
        if settings.strict_minimums:
            return np.asarray((self.effective.min(axis=1) >= settings.min_group) & ~self.apart[:, None])
        return np.broadcast_to(self.seen.min(axis=1) >= settings.min_group, self.anchor.shape)

    def of_items(self, items: Ints | list[int]) -> ItemCounts:
        """The items must have one range."""
        rows = np.take(self.first_rows, items)[:, None] + np.arange(self.ranges[items[0]] + 1)
        people = self.people.take(rows, axis=1)
        weight = people if self.weight is self.people else self.weight.take(rows, axis=1)
        return ItemCounts(
            people, weight, self.forms[items], self.score, self.anchor[:, items], self.holds_item
        )


def by_range(ranges: Ints, most: Callable[[int], int]) -> Iterator[Ints]:
    """Runs of positions that have one range, each of at most `most(categories)`."""
    for own in np.unique(ranges).tolist():
        positions, step = np.flatnonzero(ranges == own), most(own + 1)
        yield from (positions[start : start + step] for start in range(0, len(positions), step))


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
