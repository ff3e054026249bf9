"""A study of one's own. Each choice carries the label and help that users see."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from difcore.choices import check, choice
from difcore.errors import InputError
from difcore.notes import Note
from difcore.responses import Responses
from difcore.settings import Settings
from difcore.simulation.model import MODERATE, PAIR, Design
from difcore.simulation.published import CLEAN_ITEMS, DIF_GUESSING
from difcore.simulation.study import Condition, Study
from difcore.stats.arrays import Ints
from difcore.stats.plan import Plan

MAX_RESPONSES = 10_000_000  # in one data set
PLAN = Plan((PAIR,))
# The paper's DIF items cross three slopes with three difficulties.
DIF_ITEMS = tuple((a, b, DIF_GUESSING) for a in (1.0, 0.75, 1.25) for b in (0, 1, -1))


@dataclass(frozen=True)
class Scenario:
    length: int = choice(40, "Items", "The length of the test.", bounds=(5, 200))
    n_reference: int = choice(
        500, "Reference group size", "The examinees in the baseline group.", bounds=(2, 1_000_000)
    )
    n_focal: int = choice(
        500, "Focal group size", "The examinees in the group of concern.", bounds=(2, 1_000_000)
    )
    focal_mean: float = choice(
        0.0, "Gap in ability", "In SDs; below 0, the focal group is the weaker.", bounds=(-3.0, 3.0)
    )
    dif_percent: int = choice(20, "Items with DIF (%)", "Rounded to whole items.", bounds=(0, 100))
    dif_size: float = choice(
        MODERATE,
        "Size of DIF",
        "The gap in difficulty, in SDs: 0.5 is moderate, 1 large.",
        bounds=(0.05, 3.0),
    )
    direction: str = choice(
        "balanced",
        "Direction",
        "Balanced DIF favours each group in turn; one-sided DIF always favours the reference group.",
        choices={"balanced": "Balanced", "one-sided": "One-sided"},
    )
    kind: str = choice(
        "uniform",
        "Kind",
        "Uniform DIF favours a group at every ability; non-uniform DIF favours one among the weak and the "
        "other among the strong.",
        choices={"uniform": "Uniform", "non-uniform": "Non-uniform"},
    )

    def __post_init__(self) -> None:
        check(self)
        if self.dif_percent and not self.dif_items:
            raise InputError("no_dif_item", percent=self.dif_percent, length=self.length)
        if (responses := self.length * (self.n_reference + self.n_focal)) > MAX_RESPONSES:
            raise InputError("test_too_large", responses=responses, limit=MAX_RESPONSES)

    @property
    def dif_items(self) -> int:
        return (self.length * self.dif_percent + 50) // 100

    def design(self) -> Design:
        """Clean items from across the paper's range, with matched pairs of DIF items among them."""
        turn, places = np.arange(self.dif_items), _spread(self.dif_items, self.length)
        items, shift = np.empty((self.length, 3)), np.zeros(self.length)
        items[places] = np.array(DIF_ITEMS)[turn // 2 % len(DIF_ITEMS)]
        shift[places] = self.dif_size * (-1) ** turn
        items[shift == 0] = np.array(CLEAN_ITEMS)[_spread(self.length - self.dif_items, len(CLEAN_ITEMS))]
        a, b, c = items.T
        sizes = self.n_reference, self.n_focal
        design = Design(a, b, c, shift, sizes, self.focal_mean, crossing=self.kind == "non-uniform")
        return design.one_sided() if self.direction == "one-sided" else design

    def study(self, settings: Mapping[str, Settings], replications: int = 100, seed: int = 1) -> Study:
        return Study((Condition(vars(self), self.design()),), settings, replications, seed)


def _spread(count: int, places: int) -> Ints:
    """`count` evenly spaced positions among so many."""
    return (2 * np.arange(count) + 1) * places // max(2 * count, 1)


def first_data_set(study: Study) -> Responses:
    """The study's first replication."""
    design = study.conditions[0].design
    items = tuple(
        f"{name} (DIF)" if dif else name for name, dif in zip(design.items, design.has_dif, strict=True)
    )
    return replace(design.responses(study.seed, 0, 0), items=items, notes=(Note("simulated_test"),))
