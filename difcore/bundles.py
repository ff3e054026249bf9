"""SIBTEST for a bundle of items: do their effects add up, or cancel out?"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from difcore.counts.bundles import count_bundle
from difcore.counts.sample import Sample
from difcore.counts.table import Counts
from difcore.methods.estimate import Z_95, chi_square_p
from difcore.methods.sibtest import anchor_by_form, beta_uni, coefficient_alpha
from difcore.settings import Settings


@dataclass(frozen=True)
class Bundle:
    """β is in points of the bundle's summed score, positive where it is harder for the focal group.

    `low` and `high` bound its 95% interval. All are NaN where there is no estimate.
    """

    name: str
    items: tuple[str, ...]
    beta: float
    se: float
    low: float
    high: float
    p: float


def assess_bundle(
    name: str, items: Collection[str], sample: Sample, counts: Counts, settings: Settings
) -> Bundle:
    """Matched on the anchor without the bundle's items."""
    bundle = np.array([item in items for item in sample.items])
    anchor = counts.anchor[0] & ~bundle
    levels = count_bundle(
        sample, bundle & counts.seen_by(settings.min_group) if counts.outside else bundle, anchor
    )
    reliability = None
    if not counts.outside:
        sizes, variances = anchor_by_form(counts, anchor[None])
        reliability = coefficient_alpha(sizes[0], variances[0], levels.weight)
    beta, se, _ = beta_uni(levels, reliability, settings)
    if levels.people.sum(axis=(1, 2)).min() < settings.min_group:
        beta = se = np.array(np.nan)
    numbers = beta, se, beta - Z_95 * se, beta + Z_95 * se, chi_square_p((beta / se) ** 2)
    return Bundle(name, tuple(item for item in sample.items if item in items), *map(float, numbers))
