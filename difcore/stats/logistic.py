"""Logistic regression: score, + group, + score × group (Swaminathan & Rogers 1990)."""

import numpy as np
from scipy import special

from difcore.methods import LR, NONUNIFORM
from difcore.settings import Settings
from difcore.stats.arrays import Bools, Floats, Statistics, chi_square_p, divide
from difcore.stats.counts import Counts, ItemCounts
from difcore.stats.newton import Cells, fit, solve


def logistic(counts: ItemCounts, settings: Settings) -> Statistics:
    """Uniform and non-uniform DIF."""
    results = np.full((5, *counts.anchor.shape), np.nan)
    table, design = _cell_table(counts.weight, counts.score)
    if table.size:
        results = _statistics(table, design, settings.lr_balance_groups).reshape(results.shape)
    log_odds, chi2, nonuniform_chi2, r2, nonuniform_r2 = results
    uniform = r2, log_odds, chi2, chi_square_p(chi2)
    nonuniform = nonuniform_r2, nonuniform_chi2, chi_square_p(nonuniform_chi2)
    return dict(zip([*LR.columns, *NONUNIFORM.columns], [*uniform, *nonuniform], strict=True))


def fitted_means(counts: Counts, item: int) -> Floats:
    """Model 3's mean item score [group, level] in the first batch, NaN where it has none."""
    weight = counts.of_items([item]).weight[:1]
    table, design = _cell_table(weight, counts.score)
    means = np.full((2, len(counts.score)), np.nan)
    if table.any():
        cells = Cells.of(table, design)
        beyond_cut = special.expit(cells.logits(_fit_models(cells, table)[0][-1])) * ~cells.idle[..., None]
        # Empty categories were closed up, so a cut is worth the distance between the scores it parts.
        scores = np.argsort(weight.sum(axis=(3, 5))[0, 0] == 0, axis=0, kind="stable")[:, None, :, None]
        by_form = scores[0] + (beyond_cut * np.diff(scores, axis=0)).sum(axis=0)
        size = table.sum(axis=0)
        occupied = weight.any(axis=(0, 1, 2, 4))
        means[occupied] = divide((by_form * size).sum(axis=(0, 1)), size.sum(axis=(0, 1)), np.nan)
    return means


def _cell_table(weight: Floats, score: Floats) -> tuple[Floats, Floats]:
    """[category, batch × item, form, group × level], with unusable forms emptied, and the design."""
    weight = weight.reshape(-1, *weight.shape[2:]).transpose(1, 0, 3, 2, 4)
    if len(weight) > 2:  # close up categories that nobody chose
        order = np.argsort(~weight.any(axis=(3, 4)), axis=0, kind="stable")
        weight = weight[order, np.arange(order.shape[1])[:, None], np.arange(order.shape[2])]
    present = weight > 0
    usable = present.any(axis=0).any(axis=-1).all(axis=-1) & ~_separated(np.any(present, axis=3))
    group, level = np.nonzero(present.any(axis=(0, 1, 2)))
    table = weight.reshape(*weight.shape[:3], -1).take(group * len(score) + level, axis=3)
    table[:, ~usable] = 0
    x = divide(score - score.mean(), np.ptp(score) / 2)[level]
    return table, np.stack([np.ones_like(x), x, group, group * x])


def _separated(present: Bools) -> Bools:
    """Do the categories [category, ..., level] follow one another along the score, without overlap?"""
    chosen = present.any(axis=-1)
    lowest = np.where(chosen, present.argmax(axis=-1), np.inf)
    highest = np.where(chosen, present.shape[-1] - 1 - present[..., ::-1].argmax(axis=-1), -np.inf)
    separated: Bools = np.all(highest[:-1] <= lowest[1:], axis=0) | np.all(lowest[:-1] >= highest[1:], axis=0)
    return separated


def _fit_models(cells: Cells, table: Floats) -> tuple[list[Floats], Floats]:
    """The parameters of models 1 to 3, and the log-likelihoods of the intercepts alone and of those three."""
    sizes = table.sum(axis=-1)
    up_to, beyond = sizes.cumsum(axis=0)[:-1], sizes[::-1].cumsum(axis=0)[-2::-1]
    parameters = [np.log(np.where(cells.idle, 1, divide(beyond, up_to)))]
    likelihoods = [special.xlogy(sizes, divide(sizes, sizes.sum(axis=0))).sum(axis=(0, 2))]
    for _ in range(3):
        fitted, likelihood = fit(cells, np.concatenate([parameters[-1], np.zeros_like(sizes[:1])]))
        parameters.append(fitted)
        likelihoods.append(likelihood)
    return parameters[1:], np.stack(likelihoods)


def _statistics(table: Floats, design: Floats, balance: bool) -> Floats:
    """Rows: the log odds ratio, then both chi-squares, then both ΔR²."""
    cells = Cells.of(table, design)
    parameters, likelihoods = _fit_models(cells, table)
    chi_squares = 2 * np.diff(likelihoods[1:], axis=0)
    scale = np.ones((table.shape[1], 1, table.shape[3]))
    if balance:
        groups = np.stack([1 - design[2], design[2]])
        scale = divide(1.0, table.sum(axis=(0, 2)) @ groups.T @ groups)[:, None]
    if len(table) == 2:
        gains = _least_squares_gains(cells, parameters[2], scale)
    else:  # McFadden's R²
        if balance:
            likelihoods = _fit_models(Cells.of(table * scale, design), table * scale)[1]
        gains = divide(np.diff(likelihoods[1:], axis=0), -likelihoods[0], np.nan)
    results = np.vstack([parameters[1][-1, :, 0], np.maximum(chi_squares, 0), np.maximum(gains, 0)])
    return np.where(np.isfinite(results).all(axis=0), results, np.nan)


def _least_squares_gains(cells: Cells, parameters: Floats, scale: Floats) -> Floats:
    """Zumbo and Thomas's ΔR²: what group and interaction each add to the R² of the working logits.

    The residual part pools the forms within each cell, so that more, thinner cells do not shrink ΔR².
    """
    logits = cells.logits(parameters)
    _, residual, weight = cells.derivatives(logits)
    _, explained = solve(cells.equations((weight * logits + residual) * scale, weight * scale, 3), cuts=1)
    unexplained = (divide(residual.sum(axis=(0, 2)) ** 2, weight.sum(axis=(0, 2))) * scale[:, 0]).sum(axis=1)
    return divide(explained[2:], explained[1:].sum(axis=0) + unexplained, np.nan)
