"""Mantel-Haenszel for right/wrong items, Mantel's test for partial credit, and the standardized gap."""

import numpy as np

from difcore.stats.arrays import Floats, Statistics, chi_square_p, divide
from difcore.stats.counts import FOCAL, REFERENCE, ItemCounts

DELTA_PER_LOGIT = 2.35
STRATA = (-2, -1)


def mantel_haenszel(counts: ItemCounts) -> Statistics:
    """χ² = (|Σ F − E(F)| − c)² / Σ var(F), where F is the focal group's summed score in a stratum.

    c is 0.5 for a right/wrong item (Holland & Thayer 1988) and 0 otherwise (Mantel 1963).
    """
    moments, pooled, binary = counts.moments, counts.pooled, counts.score_range == 1
    reference, focal = moments.weight[:, :, REFERENCE], moments.weight[:, :, FOCAL]
    surplus = (moments.total[:, :, FOCAL] - focal * pooled.mean).sum(STRATA)
    variance = divide(reference * focal, pooled.weight) * pooled.sample_variance
    chi_square = divide((np.abs(surplus) - 0.5 * binary) ** 2, variance.sum(STRATA), np.nan)

    delta, delta_se = (np.where(binary, value, np.nan) for value in _delta(counts))
    gap, gap_se = _standardized_gap(counts, variance)
    sd = np.where(binary | np.isnan(chi_square), 0, counts.item_sd)
    smd, smd_se = divide(gap, sd, np.nan), divide(gap_se, sd, np.nan)
    statistics = {
        "std_p_dif": gap / counts.score_range,
        "mh_chi2": chi_square,
        "mh_p": chi_square_p(chi_square),
    }
    return statistics | {"mh_delta": delta, "mh_se": delta_se, "mh_smd": smd, "mh_smd_se": smd_se}


def _delta(counts: ItemCounts) -> tuple[Floats, Floats]:
    """Δ = −2.35 ln α, α = Σ (AD / T) / Σ (BC / T), and its Robins-Breslow-Greenland standard error."""
    wrong, right = counts.weight[:, :, 0], counts.weight[:, :, 1]
    a, b, c, d = right[:, :, REFERENCE], wrong[:, :, REFERENCE], right[:, :, FOCAL], wrong[:, :, FOCAL]
    per_total = divide(1.0, counts.pooled.weight)
    r, s = a * d * per_total, b * c * per_total
    p, q = (a + d) * per_total, (b + c) * per_total
    r_sum, s_sum = r.sum(STRATA), s.sum(STRATA)
    with np.errstate(divide="ignore", invalid="ignore"):  # one empty sum makes Δ infinite, two leave none
        variance = (
            (p * r).sum(STRATA) / r_sum**2
            + (p * s + q * r).sum(STRATA) / (r_sum * s_sum)
            + (q * s).sum(STRATA) / s_sum**2
        ) / 2
        return DELTA_PER_LOGIT * np.log(s_sum / r_sum), DELTA_PER_LOGIT * np.sqrt(variance)


def _standardized_gap(counts: ItemCounts, variance: Floats) -> tuple[Floats, Floats]:
    """Focal minus reference mean, weighted by the focal count over the strata that hold both groups
    (Dorans & Kulick 1986), and its standard error from var(F) (Zwick & Thayer 1996)."""
    weight, mean = counts.moments.weight, counts.moments.mean
    reference = weight[:, :, REFERENCE]
    focal = weight[:, :, FOCAL] * (reference > 0)
    gap = (focal * (mean[:, :, FOCAL] - mean[:, :, REFERENCE])).sum(STRATA)
    spread = np.sqrt((divide(focal + reference, reference) ** 2 * variance).sum(STRATA))
    size = focal.sum(STRATA)
    return divide(gap, size, np.nan), divide(spread, size, np.nan)
