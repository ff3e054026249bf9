"""The conditions under which flags deserve less trust."""

from collections.abc import Iterator

import numpy as np

from difcore.notes import Note
from difcore.settings import Settings
from difcore.stats.arrays import Bools, divide
from difcore.stats.counts import FOCAL, REFERENCE, Counts, Moments
from difcore.stats.sibtest import anchor_by_form, coefficient_alpha

SMALL_GROUP = 500
FEW_ITEMS = 10
# Test lengths, and the gaps in ability (SD) at which about 5% of their clean items get flagged.
TOLERABLE_GAP = ((10, 14, 40), (0.85, 1.05, 1.4))


def cautions(counts: Counts, eligible: Bools, settings: Settings, *, checked: bool) -> Iterator[Note]:
    """`checked` says that the ability check ran, which mends a short test and a wide gap."""
    analyzed = counts.seen.min(axis=1) >= settings.min_group
    if not analyzed.any():
        return
    if counts.apart[0]:
        yield Note("hardly_overlap")
    typical, effective = (
        int(np.median(sizes[analyzed].min(axis=1))) for sizes in (counts.seen, counts.effective)
    )
    if effective < min(SMALL_GROUP, 0.95 * typical):
        yield Note("small_effective_group", limit=SMALL_GROUP, size=typical, effective=effective)
    elif typical < SMALL_GROUP:
        yield Note("small_group", limit=SMALL_GROUP, size=typical)
    refused = settings.strict_minimums and counts.apart[0]
    if checked or refused or counts.outside or not counts.anchor.any():
        return
    length, gap = _length_and_gap(counts, eligible)
    if length < FEW_ITEMS:
        yield Note("few_items", limit=FEW_ITEMS, length=length)
    if abs(gap) >= np.interp(length, *TOLERABLE_GAP):
        yield Note("wide_gap", gap=abs(gap), length=length)


def _length_and_gap(counts: Counts, eligible: Bools) -> tuple[int, float]:
    """The typical form's number of items to match on, and the groups' gap in true score, in SDs."""
    # Any anchor item's table holds its forms' distributions of the anchor score.
    item, slot = np.nonzero((counts.forms >= 0) & counts.anchor[0][:, None])
    forms, first = np.unique(counts.forms[item, slot], return_index=True)
    weight = counts.by_level[0, item[first], :, slot[first]].swapaxes(0, 1)
    sizes = weight.sum(axis=-1)
    score = Moments(sizes, sizes, weight @ counts.score, weight @ counts.score**2)
    items, variances = anchor_by_form(counts, counts.anchor)
    reliability = coefficient_alpha(items[0][:, forms], variances[0][:, forms] / counts.band**2, weight)
    true_variance = (score.variance * np.clip(np.nan_to_num(reliability), 0.5, 1)).mean(axis=0)
    gaps = divide(score.mean[FOCAL] - score.mean[REFERENCE], np.sqrt(true_variance))
    lengths = np.bincount(counts.forms[(counts.forms >= 0) & eligible[:, None]])[forms]
    length, gap = np.average([lengths, gaps], axis=1, weights=sizes.sum(axis=0))
    return round(length), float(gap)
