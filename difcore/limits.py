"""The three conditions under which flags deserve less trust."""

from dataclasses import dataclass

import numpy as np

from difcore.arrays import Bools, divide
from difcore.counts.table import FOCAL, REFERENCE, Counts, Moments
from difcore.methods.sibtest import anchor_by_form, coefficient_alpha
from difcore.settings import Settings

SMALL_GROUP = 500
FEW_ITEMS = 10
# Test lengths, and the gaps in ability (SD) at which about 5% of their clean items get flagged.
TOLERABLE_GAP = ((10, 14, 40), (0.85, 1.05, 1.4))


@dataclass(frozen=True)
class Limits:
    """The typical item's smaller group and form length, and the groups' gap in true score, in SDs.

    `length` is None under an outside score, to which the limits of short tests do not apply, and both
    are None where no item had enough examinees.
    """

    smaller_group: int | None
    length: int | None
    ability_gap: float

    def sentences(self) -> list[str]:
        found = []
        if self.smaller_group and self.smaller_group < SMALL_GROUP:
            found.append(
                f"With under {SMALL_GROUP} examinees in a group (here {self.smaller_group:,}), "
                "moderate DIF is often missed."
            )
        if self.length and self.length < FEW_ITEMS:
            found.append(
                f"With under {FEW_ITEMS} items to match on (here {self.length}), DIF spills onto clean items."
            )
        if self.length and abs(self.ability_gap) >= np.interp(self.length, *TOLERABLE_GAP):
            found.append(
                f"The groups differ widely in ability (about {abs(self.ability_gap):.1f} SD). Matching on "
                f"{self.length} items can't make up for that, so some clean items may be flagged."
            )
        return found


def limits_of(counts: Counts, eligible: Bools, settings: Settings) -> Limits:
    smaller = counts.seen.min(axis=1)
    analyzed = smaller[smaller >= settings.min_group]
    if not len(analyzed):
        return Limits(None, None, 0.0)
    typical = int(np.median(analyzed))
    if counts.outside or not counts.anchor.any():
        return Limits(typical, None, 0.0)
    # Any anchor item's table holds its forms' distributions of the anchor score.
    item, slot = np.nonzero((counts.forms >= 0) & counts.anchor[0][:, None])
    forms, first = np.unique(counts.forms[item, slot], return_index=True)
    weight = counts.weight[0, item[first], :, :, slot[first]].sum(axis=1).swapaxes(0, 1)
    sizes = weight.sum(axis=-1)
    score = Moments(sizes, sizes, weight @ counts.score, weight @ counts.score**2)
    items, variances = anchor_by_form(counts, counts.anchor)
    reliability = coefficient_alpha(items[0][:, forms], variances[0][:, forms], weight)
    true_variance = (score.variance * np.clip(np.nan_to_num(reliability), 0.5, 1)).mean(axis=0)
    gaps = divide(score.mean[FOCAL] - score.mean[REFERENCE], np.sqrt(true_variance))
    lengths = np.bincount(counts.forms[(counts.forms >= 0) & eligible[:, None]])[forms]
    length, gap = np.average([lengths, gaps], axis=1, weights=sizes.sum(axis=0))
    return Limits(typical, round(length), float(gap))
