"""What a committee records about an item. Times are local, with their offset from UTC."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from difcore.stats.plan import Pair

Outcome = Literal["keep", "revise", "remove", "defer"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
CAUSES = ("Translation", "Wording", "Cultural context", "Curriculum", "Format", "None found")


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


@dataclass(frozen=True)
class Figures:
    """One comparison's results for the item at the time. Keys are the columns that had a value."""

    pair: Pair
    words: Mapping[str, str]
    numbers: Mapping[str, float]


@dataclass(frozen=True)
class Decision:
    """One entry in an item's history. "undo" withdraws the decision that stood before it."""

    outcome: Outcome | Literal["undo"]
    time: datetime
    entered_by: str
    grounds: Grounds = Grounds()
    figures: tuple[Figures, ...] = ()
    statistics_hidden: bool = False


@dataclass(frozen=True)
class Expectation:
    """Whom the committee expected the item to favour, before it saw the statistics; "" for neither."""

    pair: Pair
    favors: str
    time: datetime
    entered_by: str
    withdrawn: bool = False


@dataclass(frozen=True)
class Event:
    """Something done to the review as a whole."""

    kind: Literal["unlocked", "finalized", "data replaced", "comparisons changed"]
    time: datetime
    entered_by: str
    detail: str = ""


def standing(history: Iterable[Decision]) -> Decision | None:
    """The decision in force."""
    stack: list[Decision] = []
    for entry in history:
        stack = stack[:-1] if entry.outcome == "undo" else [*stack, entry]
    return stack[-1] if stack else None
