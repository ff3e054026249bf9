"""An item's mean score along the matching score, from the same counts as its statistics."""

from dataclasses import dataclass

import numpy as np

from difcore.stats.arrays import Z_95, Bools, Floats, divide
from difcore.stats.counts import FOCAL, REFERENCE, Counts, Moments

THIN = 10  # fewer examinees than this make a weak point


@dataclass(frozen=True, eq=False)
class Curves:
    """Bands of score levels. `score`, `first` and `last` are [band], the rest [group, band].

    `mean` is NaN where a group has nobody, and `low` and `high` bound its 95% interval.
    In curves that are `sketched`, `people` are lower bounds, and the outer bands have no end.
    """

    score: Floats
    first: Floats
    last: Floats
    people: Floats
    mean: Floats
    low: Floats
    high: Floats
    sketched: bool = False

    @property
    def thin(self) -> Bools:
        return self.people < THIN

    def difference(self) -> tuple[Floats, Floats, Floats]:
        """Focal minus reference, with Newcombe's interval."""
        gap = self.mean[FOCAL] - self.mean[REFERENCE]
        under, over = self.mean - self.low, self.high - self.mean
        down, up = np.hypot(under[FOCAL], over[REFERENCE]), np.hypot(over[FOCAL], under[REFERENCE])
        return gap, gap - down, gap + up


def band_width(counts: Counts, bands: int) -> int:
    """The narrowest width that gives at most this many bands."""
    return int(np.ptp(counts.occupied)) // bands + 1 if len(counts.occupied) else 1


def banded(strata: Moments, score: Floats, width: int, *, binary: bool) -> Curves:
    """Pools `strata[group, form, level]` over the forms and over `width` levels at a time.

    Within a band both groups are averaged with the focal group's weights, as std_p_dif is. Plain
    pooling would let a gap in ability show as a gap on the item.
    """
    level_size = strata.people.sum(axis=(0, 1))
    levels = np.flatnonzero(level_size)
    bands, band = np.unique((levels - levels[:1]) // width, return_inverse=True)
    member = np.zeros((len(score), len(bands)))
    member[levels, band] = 1

    def pool(values: Floats) -> Floats:
        pooled: Floats = values.sum(axis=-2) @ member
        return pooled

    shared = (strata.people > 0).all(axis=0)
    matched = member @ pool(shared.astype(float)) > 0
    weight = np.where(matched, shared * strata.weight[FOCAL], strata.weight)
    mean = divide(pool(weight * strata.mean), pool(weight), np.nan)
    effective = divide(pool(weight) ** 2, pool(divide(weight**2, strata.weight)), np.nan)
    low, high = interval(strata, mean, effective, binary=binary)
    first = score[levels[np.searchsorted(band, np.arange(len(bands)))]]
    last = score[levels[np.searchsorted(band, np.arange(len(bands)), side="right") - 1]]
    centre = divide((level_size * score) @ member, level_size @ member)
    return Curves(centre, first, last, pool(strata.people * (weight > 0)), mean, low, high)


def interval(strata: Moments, mean: Floats, size: Floats, *, binary: bool) -> tuple[Floats, Floats]:
    """The 95% interval of means of `size` examinees from these strata: Wilson's, for proportions."""
    if binary:
        # statsmodels has it too, but takes most of a second to import.
        share, pull = np.clip(mean, 0, 1), Z_95**2 / size
        centre, reach = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    freedom = np.maximum(strata.people - 1, 0)  # a thin level's own spread says too little, so all are pooled
    margin = Z_95 * np.sqrt(divide((freedom * strata.sample_variance).sum(), freedom.sum()) / size)
    return mean - margin, mean + margin
