"""The review: the app's whole state, as one value. Each change returns a new one."""

import re
import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.responses import Responses
from difcore.settings import Settings
from difcore.stats.findings import Findings
from difcore.stats.plan import Pair, Plan
from pages.review.content.model import ItemContent
from pages.review.decisions import CAUSES, Decision, Event, Expectation, Grounds, now
from pages.review.errors import ReviewError

ItemKey = tuple[str, str]  # a test's id and an item's name
_CODE = re.compile(r"[\W\d_]*|y|n|yes|no|true|false|oui|non|ja|nein|nee|s[íi]|other", re.IGNORECASE)


def needs_name(label: str) -> bool:
    """Whether a group's label says nothing without its column's name."""
    return bool(_CODE.fullmatch(label))


@dataclass(frozen=True)
class Dataset:
    """Where a test's data came from. Simulated data have no `recipe`."""

    name: str
    fingerprint: str
    examinees: int
    items: tuple[str, ...]
    left_out: tuple[tuple[Note, int], ...]
    notes: tuple[Note, ...]
    weighted: bool
    outside_score: tuple[str, float] | None
    recipe: Recipe | None

    @classmethod
    def of(cls, responses: Responses, name: str, recipe: Recipe | None) -> Self:
        outside = (responses.outside.name, responses.outside.reliability) if responses.outside else None
        read = responses.items, responses.left_out, responses.notes
        weighted = responses.weights is not None
        return cls(name, responses.fingerprint(), responses.examinees, *read, weighted, outside, recipe)


@dataclass(frozen=True)
class Test:
    """One test and its record. In a reviewer's copy `responses` is None, and `stored` holds the findings.

    `group_names[column][label]` are the groups' readable names. The last four mappings are by item.
    """

    __test__ = False  # for pytest, which collects by name

    id: str
    name: str
    source: Dataset
    plan: Plan
    responses: Responses | None
    stored: tuple[Findings, ...] = ()
    group_names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    content: Mapping[str, ItemContent] = field(default_factory=dict)
    decisions: Mapping[str, tuple[Decision, ...]] = field(default_factory=dict)
    drafts: Mapping[str, Grounds] = field(default_factory=dict)
    expectations: Mapping[str, Expectation] = field(default_factory=dict)

    @classmethod
    def of(
        cls, name: str, responses: Responses, plan: Plan, source: str, recipe: Recipe | None = None
    ) -> Self:
        return cls(uuid.uuid4().hex, name, Dataset.of(responses, source, recipe), plan, responses)

    def group_name(self, column: str, label: str) -> str:
        """A group's readable name. A bare code such as 1 or No gets its column's name too."""
        plain = f"{column}={label}" if needs_name(label) else label
        return self.group_names.get(column, {}).get(label) or plain


@dataclass(frozen=True)
class Agenda:
    """The chair's changes to the agenda that the flags suggest. `ignored` are comparisons left off it."""

    ignored: tuple[tuple[str, Pair], ...] = ()
    order: tuple[ItemKey, ...] = ()
    added: tuple[ItemKey, ...] = ()
    skipped: tuple[ItemKey, ...] = ()


@dataclass(frozen=True)
class Review:
    """Tests, their settings, and the meeting about them.

    `recorder` enters the decisions. `blind` hides an item's statistics until it has an expectation.
    `filed` is a reviewer's copy of the review as it was finalized, from which the minutes are then made.
    """

    title: str
    tests: tuple[Test, ...]
    settings: Settings = field(default_factory=Settings)
    locked: bool = False
    agenda: Agenda = Agenda()
    causes: tuple[str, ...] = CAUSES
    attendees: tuple[str, ...] = ()
    recorder: str = ""
    blind: bool = False
    events: tuple[Event, ...] = ()
    filed: "Review | None" = None

    @property
    def is_copy(self) -> bool:
        """Is this a reviewer's copy, whose data and settings are fixed?"""
        return any(test.responses is None for test in self.tests)

    @property
    def finalized(self) -> Event | None:
        return next((event for event in self.events if event.kind == "finalized"), None)

    def test(self, test_id: str) -> Test:
        for test in self.tests:
            if test.id == test_id:
                return test
        raise ReviewError("test_gone")

    def qualified(self, test: Test, name: str) -> str:
        """An item's or a comparison's name, after its test's where there are several."""
        return f"{test.name}: {name}" if len(self.tests) > 1 else name

    def with_test(self, test_id: str, **changes: Any) -> Self:
        changed = replace(self.test(test_id), **changes)
        return replace(self, tests=tuple(changed if test.id == test_id else test for test in self.tests))

    def with_settings(self, settings: Settings) -> Self:
        self._require_responses()
        self._require_unlocked()
        return replace(self, settings=settings)

    def with_plan(self, test_id: str, plan: Plan) -> Self:
        """Changes a test's plan. The anchor is locked like a setting, and new comparisons are minuted."""
        self._require_responses()
        test, changed = self.test(test_id), self.with_test(test_id, plan=plan)
        if ({*test.plan.not_in_anchor} ^ {*plan.not_in_anchor}) & {*test.source.items}:
            self._require_unlocked()
        if plan.pairs != test.plan.pairs and test.decisions:
            return changed.logged(Event("comparisons changed", now(), self.recorder, test.name))
        return changed

    def without_content(self, test_id: str, items: Collection[str]) -> Self:
        """Removes these items' content, from the finalized minutes too: it may be secret."""
        filed = self.filed
        if filed and any(test.id == test_id for test in filed.tests):
            filed = filed.without_content(test_id, items)
        kept = {item: about for item, about in self.test(test_id).content.items() if item not in items}
        return replace(self.with_test(test_id, content=kept), filed=filed)

    def add_test(self, test: Test) -> Self:
        self._require_responses()
        names = {other.name for other in self.tests}
        candidates = (test.name, *(f"{test.name} ({number})" for number in range(2, len(names) + 2)))
        name = next(name for name in candidates if name not in names)
        return replace(self, tests=(*self.tests, replace(test, name=name)))

    def remove_test(self, test_id: str) -> Self:
        if self.test(test_id).decisions:
            raise ReviewError("test_has_decisions")
        if len(self.tests) == 1:
            raise ReviewError("last_test")
        return replace(self, tests=tuple(test for test in self.tests if test.id != test_id))

    def replace_data(self, test_id: str, new: Test) -> Self:
        """Takes the data and comparisons of `new`, and keeps the names, content, bundles and decisions."""
        self._require_responses()
        old, items = self.test(test_id), set(new.source.items)
        bundles = {
            name: tuple(filter(items.__contains__, bundle)) for name, bundle in old.plan.bundles.items()
        }
        plan = replace(
            new.plan, bundles={name: kept for name, kept in bundles.items() if kept} | {**new.plan.bundles}
        )
        names = {**old.group_names, **new.group_names}
        changed = self.with_test(test_id, source=new.source, responses=new.responses, group_names=names)
        changed = changed.with_plan(test_id, plan)
        if new.source.fingerprint == old.source.fingerprint:
            return changed
        return changed.logged(Event("data replaced", now(), self.recorder, f"{old.name}: {new.source.name}"))

    def unlock(self, reason: str) -> Self:
        return replace(self, locked=False).logged(Event("unlocked", now(), self.recorder, reason))

    def logged(self, event: Event) -> Self:
        return replace(self, events=(*self.events, event))

    def _require_unlocked(self) -> None:
        if self.locked:
            raise ReviewError("locked")

    def _require_responses(self) -> None:
        if self.is_copy:
            raise ReviewError("fixed_copy")
