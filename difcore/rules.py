"""From estimates to classes, flags and verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from difcore.arrays import Bools, Floats, Ints
from difcore.counts.table import Counts
from difcore.methods.estimate import Estimate
from difcore.settings import METHODS, Settings

NO_CLASS, A, B, C = range(4)
LETTERS = ("", "A", "B", "C")
FLAGGED, INCONCLUSIVE, NOT_ANALYZED, CLEAR = range(4)
VERDICTS = ("flagged", "inconclusive", "not analyzed", "clear")  # worst first
ONE_SIDED_Z = 1.645


@dataclass(frozen=True, eq=False)
class Ruling:
    """Arrays [batch, item]. `classes` and the adjusted `p` are by method, with "lr_nonuniform" as a fourth.

    `severity` is 0 where no method flags. `direction` is +1 for a flagged item that is easier for the
    focal group, −1 for one that is harder, and otherwise 0.
    """

    classes: Mapping[str, Ints]
    p: Mapping[str, Floats]
    severity: Floats
    verdict: Ints
    direction: Ints


def rule(estimates: Mapping[str, Estimate], counts: Counts, settings: Settings) -> Ruling:
    """`estimates` always holds "mh", which tells clear from inconclusive even when it is switched off."""
    binary, enough = counts.ranges == 1, counts.seen_by(settings.min_group)
    classes = dict.fromkeys((*METHODS, "lr_nonuniform"), np.full(counts.anchor.shape, NO_CLASS))
    p, severity = {}, np.zeros(counts.anchor.shape)
    gap = np.sign(estimates["mh"].statistics["std_p_dif"])
    agreed = np.ones(counts.anchor.shape, dtype=bool)
    for name, estimate in estimates.items():
        if name.removesuffix("_nonuniform") not in settings.methods:
            continue
        p[name] = _adjusted(np.where(enough, estimate.p, np.nan), settings)
        classes[name] = _classes(name, estimate, p[name], binary, settings)
        if name in METHODS:
            flags = classes[name] >= B
            size = np.abs(estimate.effect) / _cutoffs(name, binary, settings)[0]
            severity = np.maximum(severity, np.where(flags, size, 0))
            agreed &= ~flags | (np.sign(estimate.effect) == gap)

    flagged = flagged_by(classes, settings)
    analyzed = np.any([classes[name] > NO_CLASS for name in METHODS], axis=0)
    clear = _upper_bound(estimates["mh"].statistics) < _cutoffs("mh", binary, settings)[1]
    verdict = np.select([~analyzed, flagged, clear], [NOT_ANALYZED, FLAGGED, CLEAR], INCONCLUSIVE)
    direction = np.where(flagged & agreed & (severity > 0), gap, 0).astype(int)
    return Ruling(classes, p, severity, verdict, direction)


def flagged_by(classes: Mapping[str, Ints], settings: Settings) -> Bools:
    """Which items the flag rule flags."""
    if settings.flag_rule in METHODS:
        flagged = classes[settings.flag_rule] >= B
    else:
        needed = {"any": 1, "two": 2, "all": len(settings.methods)}[settings.flag_rule]
        flagged = np.sum([classes[name] >= B for name in METHODS], axis=0) >= needed
    return flagged | (classes["lr_nonuniform"] >= B) if settings.flag_nonuniform else flagged


def _upper_bound(statistics: Mapping[str, Floats]) -> Floats:
    """The largest Mantel-Haenszel effect that the data leave open."""
    bound: Floats = np.fmax(
        np.abs(statistics["mh_delta"]) + ONE_SIDED_Z * statistics["mh_se"],
        np.abs(statistics["mh_smd"]) + ONE_SIDED_Z * statistics["mh_smd_se"],
    )
    return bound


def _cutoffs(name: str, binary: Bools, settings: Settings) -> Floats:
    plain, partial = np.array([settings.cutoffs(name), settings.cutoffs(name, partial_credit=True)])
    cutoffs: Floats = np.where(binary, plain[:, None], partial[:, None])
    return cutoffs


def _classes(name: str, estimate: Estimate, p: Floats, binary: Bools, settings: Settings) -> Ints:
    size, (b, c) = np.abs(estimate.effect), _cutoffs(name, binary, settings)
    moderate, large = (p < settings.alpha) & (size >= b), size >= c
    if name == "lr":
        moderate &= np.abs(estimate.statistics["lr_log_odds"]) >= settings.lr_min_log_odds
    if name == "mh" and settings.mh_strict_c:  # an infinite Δ has no standard error, and keeps its C
        large &= ~(size - b <= ONE_SIDED_Z * estimate.statistics["mh_se"])
    return np.where(np.isnan(p) | np.isnan(size), NO_CLASS, A + moderate.astype(int) + (moderate & large))


def _adjusted(p: Floats, settings: Settings) -> Floats:
    if settings.adjust == "none":
        return p
    from statsmodels.stats.multitest import multipletests

    adjusted = p.copy()
    for row in adjusted:
        if (tested := ~np.isnan(row)).any():
            row[tested] = multipletests(
                row[tested], method={"holm": "holm", "bh": "fdr_bh"}[settings.adjust]
            )[1]
    return adjusted
