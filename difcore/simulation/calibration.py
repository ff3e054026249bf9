"""Fits the three-parameter logistic model to a count table, without examinees' rows.

An EM algorithm on each item's table against the rest of the anchor: given a group, that score and the
item's response, the model says where ability lies; the item's curve is then refitted to those abilities.

An item outside the anchor may differ between the groups, but only where the evidence is strong. A false
flag thus still helps to place the groups, while true DIF bends neither their gap nor the item's slope.
"""

import numpy as np

from difcore.simulation.model import D, Design, chance_correct
from difcore.stats.arrays import Bools, Floats

ABILITY = np.linspace(-6, 6, 49)
SIDE = np.array([[-0.5], [0.5]])
FREE_ROUNDS, MAX_ROUNDS, TOLERANCE = 20, 200, 3e-4
# An item is its slope (D a), intercept, guessing, and the focal group's lead in the intercept.
START, LONGEST_STEP = (1.3, 0.0, 0.2, 0.0), (0.5, 1.0, 0.05, 1.0)
LOWEST, HIGHEST = (0.05, -15.0, 0.0, -15.0), (6.0, 15.0, 0.45, 15.0)
PRIOR_SD = np.array([0.45, 4.0, 0.05])  # draws the first three toward the test's means
HELD = 1e12  # a precision that keeps a parameter where it is


def calibrate(table: Floats, anchor: Bools) -> Design:
    """The test without its DIF. `table` is [item, response, group, score on the anchor without the item]."""
    sizes = table[0].sum(axis=(0, 2))
    table = table[..., : anchor.sum() + 1]
    items = np.tile(START, (len(table), 1))
    items[:, 1] = np.log((table[:, 1].sum(axis=(1, 2)) + 1) / (table[:, 0].sum(axis=(1, 2)) + 1))
    mean, sd = 0.0, 1.0
    for done in range(MAX_ROUNDS):
        # After the free rounds a lead has a Cauchy prior, which erases it unless it is about 3 SEs long.
        lead_precision = 2 / (items[:, 3] ** 2 + 1e-4) if done > FREE_ROUNDS else 1.0
        before, expected = items, _expected_counts(table, anchor, items, mean, sd)
        items = _refit(items, expected, np.where(anchor, HELD, lead_precision))

        # Rescaling to the reference group's fitted mean and SD makes the rounds converge much sooner.
        means, sds = _abilities(expected.sum(axis=1), anchor)
        items[:, 1] += items[:, 0] * means[0]
        items[:, 0] *= sds[0]
        mean, sd = float((means[1] - means[0]) / sds[0]), float(np.clip(sds[1] / sds[0], 0.3, 3))
        if done > 2 * FREE_ROUNDS and np.abs(items - before).mean() < TOLERANCE:
            break
    slope, intercept, guessing, _ = items.T
    groups = round(sizes[0]), round(sizes[1])
    return Design(slope / D, -intercept / slope, guessing, np.zeros(len(items)), groups, mean, sd)


def _chances(items: Floats) -> Floats:
    """[item, group, ability]"""
    slope, intercept, guessing, lead = items.T[..., None, None]
    chance = chance_correct(ABILITY, slope / D, -(intercept + lead * SIDE) / slope, guessing)
    return np.clip(chance, 1e-9, 1 - 1e-9)


def _expected_counts(table: Floats, anchor: Bools, items: Floats, mean: float, sd: float) -> Floats:
    """The table with ability in place of the score: [item, response, group, ability]."""
    right = _chances(items)
    rest = _rest_score_chances(right[:, 0], anchor)[..., : table.shape[-1]]
    density = np.exp(-0.5 * np.stack([ABILITY, (ABILITY - mean) / sd]) ** 2)
    prior = (np.stack([1 - right, right], axis=1) * density).reshape(len(items), 4, -1)
    people = table.reshape(len(items), 4, -1) / (prior @ rest)
    expected: Floats = prior * (people @ rest.swapaxes(1, 2))
    return expected.reshape(len(items), 2, 2, -1)


def _rest_score_chances(right: Floats, anchor: Bools) -> Floats:
    """[item, ability, score]: the distribution of the anchor's sum without the item.

    Its Fourier transform is a product over items, so leaving one out is a division. An odd length keeps
    every factor away from zero.
    """
    length = (int(anchor.sum()) + 1) | 1
    turn = np.exp(-2j * np.pi * np.arange(length // 2 + 1) / length)
    factors = 1 + (right * anchor[:, None])[..., None] * (turn - 1)
    return np.maximum(np.fft.irfft(factors.prod(axis=0) / factors, length), 1e-15)


def _abilities(people: Floats, anchor: Bools) -> tuple[Floats, Floats]:
    """Each group's mean and SD from [item, group, ability]: the anchor's, and what each other item adds."""
    base = people[anchor].mean(axis=0)
    density = (base + (people[~anchor] - base).sum(axis=0)) / base.sum(axis=1, keepdims=True)
    means = density @ ABILITY
    return means, np.sqrt(np.maximum(density @ ABILITY**2 - means**2, 0.01))


def _refit(items: Floats, expected: Floats, lead_precision: Floats) -> Floats:
    """One step of Fisher scoring."""
    right, guessing, people = _chances(items), items[:, 2, None, None], expected.sum(axis=1)
    by_guessing, variance = (1 - right) / (1 - guessing), right * (1 - right)
    by_logit = (right - guessing) * by_guessing
    slopes = np.stack([by_logit * ABILITY, by_logit, by_guessing, by_logit * SIDE], axis=1)
    precision = np.column_stack([np.tile(PRIOR_SD**-2, (len(items), 1)), lead_precision])
    gradient = np.einsum("ipga,iga->ip", slopes, (expected[:, 1] - people * right) / variance)
    gradient -= precision * (items - items.mean(axis=0) * (1, 1, 1, 0))
    precision[(items[:, 2] == 0) & (gradient[:, 2] < 0), 2] = HELD  # guessing may not go below zero
    information = np.einsum("ipga,iqga->ipq", slopes * (people / variance)[:, None], slopes)
    step = np.linalg.solve(information + precision[..., None] * np.eye(4), gradient[..., None])[..., 0]
    step /= np.maximum(np.abs(step / LONGEST_STEP).max(axis=1, keepdims=True), 1)
    refitted: Floats = np.clip(items + step, LOWEST, HIGHEST)
    return refitted
