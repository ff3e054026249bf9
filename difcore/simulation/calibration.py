"""Fits the three-parameter logistic model to a count table, without examinees' rows.

An EM algorithm on each item's table against the rest of the anchor: given a group, that score and the
item's response, the model says where ability lies; the item's curve is then refitted to those abilities.
Both groups share one curve, so the fitted test has no DIF.
"""

import numpy as np

from difcore.arrays import Bools, Floats
from difcore.simulation.model import D, Design, chance_correct

ABILITY = np.linspace(-6, 6, 49)
MAX_ROUNDS = 150
TOLERANCE = 5e-4
# Slope (D a), intercept and guessing. Each is drawn toward the test's mean by a normal prior of this SD.
START, PRIOR_SD = (1.3, 0.0, 0.15), np.array([0.45, 4.0, 0.05])
LOWEST, HIGHEST = (0.05, -15.0, 0.0), (6.0, 15.0, 0.45)


def calibrate(table: Floats, anchor: Bools) -> Design:
    """`table` is [item, response, group, score on the anchor without the item]."""
    sizes = table[0].sum(axis=(0, 2))
    table = table[..., : anchor.sum() + 1]
    items = np.tile(START, (len(table), 1))
    items[:, 1] = np.log((table[:, 1].sum(axis=(1, 2)) + 1) / (table[:, 0].sum(axis=(1, 2)) + 1))
    mean, sd = 0.0, 1.0
    for _ in range(MAX_ROUNDS):
        before = items
        expected = _expected_counts(table, anchor, items, mean, sd)
        items = _refit(items, expected.sum(axis=2))

        # Rescaling to the reference group's fitted mean and SD makes the rounds converge much sooner.
        density = expected[anchor].sum(axis=(0, 1))
        density /= density.sum(axis=1, keepdims=True)
        means = density @ ABILITY
        sds = np.sqrt(density @ ABILITY**2 - means**2)
        items[:, 1] += items[:, 0] * means[0]
        items[:, 0] *= sds[0]
        mean, sd = float((means[1] - means[0]) / sds[0]), float(np.clip(sds[1] / sds[0], 0.3, 3))
        if np.abs(items - before).mean() < TOLERANCE:
            break
    return Design(*_abc(items), np.zeros(len(items)), (round(sizes[0]), round(sizes[1])), mean, sd)


def _abc(items: Floats) -> tuple[Floats, Floats, Floats]:
    slope, intercept, guessing = items.T
    return slope / D, -intercept / slope, guessing


def _chances(items: Floats) -> Floats:
    """[item, ability]"""
    return np.clip(chance_correct(ABILITY[:, None], *_abc(items)).T, 1e-9, 1 - 1e-9)


def _expected_counts(table: Floats, anchor: Bools, items: Floats, mean: float, sd: float) -> Floats:
    """The table with ability in place of the score: [item, response, group, ability]."""
    right = _chances(items)
    rest = _rest_score_chances(right, anchor)[..., : table.shape[-1]]
    density = np.exp(-0.5 * np.stack([ABILITY, (ABILITY - mean) / sd]) ** 2)
    prior = (np.stack([1 - right, right], axis=1)[:, :, None] * density).reshape(len(items), 4, -1)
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


def _refit(items: Floats, expected: Floats) -> Floats:
    """One step of Fisher scoring on `expected` [item, response, ability]."""
    right, guessing = _chances(items), items[:, 2:]
    by_logit = (right - guessing) * (1 - right) / (1 - guessing)
    slopes = np.stack([by_logit * ABILITY, by_logit, (1 - right) / (1 - guessing)], axis=1)
    people, variance = expected.sum(axis=1), right * (1 - right)
    centre = items.mean(axis=0)
    gradient = (
        np.matvec(slopes, (expected[:, 1] - people * right) / variance) - (items - centre) / PRIOR_SD**2
    )
    information = (slopes * (people / variance)[:, None]) @ slopes.swapaxes(1, 2) + np.diag(PRIOR_SD**-2)
    # Where guessing would go below zero it is held there, and the other two are fitted without it.
    information[:, 2, 2] += 1e12 * ((guessing[:, 0] == 0) & (gradient[:, 2] < 0))
    step = np.linalg.solve(information, gradient[..., None])[..., 0]
    step /= np.maximum(np.abs(step / (0.5, 1.0, 0.05)).max(axis=1, keepdims=True), 1)
    refitted: Floats = np.clip(items + step, LOWEST, HIGHEST)
    return refitted
