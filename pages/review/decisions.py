"""What a committee and its reviewers record about an item. Times are local, with their offset from UTC."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, get_args

from difcore.reading.cells import fold
from difcore.stats.plan import Pair
from pages.language import N_

Outcome = Literal["keep", "revise", "remove", "defer"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
RATINGS = OUTCOMES[:3]
NEED_A_REASON = ("revise", "remove")
CAUSES = (
    N_("Translation"),
    N_("Wording"),
    N_("Cultural context"),
    N_("Curriculum"),
    N_("Format"),
    N_("None found"),
)


def now() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True)
class Grounds:
    """What is typed beside a decision. `version`, `wording` and `assignee` belong to a revision."""

    cause: str = ""
    reason: str = ""
    votes: Mapping[str, int] = field(default_factory=dict)
    version: str = ""
    wording: str = ""
    assignee: str = ""

    def of(self, outcome: str) -> "Grounds":
        """Those that apply to an outcome."""
        return self if outcome == "revise" else replace(self, version="", wording="", assignee="")


@dataclass(frozen=True)
class Figures:
    """One comparison's results for the item at the time. Keys are the columns that had a value."""

    pair: Pair
    words: Mapping[str, str]
    numbers: Mapping[str, float]


@dataclass(frozen=True)
class Decision:
    """One entry in an item's history. "amend" changes the decision's grounds; "undo" withdraws it."""

    outcome: Outcome | Literal["amend", "undo"]
    time: datetime
    entered_by: str
    grounds: Grounds = Grounds()
    figures: tuple[Figures, ...] = ()
    statistics_hidden: bool = False
    sitting: str = ""


@dataclass(frozen=True)
class Expectation:
    """Whom the committee expected the item to favour, before it saw the statistics; "" for neither."""

    pair: Pair
    favors: str
    time: datetime
    entered_by: str
    withdrawn: bool = False
    undo: Decision | None = None  # who withdrew it and when, which format 1 does not say


@dataclass(frozen=True)
class Rating:
    """One reviewer's view of an item, from a packet. A blank is kept, so that no older file fills it.

    A `blind` one has whom the reviewer `expected` it to favour, as in `Expectation`. Any other has an
    `outcome`, and the `results` that the packet showed, as `Entry.results_id` gives them.
    """

    reviewer: str
    saved: datetime
    blind: bool
    outcome: str = ""
    expected: tuple[tuple[Pair, str], ...] = ()
    cause: str = ""
    comment: str = ""
    wording: str = ""
    results: str = ""

    @property
    def is_blank(self) -> bool:
        return not (self.outcome or self.expected or self.cause or self.comment or self.wording)

    @property
    def author(self) -> str:
        """Is the same whatever the name's case and accents."""
        return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(self.reviewer)))


@dataclass(frozen=True)
class PastResult:
    """One comparison's result in an earlier review, with its groups by their readable names.

    `gap` is the size of the standardized gap.
    """

    names: tuple[str, str]
    verdict: str
    favors: str
    letters: Mapping[str, str]
    gap: float


@dataclass(frozen=True)
class Past:
    """An item as an earlier review left it. `results` are those that flagged it, or else the worst one."""

    review: str
    test_id: str
    item: str
    results: tuple[PastResult, ...]
    outcome: str = ""
    reason: str = ""
    time: datetime | None = None


@dataclass(frozen=True)
class Event:
    """Something done to the review as a whole. `detail` says to what; a change has `before` and `after`."""

    kind: str
    time: datetime
    entered_by: str
    detail: str = ""
    before: str = ""
    after: str = ""


def in_force(history: Iterable[Decision]) -> list[Decision]:
    """The decisions that were not undone, with their latest grounds. The last one stands."""
    stack: list[Decision] = []
    for entry in history:
        if entry.outcome == "amend":
            stack[-1:] = [replace(own, grounds=entry.grounds) for own in stack[-1:]]
        else:
            stack = stack[:-1] if entry.outcome == "undo" else [*stack, entry]
    return stack


def standing(history: Iterable[Decision]) -> Decision | None:
    return next(reversed(in_force(history)), None)
