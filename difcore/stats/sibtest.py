"""SIBTEST with its regression correction (Shealy & Stout 1993), for items and for bundles."""

import numpy as np

from difcore.settings import Settings
from difcore.stats.arrays import Bools, Floats, Statistics, chi_square_p, divide
from difcore.stats.counts import FOCAL, REFERENCE, Counts, ItemCounts, Moments

STRATA = (-2, -1)


def sibtest(counts: ItemCounts, anchor: tuple[Floats, Floats], settings: Settings) -> Statistics:
    """Each item's β. `anchor` is the whole test's `anchor_by_form`, as `counts` may hold only some items."""
    levels = counts.by_rest_score().moments
    reliability = _rest_reliability(counts, anchor, levels) if counts.holds_item else None
    beta, se, share = beta_uni(levels, reliability, settings)
    p = chi_square_p((beta / se) ** 2)
    smd = divide(beta, np.where(counts.score_range == 1, 0, counts.item_sd), np.nan)
    statistics = {"sibtest_beta": beta, "sibtest_se": se, "sibtest_p": p}
    return statistics | {"sibtest_share_used": share, "sibtest_smd": smd}


def beta_uni(
    levels: Moments, reliability: Floats | None, settings: Settings
) -> tuple[Floats, Floats, Floats]:
    """β = Σ p (Y*_R − Y*_F), its standard error, and the share of examinees in the levels used.

    `levels` is [..., group, form, level] and `reliability` [..., group, form]; None corrects nothing.
    The share is NaN where no form has a positive reliability in both groups.
    """
    pooled = levels.summed(-3)
    used = _used_levels(levels, pooled, settings)
    means, reliable = levels.mean, np.ones_like(used[..., 0])
    if reliability is not None:
        reliable = np.all(reliability > 1e-9, axis=-2)
        means = _adjusted_means(levels, np.where(reliability > 1e-9, reliability, 1.0))
    used &= reliable[..., None]

    size = used * (pooled.weight if settings.sibtest_weights == "both" else levels.weight[..., FOCAL, :, :])
    p = size * divide(1.0, size.sum(STRATA, keepdims=True))
    beta = (p * (means[..., REFERENCE, :, :] - means[..., FOCAL, :, :])).sum(STRATA)
    pool = settings.sibtest_variance == "pooled"
    variance = pooled.sample_variance[..., None, :, :] if pool else levels.sample_variance
    se = np.sqrt((p**2 * divide(variance, levels.weight).sum(-3)).sum(STRATA))
    share = divide((used * pooled.people).sum(STRATA), pooled.people.sum(STRATA))
    return (
        np.where(se > 0, beta, np.nan),
        np.where(se > 0, se, np.nan),
        np.where(reliable.any(-1), share, np.nan),
    )


def coefficient_alpha(items: Floats, item_variance: Floats, weight: Floats) -> Floats:
    """m / (m − 1) × (1 − Σ item variances / variance of the sum), from the sum's `weight[..., level]`."""
    score = np.arange(weight.shape[-1], dtype=float)
    size = weight.sum(-1)
    variance = Moments(size, size, weight @ score, weight @ score**2).variance
    return divide(items, items - 1, np.nan) * (1 - divide(item_variance, variance, np.nan))


def anchor_by_form(counts: Counts, anchor: Bools) -> tuple[Floats, Floats]:
    """The anchor's items in each form [batch, 1, form], and their summed variance [batch, group, form].

    Here the form axis holds all of the test's forms, and a last, empty one for the padding to point to.
    """
    batch, forms = len(anchor), int(counts.forms.max()) + 2
    items, variance = np.zeros((forms, batch, 1)), np.zeros((forms, batch, 2))
    item, slot = np.nonzero(counts.forms >= 0)
    included = anchor.T[item, :, None]
    np.add.at(items, counts.forms[item, slot], included.astype(float))
    np.add.at(variance, counts.forms[item, slot], included * counts.by_form.variance[:, item, :, slot])
    return items.transpose(1, 2, 0), variance.transpose(1, 2, 0)


def _rest_reliability(counts: ItemCounts, anchor: tuple[Floats, Floats], levels: Moments) -> Floats:
    items, variance = (total[:, :, counts.forms].swapaxes(1, 2) for total in anchor)
    own = counts.anchor[:, :, None, None]
    return coefficient_alpha(items - own, variance - own * counts.by_form.variance, levels.weight)


def _used_levels(levels: Moments, pooled: Moments, settings: Settings) -> Bools:
    used: Bools = levels.people.min(axis=-3) >= settings.sibtest_min_cell
    if settings.sibtest_drop_constant:
        used &= (levels.variance > 0).all(axis=-3)
    up_to = pooled.people.cumsum(-1)
    return used & (up_to > pooled.people) & (up_to < up_to[..., -1:])  # neither the lowest nor the highest


def _adjusted_means(levels: Moments, reliability: Floats) -> Floats:
    """Each group's mean item score, moved along its own slope to the true score that both groups share."""
    count = levels.weight.shape[-1]
    level = np.arange(count, dtype=np.int32)
    mean_score = divide(levels.weight @ level.astype(float), levels.weight.sum(-1))[..., None]
    true_score = mean_score + reliability[..., None] * (level - mean_score)

    occupied = levels.people > 0
    below, above = np.full(occupied.shape, -1, np.int32), np.full(occupied.shape, count, np.int32)
    np.maximum.accumulate(np.where(occupied, level, -1)[..., :-1], axis=-1, out=below[..., 1:])
    np.minimum.accumulate(np.where(occupied, level, count)[..., :0:-1], axis=-1, out=above[..., -2::-1])
    below, above = np.where(below < 0, level, below), np.where(above == count, level, above)

    row_starts = np.arange(0, occupied.size, count).reshape(*occupied.shape[:-1], 1)
    rise = levels.mean.take(row_starts + above) - levels.mean.take(row_starts + below)
    slope = divide(rise, reliability[..., None] * (above - below))
    adjusted: Floats = levels.mean + slope * (true_score.mean(axis=-3, keepdims=True) - true_score)
    return adjusted
