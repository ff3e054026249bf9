"""Maximum likelihood for many proportional-odds models at once. A right/wrong item has one cut.

logit P(score > k) = threshold[k, form] + slope[form] x + shift g + tilt g x

The log-likelihood splits into a binary one at each cut, between its two neighbouring categories, plus
N log(1 − exp(−gap)) for each middle category, where gap is the distance between its thresholds.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from difcore.stats.arrays import Bools, Floats, divide

MAX_STEPS = 40
TOLERANCE = 1e-4  # Newton's error is about the square of its last step


@dataclass(frozen=True, eq=False)
class Cells:
    """`above` and `below` are the categories on each side of a cut, [cut, item, form, cell].

    `middle` [cut − 1, item, form] is the size of each middle category, `idle` [cut, item, form] marks
    the cuts that do not exist, and `design` [4, cell] holds 1, x, g and g x.
    """

    above: Floats
    below: Floats
    middle: Floats
    idle: Bools
    design: Floats

    @classmethod
    def of(cls, table: Floats, design: Floats) -> Self:
        """The cells of a table [category, item, form, cell], where only the last categories may be empty."""
        sizes = table.sum(-1)
        idle = sizes[1:] == 0
        return cls(table[1:], table[:-1] * ~idle[..., None], sizes[1:-1] * ~idle[1:], idle, design)

    def items(self, keep: Bools) -> Self:
        parts = (part.compress(keep, axis=1) for part in (self.above, self.below, self.middle))
        above, below, middle = parts
        return type(self)(above, below, middle, self.idle.compress(keep, axis=1), self.design)

    def logits(self, parameters: Floats) -> Floats:
        """The linear predictor, from `parameters[thresholds and up to three terms, item, form]`."""
        cuts = len(self.above)
        terms = parameters[cuts:].reshape(len(parameters) - cuts, -1)
        trend = (terms.T @ self.design[1 : len(terms) + 1]).reshape(self.above.shape[1:])
        return parameters[:cuts, :, :, None] + trend

    def derivatives(self, logits: Floats) -> tuple[Floats, Floats, Floats]:
        """Each item's binary log-likelihood, and each cell's residual n (observed − p) and n p (1 − p)."""
        odds = np.exp(np.clip(logits, -300, 300))
        total = odds + 1
        trials = self.above + self.below
        likelihood = (np.vecdot(self.above, logits) - np.vecdot(trials, np.log(total))).sum(axis=(0, 2))
        q = np.reciprocal(total, out=total)
        p = np.multiply(odds, q, out=odds)
        return likelihood, self.above * q - self.below * p, trials * p * q

    def equations(self, residual: Floats, weight: Floats, terms: int) -> Floats:
        """The normal equations [X'WX | X'r], as [row, column, item, form]."""
        cuts, items, forms, cells = weight.shape
        design = self.design[: terms + 1]
        first = (design @ residual.reshape(-1, cells).T).reshape(terms + 1, cuts, items, forms)
        products = (design[:, None] * design).reshape(-1, cells)
        second = (products @ weight.reshape(-1, cells).T).reshape(terms + 1, terms + 1, cuts, items, forms)

        system = np.zeros((cuts + terms, cuts + terms + 1, items, forms))
        system[range(cuts), range(cuts)] = second[0, 0] + self.idle
        system[cuts:, :cuts] = second[1:, 0]
        system[:cuts, cuts:-1] = second[1:, 0].swapaxes(0, 1)
        system[cuts:, cuts:-1] = second[1:, 1:].sum(axis=2)
        system[cuts, cuts] += self.idle[0]
        system[:cuts, -1], system[cuts:, -1] = first[0], first[1:].sum(axis=1)
        return system


def solve(system: Floats, cuts: int) -> tuple[Floats, Floats]:
    """The solution [parameter, item, form], and the sum of squares that each parameter explains beyond
    those before it [parameter, item]. Both are NaN for an item whose system is singular.

    Gauss-Jordan elimination: each form's own parameters go first, then the forms pool what is left.
    """
    size = len(system)
    smallest = 1e-10 * system[range(size), range(size)]
    explained = np.empty((size, system.shape[2]))
    for k in range(size):
        shared = k > cuts
        if k == cuts + 1 and system.shape[3] > 1:
            system[k:, k:] = system[k:, k:].sum(axis=3, keepdims=True)
        row = system[k, k:] / np.where(system[k, k] > smallest[k], system[k, k], np.nan)
        gain = row[-1] * system[k, -1]
        explained[k] = gain[:, 0] if shared else gain.sum(axis=1)
        system[:, k:] -= system[:, k, None] * row
        system[k, k:] = row
    return system[:, -1], explained


def fit(cells: Cells, start: Floats) -> tuple[Floats, Floats]:
    """The parameters and the log-likelihood, NaN for an item without a finite fit.

    Under separation the likelihood levels off but the steps never shrink, which is how it is told.
    """
    cuts = len(cells.above)
    fitted, maximum = np.full_like(start, np.nan), np.full(start.shape[1], np.nan)
    active, parameters, step = np.arange(start.shape[1]), start, np.zeros_like(start)
    best = np.full(len(active), -np.inf)
    for _ in range(MAX_STEPS):
        trial = parameters + step
        likelihood, residual, weight = cells.derivatives(cells.logits(trial))
        system = cells.equations(residual, weight, len(start) - cuts)
        if cuts > 1:
            likelihood += _add_middle_categories(system, cells.middle, trial[:cuts])
        newton, explained = solve(system, cuts)

        better = likelihood >= best - 1e-9 * np.abs(best)
        parameters = np.where(better[:, None], trial, parameters)
        step = np.where(better[:, None], newton, step / 2)
        best = np.where(better, likelihood, best)
        length = np.abs(step).max(axis=(0, 2))
        done = better & (length < TOLERANCE)
        fitted[:, active[done]] = (parameters + step)[:, done]
        maximum[active[done]] = (best + explained.sum(axis=0) / 2)[done]

        going = ~done & np.isfinite(length)
        if not going.any():
            break
        if not going.all():
            cells, active, best = cells.items(going), active[going], best[going]
            parameters, step = parameters[:, going], step[:, going]
    return fitted, maximum


def _add_middle_categories(system: Floats, middle: Floats, thresholds: Floats) -> Floats:
    """Adds their derivatives to the system and returns their log-likelihood: −∞ if thresholds cross."""
    gap = np.where(middle > 0, thresholds[:-1] - thresholds[1:], 1.0)
    crossed = (gap <= 0).any(axis=(0, 2))
    gap = np.clip(gap, 1e-12, 300)
    rate = divide(1.0, np.expm1(gap))
    gradient, curvature = middle * rate, middle * rate * (1 + rate)
    upper = np.arange(len(middle))
    for cut, other, sign in ((upper, upper + 1, 1), (upper + 1, upper, -1)):
        system[cut, -1] += sign * gradient
        system[cut, cut] += curvature
        system[cut, other] -= curvature
    return np.where(crossed, -np.inf, -(middle * np.log1p(rate)).sum(axis=(0, 2)))
