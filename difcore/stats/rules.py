"""From estimates to classes, flags and verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from difcore.methods import CLASSED, LR, METHODS, MH, NONUNIFORM, Method
from difcore.settings import Settings
from difcore.stats.arrays import Bools, Floats, Ints, Statistics
from difcore.stats.counts import Counts

NO_CLASS, A, B = range(3)
LETTERS = ("", "A", "B", "C")
FLAGGED, UNCONFIRMED, INCONCLUSIVE, NOT_ANALYZED, CLEAR = range(5)
VERDICTS = ("flagged", "unconfirmed", "inconclusive", "not analyzed", "clear")  # worst first
ONE_SIDED_Z = 1.645  # rounded, as ETS's rules give it


@dataclass(frozen=True, eq=False)
class Ruling:
    """Arrays [batch, item]. `classes` and the adjusted `p` are by the names in CLASSED.

    `severity` is 0 where no method flags. `direction` is +1 for a flagged item that is easier for the
    focal group, −1 for one that is harder, and otherwise 0. `confirmed` is false where the ability
    check would not confirm a flag.
    """

    classes: Mapping[str, Ints]
    p: Mapping[str, Floats]
    severity: Floats
    verdict: Ints
    direction: Ints
    confirmed: Bools


def rule(statistics: Statistics, counts: Counts, settings: Settings) -> Ruling:
    """Classes each item. `statistics` hold Mantel-Haenszel's even if it is off: they tell what is clear."""
    binary, enough = counts.ranges == 1, counts.enough(settings)
    classes = dict.fromkeys(CLASSED, np.full(counts.anchor.shape, NO_CLASS))
    p = {}
    for method in settings.classed:
        p[method.name] = _adjusted(np.where(enough, statistics[f"{method.name}_p"], np.nan), settings)
        classes[method.name] = _classes(method, statistics, p[method.name], binary, settings)

    gap = np.sign(statistics["std_p_dif"])
    severity, agreed = np.zeros(gap.shape), np.ones(gap.shape, dtype=bool)
    for method in settings.running:
        flags, effect = classes[method.name] >= B, effect_of(method, statistics, binary)
        size = np.abs(effect) / _cutoffs(method, binary, settings)[0]
        severity = np.maximum(severity, np.where(flags, size, 0))
        agreed &= ~flags | (np.sign(effect) == gap)

    confirmed = confirmed_by(statistics, settings)
    raised = flagged_by(classes, settings)
    flagged = (raised & confirmed) | ((classes[NONUNIFORM.name] >= B) & settings.flag_nonuniform)
    analyzed = np.any([classes[name] > NO_CLASS for name in METHODS], axis=0)
    clear = _upper_bound(statistics) < _cutoffs(MH, binary, settings)[1]
    verdict = np.select(
        [~analyzed, flagged, raised, clear], [NOT_ANALYZED, FLAGGED, UNCONFIRMED, CLEAR], INCONCLUSIVE
    )
    direction = np.where(flagged & agreed & (severity > 0), gap, 0).astype(int)
    return Ruling(classes, p, severity, verdict, direction, confirmed)


def confirmed_by(columns: Any, settings: Settings) -> Bools:
    """Where a flag stands: the model's gap is significant in its direction, or there is no check."""
    same_way = np.sign(columns["model_gap"]) == np.sign(columns["std_p_dif"])
    unchecked = np.isnan(columns["model_p"]) | (not settings.ability_check)
    return np.asarray(unchecked | (same_way & (columns["model_p"] / 2 < settings.alpha)))


def effect_of(method: Method, columns: Any, binary: Any) -> Floats:
    """What the cut-offs apply to, from columns of the results; positive where easier for the focal group."""
    effect = np.where(binary, columns[method.right_wrong.column], columns[method.partial_credit.column])
    direction = np.asarray(columns[method.direction]) if method.direction else effect
    return np.asarray(np.copysign(effect, method.sign * direction))


def flagged_by(classes: Mapping[str, Ints], settings: Settings) -> Bools:
    """Which items the flag rule flags."""
    if settings.flag_rule in METHODS:
        return classes[settings.flag_rule] >= B
    needed = {"any": 1, "two": 2, "all": len(settings.methods)}[settings.flag_rule]
    return np.asarray(np.sum([classes[name] >= B for name in METHODS], axis=0) >= needed)


def _upper_bound(statistics: Statistics) -> Floats:
    """The largest Mantel-Haenszel effect that the data leave open."""
    bound: Floats = np.fmax(
        np.abs(statistics["mh_delta"]) + ONE_SIDED_Z * statistics["mh_se"],
        np.abs(statistics["mh_smd"]) + ONE_SIDED_Z * statistics["mh_smd_se"],
    )
    return bound


def _cutoffs(method: Method, binary: Bools, settings: Settings) -> Floats:
    """[B or C, item]"""
    plain, partial = np.array([settings.cutoffs(method), settings.cutoffs(method, partial_credit=True)])
    return np.asarray(np.where(binary, plain[:, None], partial[:, None]))


def _classes(method: Method, statistics: Statistics, p: Floats, binary: Bools, settings: Settings) -> Ints:
    size, (b, c) = np.abs(effect_of(method, statistics, binary)), _cutoffs(method, binary, settings)
    moderate, large = (p < settings.alpha) & (size >= b), size >= c
    if method is LR:
        moderate &= np.abs(statistics["lr_log_odds"]) >= settings.lr_min_log_odds
    if method is MH and settings.mh_strict_c:  # an infinite Δ has no standard error, and keeps its C
        large &= ~(size - b <= ONE_SIDED_Z * statistics["mh_se"])
    return np.where(np.isnan(p) | np.isnan(size), NO_CLASS, A + moderate.astype(int) + (moderate & large))


def _adjusted(p: Floats, settings: Settings) -> Floats:
    if settings.adjust == "none":
        return p
    from statsmodels.stats.multitest import multipletests

    adjusted, method = p.copy(), {"holm": "holm", "bh": "fdr_bh"}[settings.adjust]
    for row in adjusted:
        if (tested := ~np.isnan(row)).any():
            row[tested] = multipletests(row[tested], method=method)[1]
    return adjusted
