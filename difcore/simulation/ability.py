"""Tests on which a gap in ability passes for DIF, and what the ability check makes of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from difcore.settings import AS_PUBLISHED, Settings
from difcore.simulation.model import LARGE, Design
from difcore.simulation.study import Condition

WITHOUT, WITH = "Without the check", "With the check"
SETTINGS = {WITHOUT: Settings(purify="iterative", **AS_PUBLISHED), WITH: Settings()}


def random_test(length: int, sizes: tuple[int, int], gap: float, dif_items: int = 0, seed: int = 0) -> Design:
    """Slopes of 0.5 to 1.5, difficulties within ±1.5, guessing of 0.10 to 0.25; large DIF to either side."""
    a, b, c = np.random.default_rng([seed, length]).uniform((0.5, -1.5, 0.1), (1.5, 1.5, 0.25), (length, 3)).T
    shift = LARGE * (-1.0) ** np.arange(length) * (np.arange(length) < dif_items)
    return Design(a, b, c, shift, sizes, -gap)


def in_booklets(design: Design) -> Design:
    """Four booklets, each with two neighbouring quarters of the items."""
    block = np.arange(len(design.a)) % 4
    return replace(design, booklets=(block - np.arange(4)[:, None]) % 4 < 2, shares=np.full(4, 0.25))


def in_two_stages(design: Design) -> Design:
    """A first fifth of the items routes examinees to the easy, middle or hard third of the rest."""
    first = len(design.a) // 5
    module = np.append(
        np.full(first, -1), design.b[first:].argsort().argsort() * 3 // (len(design.a) - first)
    )
    return replace(
        design,
        booklets=(module < 0) | (module == np.arange(3)[:, None]),
        shares=np.full(3, 1 / 3),
        routed=True,
    )


def _weighted(seed: int) -> Design:
    return replace(random_test(14, (1000, 1000), 1.5, 0, seed), weight_sds=(0.5, 0.5))


def _booklets(seed: int) -> Design:
    return in_booklets(random_test(28, (2000, 2000), 1.5, 0, seed))


def _two_stages(seed: int) -> Design:
    design = in_two_stages(random_test(60, (2000, 2000), 0.7, 0, seed))
    return replace(design, shift=np.where(np.arange(60) % 15, 0.0, 0.6))


TESTS: dict[str, Callable[[int], Design]] = {
    "14 items; 1,000 a group; gap 1.5": partial(random_test, 14, (1000, 1000), 1.5, 0),
    "14 items; 250 a group; gap 1.5": partial(random_test, 14, (250, 250), 1.5, 0),
    "14 items, 3 with large DIF; 1,000 a group; gap 1.5": partial(random_test, 14, (1000, 1000), 1.5, 3),
    "40 items, 4 with large DIF; 250 a group; gap 0.5": partial(random_test, 40, (250, 250), 0.5, 4),
    "40 items, 2 with large DIF; 3,000 and 200; gap 0.5": partial(random_test, 40, (3000, 200), 0.5, 2),
    "40 items, 2 with large DIF; 3,000 and 100; gap 0.8": partial(random_test, 40, (3000, 100), 0.8, 2),
    "Booklets of 14 from 28; 2,000 a group; gap 1.5": _booklets,
    "14 items, weighted; 1,000 a group; gap 1.5": _weighted,
    "Two stages, 4 of 60 with DIF; 2,000 a group; gap 0.7": _two_stages,
}
CONDITIONS = tuple(Condition({"test": name}, draw(0), draw) for name, draw in TESTS.items())


def sentence(table: pd.DataFrame) -> str:
    rates, names = table.set_index(["test", "settings"]), list(TESTS)

    def change(test: str, rate: str) -> str:
        return "from {:.0%} to {:.0%}".format(*rates[rate].loc[test].loc[[WITHOUT, WITH]])

    return (
        f"On 14 items without DIF, with 1,000 a group and a gap of 1.5 SD, the check takes the clean items "
        f"that are flagged {change(names[0], 'type_1_error')}. The share of large DIF that is found goes "
        f"{change(names[4], 'power')} with 200 focal examinees, {change(names[5], 'power')} with 100, "
        f"and {change(names[2], 'power')} on the short test with the wide gap."
    )
