"""How far the three methods agree, as Zheng, Gierl and Cui define it; and how far raters do.

The functions take arrays of any shape by method, so they also pool simulated replications.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any, Self

import numpy as np
import pandas as pd

from difcore.methods import METHODS
from difcore.stats.arrays import Bools, Floats, Ints
from difcore.stats.rules import LETTERS, NO_CLASS, B, effect_of

Table = Mapping[str, Any] | pd.DataFrame  # the results, by column
PAIRS: tuple[tuple[str, str], ...] = tuple(combinations(METHODS, 2))
REGIONS: tuple[tuple[str, ...], ...] = (*combinations(METHODS, 3), *PAIRS, *combinations(METHODS, 1))


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, part: Bools, whole: Bools) -> Self:
        return cls(int((part & whole).sum()), int(whole.sum()))

    @property
    def value(self) -> float:
        """NaN for 0 / 0."""
        return self.count / self.total if self.total else np.nan


@dataclass(frozen=True)
class Correlation:
    """Pearson's r over `items` items, NaN if there are too few or they do not vary."""

    r: float
    items: int
    infinite: int


@dataclass(frozen=True, eq=False)
class Agreement:
    """`relative[row, column]` is the share of the row's flags that the column shares.

    `regions` marks the items that exactly those methods flag. `unplaced` marks flagged items that are
    in no region, because a method that ran has no class for them.
    """

    classification: Mapping[str, Share]
    matching: Mapping[tuple[str, str], Share]
    relative: Mapping[tuple[str, str], Share]
    regions: Mapping[tuple[str, ...], Bools]
    unplaced: Bools


def agreement(classes: Mapping[str, Ints]) -> Agreement:
    flags = {method: classes[method] >= B for method in METHODS}
    classed = {method: classes[method] != NO_CLASS for method in METHODS}
    complete = np.all([classed[method] | ~classed[method].any() for method in METHODS], axis=0)
    return Agreement(
        {method: Share.of(flags[method], classed[method]) for method in METHODS},
        {
            (a, b): Share.of(flags[a] & flags[b], (flags[a] | flags[b]) & classed[a] & classed[b])
            for a, b in PAIRS
        },
        {(a, b): Share.of(flags[b], flags[a] & classed[b]) for a, b in permutations(flags, 2)},
        {
            region: complete & np.all([flags[method] == (method in region) for method in METHODS], axis=0)
            for region in REGIONS
        },
        ~complete & np.any(list(flags.values()), axis=0),
    )


def correlation(x: Floats, y: Floats) -> Correlation:
    finite = np.isfinite(x) & np.isfinite(y)
    infinite = int((~finite & ~np.isnan(x) & ~np.isnan(y)).sum())
    x, y = x[finite], y[finite]
    varies = len(x) > 2 and min(np.ptp(x), np.ptp(y)) > 1e-12
    return Correlation(float(np.corrcoef(x, y)[0, 1]) if varies else np.nan, len(x), infinite)


def classes_of(items: Table) -> dict[str, Ints]:
    return {
        method: np.array([LETTERS.index(letter) for letter in items[f"{method}_class"]], dtype=int)
        for method in METHODS
    }


def effects_of(items: Table, *, signed: bool = True) -> dict[str, Floats]:
    """Each method's effects, positive where easier for the focal group; NaN without a class."""
    effects = {}
    for name, method in METHODS.items():
        effect = effect_of(method, items, items["score_range"] == 1)
        effects[name] = np.where(items[f"{name}_class"] == "", np.nan, effect if signed else np.abs(effect))
    return effects


def kinds_of(items: Table) -> dict[str, Bools]:
    """The rows of each kind of item that the test has. Their effects are on different scales."""
    binary = np.asarray(items["score_range"] == 1)
    return {kind: rows for kind, rows in (("Right/wrong", binary), ("Partial credit", ~binary)) if rows.any()}


def correlations_of(items: Table, *, signed: bool = True) -> dict[tuple[str, str], Correlation]:
    """Each pair of methods' correlation. `items` must be of one kind."""
    effects = effects_of(items, signed=signed)
    return {(a, b): correlation(effects[a], effects[b]) for a, b in PAIRS}


def mean_and_sd(rows: Sequence[Sequence[float]]) -> list[tuple[str, list[float]]]:
    """Two more rows, which sum up each column without its NaNs; none for a single row."""
    table = pd.DataFrame(rows, dtype=float)
    return [("Mean", table.mean().tolist()), ("SD", table.std().tolist())] if len(rows) > 1 else []


@dataclass(frozen=True)
class RaterAgreement:
    """Fleiss' kappa over `items` items with `raters` ratings each; NaN if all ratings are the same."""

    kappa: float
    items: int
    raters: int


def rater_agreement(votes: Ints) -> RaterAgreement | None:
    """`votes[item, category]`. Kappa needs as many raters for each item, so the number that covers the most
    ratings is taken. It needs two items with two raters."""
    from statsmodels.stats.inter_rater import fleiss_kappa

    sizes, items = np.unique(votes.sum(axis=1), return_counts=True)
    covered = sizes * items * (sizes > 1) * (items > 1)
    if not covered.any():
        return None
    raters = int(sizes[covered == covered.max()].max())
    table = votes[votes.sum(axis=1) == raters]
    varies = np.count_nonzero(table.sum(axis=0)) > 1
    return RaterAgreement(float(fleiss_kappa(table)) if varies else np.nan, len(table), raters)
