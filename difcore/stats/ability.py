"""The ability model of one comparison: it picks the anchor, and checks each flag."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from difcore.methods import MODEL_COLUMNS
from difcore.stats.arrays import Z_95, Bools, Floats, Ints, Statistics, chi_square_p
from difcore.stats.climbing import climb
from difcore.stats.counts import FOCAL, REFERENCE
from difcore.stats.graded import GUESSING, INTERCEPTS, LOG_SLOPE, NODES, SHIFT, Point, Posterior
from difcore.stats.sample import Sample
from difcore.stats.subsample import item_order, subsample
from difcore.stats.threads import one_blas_thread

FEWEST_ITEMS = 3
LONG_TEST, MOST_PARAMETERS = 60, 1200  # beyond either, the information between items is dropped
LEAVING_GAP = 0.04
# Where nearly all of a group pass or fail, a shift's error explodes though the gap is plain. So a gap's
# error is held to this many times that of the groups' raw difference.
MOST_INFLATION = 2.0
MISFIT = 0.035  # per SD of gap in ability, in item SDs


@dataclass(frozen=True, eq=False)
class ItemCurves:
    """Item curves on a scale on which the reference group's ability is about standard normal.

    Passing cut k earns `points[item, k]`, which is 0 for a cut that the item lacks, and for all of an
    item that is not in the model.
    """

    slope: Floats
    guessing: Floats
    intercepts: Floats
    points: Floats

    def mean_score(self, ability: Floats) -> Floats:
        """[item, node], above the lowest score given, for `ability` [node] or [item, node]."""
        item, cut = np.nonzero(self.points)
        passed = special.expit((self.slope[:, None] * ability)[item] + self.intercepts[item, cut, None])
        means = np.zeros((len(self.slope), passed.shape[1]))
        np.add.at(
            means, item, self.points[item, cut, None] * (self.guessing[item, None] * (1 - passed) + passed)
        )
        return means


@dataclass(frozen=True, eq=False)
class AbilityModel:
    """`shares[group, node]` lie at NODES, plus `offset` for the focal group. The rest is by item.

    `own_shift` is how much easier an item is for the focal group, in ability, and `gap` what that does to its
    mean score, as a share of its range. `apart` items disagree with the rest. All NaN outside the model.
    """

    items: ItemCurves
    shares: Floats
    offset: float
    own_shift: Floats
    gap: Floats
    se: Floats
    apart: Bools

    @property
    def spreads(self) -> Floats:
        """Each group's SD of ability, from its quartiles: a test says little of the tails."""
        return np.asarray(np.ptp(self.abilities(np.array([0.25, 0.75])), axis=1) / 1.349)

    @property
    def ability_gap(self) -> float:
        """The focal group's median ability less the reference group's, in the latter's SDs."""
        (reference,), (focal,) = self.abilities(np.array([0.5]))
        return float((focal - reference) / self.spreads[REFERENCE])

    @property
    def statistics(self) -> Statistics:
        return dict(
            zip(MODEL_COLUMNS, (self.gap, self.se, chi_square_p((self.gap / self.se) ** 2)), strict=True)
        )

    def abilities(self, quantiles: Floats) -> Floats:
        """[group, quantile]"""
        edges = NODES + (NODES[1] - NODES[0]) / 2
        groups = zip(self.shares, (0, self.offset), strict=True)
        return np.array([np.interp(quantiles, shares.cumsum(), edges) + offset for shares, offset in groups])

    def curves(self, item: int, abilities: Floats) -> Floats:
        """[group, ability]: the item's mean score above its lowest."""
        one = ItemCurves(*(part[[item]] for part in astuple(self.items)))
        return np.vstack([one.mean_score(abilities + shift) for shift in (0, self.own_shift[item])])


def ability_model(sample: Sample, batch: int, eligible: Bools) -> AbilityModel | None:
    """None where the fit fails. Only `eligible` items can be among those that set the groups' scale."""
    form = sample.everyone or sample.forms[0]
    order = item_order(form.scores[batch], sample.items)
    order = order[form.scores[batch].max(axis=1)[order] > 0]  # an item that is set aside changes no digit
    parts = subsample(form.scores[batch], form.group, order, form.weights)
    scores, weights = np.hstack([own for own, _ in parts]), [own for _, own in parts]
    values = [np.flatnonzero(np.bincount(row + 1)[1:]) for row in scores]
    used = np.array([item for item in order if len(values[item]) > 1], dtype=int)
    if len(used) < FEWEST_ITEMS or not eligible[used].any():
        return None
    categories = np.stack([_closed_up(scores[item], values[item]) for item in used])
    with one_blas_thread():
        posterior = Posterior(np.split(categories, [len(weights[0])], axis=1), weights)
        if (peak := climb(posterior)) is None:
            return None
        parameters, point = peak
        covariance = _shift_covariance(posterior, parameters, point, (categories >= 0).sum(axis=0).mean())

    used = used[np.concatenate([kind.items for kind in posterior.kinds])]
    items = _items(posterior, parameters, used, values)
    shares = np.array(
        [own @ ability / own.sum() for own, ability in zip(posterior.weights, point.abilities, strict=True)],
        float,
    )
    shifts, ranges = parameters[posterior.places_of(SHIFT)], sample.ranges[used]

    def mean_scores(shift: Floats | float) -> Floats:
        every = np.zeros(len(sample.items))
        every[used] = shift
        return np.asarray((items.mean_score(NODES + every[:, None]) @ shares[FOCAL])[used] / ranges)

    spread = np.array([scores[item][scores[item] >= 0].std() for item in used]) / ranges
    sizes = np.array([np.maximum((own[used] >= 0) @ weight, 1) for own, weight in parts])
    largest_se = MOST_INFLATION * spread * np.sqrt((1 / sizes).sum(axis=0))
    offset, gap, se, apart = _agreeing(shifts, covariance, eligible[used], mean_scores, largest_se)
    found = np.full((5, len(sample.items)), np.nan)
    found[:, used] = shifts - offset, gap, se, apart, spread
    model = AbilityModel(items, shares, offset, found[0], found[1], found[2], found[3] == 1)
    return replace(model, se=np.hypot(model.se, MISFIT * model.ability_gap * found[4]))


def _closed_up(scores: NDArray[np.int8], values: Ints) -> NDArray[np.int8]:
    """Each score's position among the values that occur."""
    if values[-1] == len(values) - 1:
        return scores
    return np.where(scores < 0, -1, np.searchsorted(values, scores)).astype(np.int8)


def _items(posterior: Posterior, parameters: Floats, used: Ints, values: Sequence[Ints]) -> ItemCurves:
    slope, guessing = np.zeros((2, len(values)))
    intercepts, points = np.zeros((2, len(values), posterior.kinds[-1].categories - 1))
    for item, places in zip(
        used, (places for kind in posterior.kinds for places in kind.places), strict=True
    ):
        own, cuts = parameters[places], len(values[item]) - 1
        slope[item], guessing[item] = np.exp(own[LOG_SLOPE]), own[GUESSING]
        intercepts[item, :cuts], points[item, :cuts] = own[INTERCEPTS], np.diff(values[item])
    return ItemCurves(slope, guessing, intercepts, points)


def _shift_covariance(posterior: Posterior, parameters: Floats, point: Point, length: float) -> Floats:
    """The shifts' block of the inverse information; for a long test only their variances."""
    if length > LONG_TEST or posterior.size > MOST_PARAMETERS:
        blocks = posterior.blocks(parameters, point)[1:]
        return np.concatenate([np.linalg.inv(own)[:, SHIFT, SHIFT] for _, own in blocks])
    shifts, examinees = posterior.places_of(SHIFT), sum(map(len, posterior.weights))
    inverse = np.linalg.solve(posterior.information(parameters, point), np.eye(posterior.size)[:, shifts])
    # Outer products understate the information in a small sample.
    return np.asarray(inverse[shifts] * max(1 - 2 * len(shifts) / examinees, 1 / 4))


def _agreeing(
    shifts: Floats,
    covariance: Floats,
    eligible: Bools,
    mean_scores: Callable[[Floats | float], Floats],
    largest_se: Floats,
) -> tuple[float, Floats, Floats, Bools]:
    """The mean shift of the largest set of items that agree; each item's gap from it, with its standard
    error; and the eligible items that are not in the set."""
    variances = covariance if covariance.ndim == 1 else covariance.diagonal()

    def errors(weights: Floats) -> Floats:
        """Those of each shift's distance from the weighted mean."""
        weights = weights / weights.sum()
        with_mean = covariance * weights if covariance.ndim == 1 else covariance @ weights
        return np.asarray(np.sqrt(np.maximum(variances - 2 * with_mean + weights @ with_mean, 1e-8)))

    error = errors(errors(1 / variances) ** -2)
    weights = _share_without_dif(shifts, error, eligible) / error**2
    own_scores, apart = mean_scores(shifts), None
    for _ in range(10):
        mean, own_error = float(np.average(shifts, weights=weights)), errors(weights)
        own = np.where(np.abs(shifts - mean) < 1e-6, 1e-6, shifts - mean)
        gap = own_scores - mean_scores(shifts - own)
        se = np.clip(own_error * gap / own, 1e-9, largest_se)
        leaving = eligible & (np.abs(gap) > Z_95 * se) & (np.abs(gap) >= LEAVING_GAP)
        leaving[np.argsort(np.where(eligible, np.abs(gap), np.inf))[:FEWEST_ITEMS]] = False
        if apart is not None and (apart == leaving).all():
            break
        apart, weights = leaving, (eligible & ~leaving) / error**2
    return mean, gap, se, leaving


def _share_without_dif(shifts: Floats, error: Floats, eligible: Bools) -> Floats:
    """Each item's chance of being among the 70% whose shifts lie close together, wherever they best do."""
    low, high = np.quantile(shifts[eligible], [0.02, 0.98])
    distance = shifts - np.linspace(low, high, 201)[:, None]
    close, far = (
        np.log(share) - np.log(variance) / 2 - distance**2 / (2 * variance)
        for share, variance in ((0.7, error**2 + 0.05**2), (0.3, error**2 + 0.6**2))
    )
    either = np.logaddexp(close, far)
    best = np.argmax(either @ eligible)
    return np.asarray(eligible * (np.exp(close[best] - either[best]) + 1e-12))
