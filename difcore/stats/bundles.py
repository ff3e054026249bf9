"""SIBTEST for a bundle of items: do their effects add up, or cancel out?"""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from difcore.settings import Settings
from difcore.stats.arrays import Z_95, Bools, chi_square_p
from difcore.stats.counts import Counts, Moments
from difcore.stats.sample import Sample
from difcore.stats.sibtest import anchor_by_form, beta_uni, coefficient_alpha
from difcore.stats.tally import form_levels


@dataclass(frozen=True)
class Bundle:
    """β is in points of the bundle's summed score, positive where it is harder for the focal group.

    `low` and `high` bound its 95% interval. All are NaN where there is no estimate.
    `levels` hold the summed score by [group, form, level].
    """

    name: str
    items: tuple[str, ...]
    beta: float
    se: float
    low: float
    high: float
    p: float
    levels: Moments | None = field(default=None, compare=False, repr=False)


def assess_bundle(
    name: str, items: Collection[str], sample: Sample, counts: Counts, settings: Settings
) -> Bundle:
    """Tests the bundle's sum, matched on the anchor without the bundle's items."""
    bundle = np.array([item in items for item in sample.items])
    anchor = counts.anchor[0] & ~bundle
    counted = bundle & counts.enough(settings)[0] if counts.outside else bundle
    levels = _count(sample, counted, anchor)
    reliability = None
    if not counts.outside:
        lengths, variances = anchor_by_form(counts, anchor[None])
        reliability = coefficient_alpha(lengths[0], variances[0], levels.weight)
    beta, se, _ = beta_uni(levels, reliability, settings)
    sizes = (levels.weight if settings.strict_minimums else levels.people).sum(axis=(1, 2))
    if sizes.min() + 1e-6 < settings.min_group or (settings.strict_minimums and counts.apart[0]):
        beta = se = np.array(np.nan)
    numbers = beta, se, beta - Z_95 * se, beta + Z_95 * se, chi_square_p((beta / se) ** 2)
    size, error, low, high, p = map(float, numbers)
    return Bundle(
        name, tuple(item for item in sample.items if item in items), size, error, low, high, p, levels
    )


def _count(sample: Sample, bundle: Bools, anchor: Bools) -> Moments:
    """The bundle's summed score, [group, form, level], by the sum over `anchor`.

    An outside score makes one form of everyone, so there only those who saw the whole bundle count.
    """
    levels = [form_levels(form, anchor[None])[0] for form in sample.forms]
    size = max((int(level.max()) for level in levels), default=0) + 2
    table = np.zeros((4, 2, len(sample.forms) + 1, size))
    for number, (form, level) in enumerate(zip(sample.forms, levels, strict=True)):
        scores = form.scores[0, bundle[form.items]]
        total = np.maximum(scores, 0).sum(axis=0, dtype=np.int32).astype(float)
        people = (scores >= 0).all(axis=0).astype(float) if len(scores) else np.zeros_like(total)
        weight = people if form.weights is None else people * form.weights
        cell = form.group.astype(np.intp) * size + level
        for part, values in zip(table, (people, weight, weight * total, weight * total**2), strict=True):
            part[:, number] = np.bincount(cell, values, 2 * size).reshape(2, size)
    return Moments(*table)
