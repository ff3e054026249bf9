"""Finds the ability model's most probable parameters, by limited-memory BFGS (Nocedal 1980).

Its first guess at the curvature is each item's own information, so a step takes time in proportion to the
number of items. scipy.optimize takes no such guess.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from difcore.stats.arrays import Floats, Ints
from difcore.stats.graded import GUESSING, INTERCEPTS, LOG_SLOPE, SHIFT, Point, Posterior

MAX_STEPS = 300
ENOUGH = 0.003  # the gain in log posterior that a full step would still bring, for up to 40 items
MOST_GUESSING = 0.5


def climb(posterior: Posterior) -> tuple[Floats, Point] | None:
    """The parameters at the peak, or None if it is not reached."""
    guessing = posterior.places_of(GUESSING)

    def at(position: Floats) -> tuple[Floats, Floats, Point]:
        """The parameters, their derivatives by the position, and the posterior. Guessing is 0.5 sin²."""
        parameters, stretch = position.copy(), np.ones_like(position)
        parameters[guessing] = MOST_GUESSING * np.sin(position[guessing]) ** 2
        stretch[guessing] = MOST_GUESSING * np.sin(2 * position[guessing])
        return parameters, stretch, posterior.at(parameters)

    enough = ENOUGH * max(1, len(posterior.places_of(SHIFT)) / 40) ** 2.5
    position, history = _start(posterior), list[tuple[Floats, Floats]]()
    parameters, stretch, point = at(position)
    for number in range(MAX_STEPS):
        gradient = point.gradient * stretch
        if number < 4 or number % 5 == 0:
            bend = np.zeros_like(position)  # near its bounds, guessing's curvature is the sine's
            bend[guessing] = np.abs(point.gradient[guessing] * np.cos(2 * position[guessing])) + 1
            inverses: list[tuple[Ints, Any]] = [
                (
                    places,
                    np.linalg.inv(
                        own * stretch[places, None] * stretch[places][:, None]
                        + bend[places, None] * np.eye(places.shape[1])
                    ),
                )
                for places, own in posterior.blocks(parameters, point)
            ]
        step = _direction(gradient, history, inverses, _together(posterior, position))
        if step @ gradient / 2 < enough:
            return parameters, point
        step /= max(1, np.abs(step).max())
        for _ in range(12):
            if (
                _in_order(posterior, position + step)
                and (trial := at(position + step))[2].value > point.value
            ):
                break
            step /= 2
        else:  # rounding hides any further gain
            return (parameters, point) if step @ gradient < enough else None
        position, (parameters, stretch, point) = position + step, trial
        if (fall := gradient - point.gradient * stretch) @ step > 0:
            history = [*history[-24:], (step, fall)]
    return None


def _direction(
    gradient: Floats,
    history: Sequence[tuple[Floats, Floats]],
    inverses: Sequence[tuple[Ints, Floats]],
    together: Floats,
) -> Floats:
    """The two-loop recursion."""
    direction, shares = gradient.copy(), []
    for step, fall in reversed(history):
        shares.append(step @ direction / (step @ fall))
        direction -= shares[-1] * fall
    common = together.T @ (together @ direction)
    for places, inverse in inverses:
        direction[places] = (inverse @ direction[places, None])[..., 0]
    direction += common
    for step, fall in history:
        direction += (shares.pop() - fall @ direction / (step @ fall)) * step
    return direction


def _together(posterior: Posterior, position: Floats) -> Floats:
    """[move, parameter]: one standard error of the scale's origin, its unit, and the gap between the groups.

    All items move together in these, which each one's own information would make far too slow.
    """
    moves, (reference, focal) = np.zeros((3, posterior.size)), (own.sum() for own in posterior.weights)
    for kind in posterior.kinds:
        moves[0, kind.places[:, INTERCEPTS]] = np.exp(position[kind.places[:, LOG_SLOPE, None]])
        moves[1, kind.places[:, LOG_SLOPE]], moves[1, kind.places[:, SHIFT]] = (
            1,
            -position[kind.places[:, SHIFT]],
        )
        moves[2, kind.places[:, SHIFT]] = 1
    return np.asarray(moves / np.sqrt([[reference + focal], [2 * (reference + focal)], [focal]]))


def _in_order(posterior: Posterior, position: Floats) -> bool:
    return all(
        (np.diff(position[kind.places[:, INTERCEPTS]]) < 0).all()
        for kind in posterior.kinds
        if kind.categories > 2
    )


def _start(posterior: Posterior) -> Floats:
    """Slopes of 1.3, guessing of 0.15, and the intercepts and one shift that the proportions suggest."""
    position, gaps = np.zeros(posterior.size), []
    for kind in posterior.kinds:
        sizes = np.stack(
            [weights @ chosen for weights, chosen in zip(posterior.weights, kind.chosen, strict=True)]
        )
        below = (sizes.reshape(2, -1, kind.categories).astype(float) + 0.5).cumsum(axis=2)
        logits = 1.3 * np.log(below[..., -1:] / below[..., :-1] - 1)
        position[kind.places[:, INTERCEPTS]] = logits[0] - (0.4 if kind.categories == 2 else 0)
        gaps += (logits[1] - logits[0]).mean(axis=1).tolist()
    position[posterior.places_of(LOG_SLOPE)] = np.log(1.3)
    position[posterior.places_of(GUESSING)] = np.arcsin(np.sqrt(0.15 / MOST_GUESSING))
    position[posterior.places_of(SHIFT)] = np.median(gaps) / 1.3
    return position
