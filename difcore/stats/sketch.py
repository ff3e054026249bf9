"""Curves to hand out, from which no examinee's answers can be worked back.

Wide bands are not enough. Two bands that differ by one person, in two comparisons or against the whole
group, give that person's answer; and so does one mean of unequal weights. So each mean is also rounded to
steps of two examinees' answers, and a band's size is only ever rounded down.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from difcore.stats.arrays import Floats, Ints, divide
from difcore.stats.counts import FOCAL, Moments
from difcore.stats.curves import THIN, Curves, interval

FEWEST = 5  # of each group; a curve has no point at all with fewer
MOST_BANDS = 12
ROWS = 3 + 4 * 2  # the three fields of `Curves` that are by band, and the four that are by group too

Subject = tuple[str, str, str]  # "item", "option" or "bundle"; its name; and the option


def sketch(strata: Moments, score: Floats, points: int, *, binary: bool) -> Curves:
    """`strata[group, form, level]` in bands of about equal size. An answer is worth up to `points`.

    Both groups are averaged over the strata that they share, with the focal group's weights. A band's size
    is effective: it is small if a few examinees carry most of its weight.
    """
    weight = (strata.people > 0).all(axis=0) * strata.weight[FOCAL]
    squares = divide(weight**2, np.minimum(strata.people, strata.weight)).sum(axis=1)
    by_level = weight.sum(axis=0)
    starts = _starts(by_level, squares)

    def pool(values: Floats) -> Floats:
        return np.add.reduceat(values, starts, axis=-1) if starts else values[..., :0]

    size = _rounded_down(pool(by_level) ** 2 / pool(squares))
    mean = in_steps(pool((weight * strata.mean).sum(axis=1)) / pool(by_level), size, points)
    low, high = (bound.round(2) for bound in interval(strata, mean, size, binary=binary))
    centre = np.array([float(f"{own:.4g}") for own in pool(by_level * score) / pool(by_level)])
    inner = np.array(starts[1:], dtype=int)
    first, last = np.r_[-np.inf, score[inner]], np.r_[score[inner - 1], np.inf]
    return Curves(centre, first[: len(starts)], last[: len(starts)], size, mean, low, high, sketched=True)


def in_steps(mean: Floats, size: Floats, points: int | Ints) -> Floats:
    """Means of `size` examinees, rounded to steps of two answers or more, and to two decimals."""
    step = points / np.clip(size // 2, 1, 100)
    return np.asarray((np.round(mean / step) * step).round(2))


def _starts(weight: Floats, squares: Floats) -> list[int]:
    """Each band's first level. With twice the root of a group's size, no one has half of a band's weight."""
    total, (reference, focal) = np.r_[0, weight.cumsum()].tolist(), np.c_[[0, 0], squares.cumsum(1)].tolist()

    def holds(start: int, end: int, needed: list[float]) -> bool:
        held = (total[end] - total[start]) ** 2 + 1e-6
        return total[end] > total[start] and all(
            held >= own * (sums[end] - sums[start])
            for own, sums in zip(needed, (reference, focal), strict=True)
        )

    whole = divide(weight.sum() ** 2, squares.sum(axis=1))
    needed = np.maximum(2 * np.sqrt(whole), max(THIN, whole.min() / (MOST_BANDS + 0.5))).tolist()
    starts, end = [0], len(weight)
    for level in range(1, end):
        if holds(starts[-1], level, needed):
            starts.append(level)
    while len(starts) > 1 and not holds(starts[-1], end, needed):
        starts.pop()
    return starts if holds(starts[-1], end, [FEWEST, FEWEST]) else []


def _rounded_down(size: Floats) -> Floats:
    """To a multiple of five, or to two digits."""
    unit = np.maximum(FEWEST, 10 ** np.floor(np.log10(size) - 1))
    return np.asarray((size + 1e-4) // unit * unit)


@dataclass(frozen=True, eq=False)
class Sketches:
    """All of a comparison's sketches, as one table [subject, field of `Curves`, band], padded with NaN."""

    subjects: tuple[Subject, ...]
    table: Floats

    @classmethod
    def of(cls, curves: dict[Subject, Curves]) -> Self:
        table = np.full(
            (len(curves), ROWS, max((len(own.score) for own in curves.values()), default=0)), np.nan
        )
        for rows, own in zip(table, curves.values(), strict=True):
            parts = own.score, own.first, own.last, own.people, own.mean, own.low, own.high
            rows[:, : len(own.score)] = np.vstack(parts)
        return cls(tuple(curves), table)

    @cached_property
    def _rows(self) -> dict[Subject, Floats]:
        return dict(zip(self.subjects, self.table, strict=True))

    def get(self, subject: Subject) -> Curves | None:
        if (rows := self._rows.get(subject)) is None:
            return None
        filled = rows[:, ~np.isnan(rows[0])]
        (score, first, last), (people, mean, low, high) = filled[:3], np.split(filled[3:], 4)
        return Curves(score, first, last, people, mean, low, high, sketched=True)
