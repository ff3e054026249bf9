"""What taking items out of a test does to the groups' total scores."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from difcore.notes import Note
from difcore.responses import NOT_PRESENTED, Responses
from difcore.stats.analysis import Comparison
from difcore.stats.arrays import Bools, Floats, divide
from difcore.stats.counts import FOCAL, REFERENCE

STRAYS = 0.05  # the share of a group that may lack an item, and is then left out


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


def highest_total(comparison: Comparison) -> int:
    return int((comparison.layout.ranges + comparison.layout.lowest)[comparison.operational].sum())


def common_items(comparison: Comparison) -> Bools:
    """Those that nearly everyone in both groups was presented."""
    return np.asarray((_shares_seen(comparison) >= 1 - STRAYS).all(axis=1))


def why_no_total(comparison: Comparison) -> Note | None:
    """Totals need the common items to be most of the test, and nearly everyone to have seen them all."""
    if min(comparison.run.sizes) < comparison.settings.min_group:
        return Note("no_totals")
    shares, common = _shares_seen(comparison), common_items(comparison)
    in_part = ~common & (shares.min(axis=1) > STRAYS)
    most = common.sum() >= 0.8 * shares.any(axis=1).sum()
    return (
        None
        if most and not in_part.any() and (1 - shares[common]).sum(axis=0).max() <= STRAYS
        else Note("totals_differ")
    )


def _shares_seen(comparison: Comparison) -> Floats:
    """[item, group]. A field-test item counts as seen by no one."""
    return divide(comparison.layout.seen, np.array(comparison.run.sizes)) * comparison.operational[:, None]


class TotalScores:
    """One comparison's examinees, summed once, so that each question costs a pass over its own items.

    Those who did not reach the end are among them, with the lowest score there: they too pass or fail.
    """

    def __init__(self, responses: Responses, comparison: Comparison) -> None:
        pair, items = comparison.pair, np.flatnonzero(common_items(comparison))
        grouping, self.highest = responses.groupings[pair.group], highest_total(comparison)
        member = np.equal.outer([*map(grouping.labels.index, (pair.reference, pair.focal))], grouping.codes)
        rows = np.flatnonzero(member.any(axis=0))
        scores = responses.scores[items].take(rows, axis=1)
        weights = member[:, rows] * (scores.min(axis=0) != NOT_PRESENTED)
        weights = weights * (1.0 if responses.weights is None else responses.weights[rows])
        weights /= weights.sum(axis=1, keepdims=True)

        self.names, self.scores = np.take(responses.items, items), scores.clip(0, out=scores)
        self.lowest, self.ranges = np.take(responses.lowest_scores, items), responses.ranges[items]
        self.group, self.weight = member[FOCAL, rows], weights.sum(axis=0)
        self.total: NDArray[np.int32] = self.scores.sum(axis=0, dtype=np.int32)
        as_numbers = (row.astype(float) for row in self.scores)
        self.variances = np.array(
            [(self.weight @ row**2 - ((weights @ row) ** 2).sum()) / 2 for row in as_numbers]
        )

    def without(self, items: Collection[str], cut_score: float | None) -> Remainder:
        """The cut score keeps its share of the maximum."""
        gone = np.isin(self.names, list(items))
        total = self.total - self.scores[gone].sum(axis=0, dtype=np.int32)
        shares = np.bincount(2 * total + self.group, self.weight, 2 * int(total.max()) + 2).reshape(-1, 2)
        score = np.arange(len(shares)) + self.lowest[~gone].sum()
        means = score @ shares
        variance = round(float((shares * np.subtract.outer(score, means) ** 2).sum(axis=0).mean()), 12)
        gap = divide(means[FOCAL] - means[REFERENCE], np.sqrt(variance), np.nan)

        length, maximum = np.count_nonzero(~gone), int((self.lowest + self.ranges)[~gone].sum())
        alpha = divide(length * (variance - self.variances[~gone].sum()), (length - 1) * variance, np.nan)
        cut = np.nan if cut_score is None or not length else cut_score * maximum / self.highest
        reference, focal = (np.nan,) * 2 if np.isnan(cut) else ((score >= cut - 1e-9) @ shares).tolist()
        return Remainder(tuple(sorted(items)), maximum, float(gap), float(alpha), cut, (reference, focal))

    def at_stake(self, left: Remainder) -> int:
        """The fewest examinees of a group whose passing depends on their answers to the items taken out."""
        above, points = self.total + self.lowest.sum() - left.cut + 1e-9, np.isin(self.names, left.without)
        above -= self.lowest[points].sum()
        return int(
            np.bincount(self.group[(above >= 0) & (above < self.ranges[points].sum())], minlength=2).min()
        )
