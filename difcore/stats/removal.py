"""What taking items out of a test does to the groups' total scores."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from difcore.notes import Note
from difcore.responses import Responses
from difcore.stats.analysis import Comparison
from difcore.stats.arrays import divide
from difcore.stats.counts import FOCAL, REFERENCE
from difcore.stats.matching import sample_of


@dataclass(frozen=True)
class Remainder:
    """The test without some items. What can't be computed is NaN.

    `gap` is the focal group's mean less the reference group's, over the root of their mean variance.
    `reliability` is coefficient alpha, from variances that are averaged over the two groups.
    """

    without: tuple[str, ...]
    maximum: int
    gap: float
    reliability: float
    cut: float
    pass_rates: tuple[float, float]


def highest_total(responses: Responses) -> int:
    return int(responses.ranges.sum()) + sum(responses.lowest_scores)


def why_no_total(comparison: Comparison) -> Note | None:
    """Totals can be compared only where nearly all examinees were presented the same items."""
    counts, sizes = comparison.counts, np.array(comparison.run.sizes)
    counted = counts.by_form.people[0].sum(axis=-1)
    if not counted.any():
        return Note("no_totals")
    in_part = counted.any(axis=1, keepdims=True) & (counted < (1 if counts.outside else 0.95) * sizes)
    return Note("totals_differ") if counts.forms.max() > 0 or in_part.any() else None


class TotalScores:
    """One comparison's examinees, summed once, so that each question costs a pass over its own items."""

    def __init__(self, responses: Responses, comparison: Comparison) -> None:
        sample = sample_of(responses, comparison.pair, comparison.settings.min_group)
        (self.form,), self.highest = sample.forms, highest_total(responses)
        self.names = np.take(sample.items, self.form.items)
        self.lowest = sample.lowest[self.form.items]
        self.maxima = (responses.ranges + responses.lowest_scores)[self.form.items]
        self.variances = comparison.counts.by_form.variance[0, self.form.items, :, 0].mean(axis=1)
        self.total: NDArray[np.int32] = self.form.scores[0].clip(0).sum(axis=0, dtype=np.int32)

    def without(self, items: Collection[str], cut_score: float | None) -> Remainder:
        """The cut score keeps its share of the maximum."""
        gone = np.isin(self.names, list(items))
        total = self.total - self.form.scores[0, gone].clip(0).sum(axis=0, dtype=np.int32)
        table = np.bincount(2 * total + self.form.group, self.form.weights, 2 * int(total.max()) + 2)
        shares = table.reshape(-1, 2) / table.reshape(-1, 2).sum(axis=0)
        score = np.arange(len(shares)) + self.lowest[~gone].sum()
        means = score @ shares
        variance = float((shares * np.subtract.outer(score, means) ** 2).sum(axis=0).mean())
        gap = divide(means[FOCAL] - means[REFERENCE], np.sqrt(variance), np.nan)

        length, maximum = np.count_nonzero(~gone), int(self.maxima[~gone].sum())
        alpha = divide(length * (variance - self.variances[~gone].sum()), (length - 1) * variance, np.nan)
        cut = np.nan if cut_score is None or not length else cut_score * maximum / self.highest
        reference, focal = (np.nan,) * 2 if np.isnan(cut) else ((score >= cut - 1e-9) @ shares).tolist()
        return Remainder(tuple(sorted(items)), maximum, float(gap), float(alpha), cut, (reference, focal))
