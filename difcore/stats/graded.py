"""The marginal posterior of a two-group graded response model (Samejima 1969), with guessing.

P(X ≥ k | θ) = c + (1 − c) / (1 + exp(−(a (θ + s g) + d_k))), where g is 1 in the focal group.

Both groups' θ lie on the same nodes, around 0, so the shifts s also hold the gap in ability.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from difcore.stats.arrays import Floats, Ints

NODES = np.linspace(-4.5, 4.5, 31)
LOG_SLOPE, GUESSING, SHIFT, INTERCEPTS = 0, 1, 2, slice(3, None)
# The normal priors' SDs: around the test's mean, and of that mean around 0.
ITEM_PRIORS = {LOG_SLOPE: (0.45, 1.0), GUESSING: (0.06, 0.2), SHIFT: (2.0, 10.0)}
INTERCEPT_SD = 5.0
# The population: skewness and kurtosis terms for each group, then ln σ of the focal group.
POPULATION_SD = np.array([0.5, 0.5, 0.5, 0.5, 1.0])

Singles = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Kind:
    """The items with one number of categories. `chosen[group]` is [examinee, item × category], 0 or 1.

    `places[item, parameter]` are their positions among all parameters, which start with the population's.
    """

    items: Ints
    chosen: tuple[Singles, ...]
    places: Ints

    @property
    def categories(self) -> int:
        return int(self.places.shape[1]) - 2

    def chances(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The chances [group, item, category, node], and their derivatives [..., parameter, node]."""
        own, cuts = parameters[self.places], np.arange(self.categories - 1)
        slope, guessing = (
            np.exp(own[:, LOG_SLOPE, None, None]),
            own[:, GUESSING, None, None] * (len(cuts) == 1),
        )
        trend = slope * (NODES + np.multiply.outer([0, 1], own[:, SHIFT])[..., None, None])
        logistic = 1 / (1 + np.exp(np.clip(-trend - own[:, INTERCEPTS, None], -25, 25)))
        rise = (1 - guessing) * logistic * (1 - logistic)

        # P(X ≥ k) from k = 0 to beyond the last category, and then its derivatives.
        beyond = np.zeros((2, len(own), self.categories + 1, own.shape[1] + 1, len(NODES)))
        beyond[:, :, 0, -1], inner = 1, beyond[:, :, 1:-1]
        inner[..., -1, :] = guessing + (1 - guessing) * logistic
        inner[..., LOG_SLOPE, :] = rise * trend
        inner[..., GUESSING, :] = (1 - logistic) * (len(cuts) == 1)
        inner[1, ..., SHIFT, :] = rise[1] * slope
        inner[:, :, cuts, INTERCEPTS.start + cuts] = rise
        each = beyond[:, :, :-1] - beyond[:, :, 1:]
        return np.maximum(each[..., -1, :], 1e-15), each[..., :-1, :]


class Point(NamedTuple):
    """The log posterior at some parameters. `abilities[group]` are chances, [examinee, node]."""

    value: float
    gradient: Floats
    abilities: list[Singles]
    chances: list[tuple[Floats, Floats]]
    expected: list[Floats]  # for each kind, the weight at [group, item, category, node]


class Posterior:
    """`categories[group]` is [item, examinee]: from 0 without gaps, or negative where not presented."""

    def __init__(self, categories: Sequence[NDArray[np.int8]], weights: Sequence[Floats]) -> None:
        counts = np.max([each.max(axis=1) for each in categories], axis=0) + 1
        self.weights, self.kinds, self.size = (
            [each.astype(np.float32) for each in weights],
            [],
            len(POPULATION_SD),
        )
        for count in np.unique(counts).tolist():
            items = np.flatnonzero(counts == count)
            chosen = (
                np.equal.outer(each[items].T, range(count)).reshape(each.shape[1], -1) for each in categories
            )
            places = self.size + np.arange(len(items) * (count + 2)).reshape(len(items), -1)
            self.kinds.append(Kind(items, tuple(each.astype(np.float32) for each in chosen), places))
            self.size += places.size

        self.precision = np.full(self.size, INTERCEPT_SD**-2)
        self.precision[: len(POPULATION_SD)] = POPULATION_SD**-2
        self.families = []  # parameters that share a mean, and what that takes off their precision matrix
        for name, (sd, mean_sd) in ITEM_PRIORS.items():
            family = self.places_of(name)
            self.precision[family] = sd**-2
            self.families.append((family, sd**-2 / (len(family) + (sd / mean_sd) ** 2)))

    def places_of(self, name: int) -> Ints:
        """Kind by kind. Only items with two categories have guessing."""
        kinds = [kind for kind in self.kinds if name != GUESSING or kind.categories == 2]
        return np.array([place for kind in kinds for place in kind.places[:, name]], dtype=int)

    def at(self, parameters: Floats) -> Point:
        pull = self.precision * parameters
        for family, shared in self.families:
            pull[family] -= shared * parameters[family].sum()
        value, gradient = -float(pull @ parameters) / 2, -pull

        chances = [kind.chances(parameters) for kind in self.kinds]
        log_weights, by_population = _population(parameters)
        abilities, weighted = [], []
        for group, weights in enumerate(self.weights):
            joint = np.tile(log_weights[group].astype(np.float32), (len(weights), 1))
            for kind, (chance, _) in zip(self.kinds, chances, strict=True):
                joint += kind.chosen[group] @ np.log(chance[group], dtype=np.float32).reshape(-1, len(NODES))
            peak = joint.max(axis=1, keepdims=True)
            joint = np.exp(np.maximum(joint - peak, -30))  # far smaller numbers would slow the processor
            total = joint @ np.ones(len(NODES), np.float32)
            value += float(weights @ (peak[:, 0] + np.log(total, dtype=float)))
            abilities.append(joint / total[:, None])
            weighted.append(abilities[-1] * weights[:, None])
            gradient[: len(POPULATION_SD)] += by_population[group] @ (weights @ abilities[-1])

        expected = []
        for kind, (chance, derivatives) in zip(self.kinds, chances, strict=True):
            table = np.stack([chosen.T @ own for chosen, own in zip(kind.chosen, weighted, strict=True)])
            expected.append(table.reshape(chance.shape).astype(float))
            gradient[kind.places] += (derivatives @ (expected[-1] / chance)[..., None]).sum(axis=(0, 2, 4))
        return Point(value, gradient, abilities, chances, expected)

    def blocks(self, parameters: Floats, point: Point) -> list[tuple[Ints, Floats]]:
        """The information if abilities were known: places [block, parameter], and a matrix for each block."""
        log_weights, by_population = _population(parameters)
        people = np.exp(log_weights) * [[each.sum()] for each in self.weights]
        population = np.einsum("gpq,grq,gq->pr", by_population, by_population, people)
        blocks: list[tuple[Ints, Floats]] = [(np.arange(len(POPULATION_SD))[None], population[None])]
        for kind, (chance, derivatives), table in zip(self.kinds, point.chances, point.expected, strict=True):
            scaled = derivatives * np.sqrt(table.sum(axis=2, keepdims=True) / chance)[..., None, :]
            rows = scaled.transpose(1, 3, 0, 2, 4).reshape(*kind.places.shape, -1)
            blocks.append((kind.places, rows @ rows.swapaxes(1, 2)))
        return [
            (places, own + self.precision[places, None] * np.eye(places.shape[1])) for places, own in blocks
        ]

    def information(self, parameters: Floats, point: Point) -> Floats:
        """The weighted sum of the examinees' score vectors' outer products, plus the priors' precision."""
        information = np.diag(self.precision)
        for family, shared in self.families:
            information[np.ix_(family, family)] -= shared
        for group, ability in enumerate(point.abilities):
            ability = ability * np.sqrt(self.weights[group])[:, None]
            columns = [ability @ _population(parameters)[1][group].T.astype(np.float32)]
            for kind, (chance, derivatives) in zip(self.kinds, point.chances, strict=True):
                by_log = (derivatives[group] / chance[group, :, :, None]).astype(np.float32)
                scores = np.zeros((len(ability), kind.places.size), np.float32)
                for category in range(kind.categories):
                    chose = np.repeat(
                        kind.chosen[group][:, category :: kind.categories], kind.places.shape[1], axis=1
                    )
                    scores += chose * (ability @ by_log[:, category].reshape(-1, len(NODES)).T)
                columns.append(scores)
            stacked = np.hstack(columns)
            information += stacked.T @ stacked
        return information


def _population(parameters: Floats) -> tuple[Floats, Floats]:
    """The nodes' log weights [group, node], and their derivatives [group, parameter, node]."""
    z = np.stack([NODES, NODES / np.exp(parameters[4])])
    skewness, kurtosis = parameters[:4].reshape(2, 2).T[..., None]
    cubic, quartic = (z**3 - 3 * z) / 6, (z**4 - 6 * z**2 + 3) / 24
    log_weights = -(z**2) / 2 + skewness * cubic + kurtosis * quartic
    log_weights -= np.logaddexp.reduce(log_weights, axis=1, keepdims=True)
    derivatives = np.zeros((2, len(POPULATION_SD), len(NODES)))
    derivatives[[0, 1], [0, 2]], derivatives[[0, 1], [1, 3]] = cubic, quartic
    derivatives[1, 4] = (z * (z - skewness * (z**2 - 1) / 2 - kurtosis * cubic))[1]
    return log_weights, derivatives - (derivatives * np.exp(log_weights)[:, None]).sum(axis=2, keepdims=True)
