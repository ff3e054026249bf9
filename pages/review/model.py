"""The review: the app's whole state, as one value. Each change returns a new one."""

import re
import uuid
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.responses import Grouping, Responses
from difcore.settings import Settings
from difcore.simulation.trust import Trust
from difcore.stats.findings import Findings
from difcore.stats.plan import Pair, Plan
from pages.language import _
from pages.review.content.model import ItemContent, version_key
from pages.review.decisions import (
    CAUSES,
    Decision,
    Event,
    Expectation,
    Figures,
    Grounds,
    Past,
    Rating,
    now,
    standing,
)
from pages.review.errors import ReviewError

ItemKey = tuple[str, str]  # a test's id and an item's name
BUNDLE = "bundle\t"  # before a bundle's name, where it stands for an item; no item's name has a tab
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
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, responses: Responses, name: str, recipe: Recipe | None) -> Self:
        outside = (responses.outside.name, responses.outside.reliability) if responses.outside else None
        read = responses.items, responses.left_out, responses.notes
        weighted = responses.weights is not None
        return cls(name, responses.fingerprint(), responses.examinees, *read, weighted, outside, recipe)


@dataclass(frozen=True)
class Test:
    """One test and its record. In a reviewer's copy `responses` is None.

    `stored` are the results, which hold while `basis` stands for the data and the rules: see `analyses`.
    `checks` are the trust check's results, likewise. `group_names[column][label]` are the groups' readable
    names. The last six mappings are by item.
    """

    __test__ = False  # for pytest, which collects by name

    id: str
    name: str
    source: Dataset
    plan: Plan
    responses: Responses | None
    stored: tuple[Findings, ...] = ()
    basis: str = ""
    checks: Mapping[str, Trust] = field(default_factory=dict)
    group_names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    content: Mapping[str, ItemContent] = field(default_factory=dict)
    decisions: Mapping[str, tuple[Decision, ...]] = field(default_factory=dict)
    drafts: Mapping[str, Grounds] = field(default_factory=dict)
    expectations: Mapping[str, Expectation] = field(default_factory=dict)
    ratings: Mapping[str, tuple[Rating, ...]] = field(default_factory=dict)
    past: Mapping[str, tuple[Past, ...]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, name: str, responses: Responses, plan: Plan, source: str, recipe: Recipe | None = None
    ) -> Self:
        return cls(uuid.uuid4().hex, name, Dataset.of(responses, source, recipe), plan, responses)

    def read_from(self, files: Iterable[str]) -> Self:
        return replace(self, source=replace(self.source, files=tuple(files)))

    def members(self, item: str) -> tuple[str, ...]:
        """The item itself, or the items of the bundle that stands in its place."""
        return self.plan.bundles.get(item.removeprefix(BUNDLE), ()) if item.startswith(BUNDLE) else (item,)

    @cached_property
    def removed(self) -> dict[str, str]:
        """The removed items, each with what was decided on: itself or a bundle. The later one wins."""
        decided = {key: own for key, history in self.decisions.items() if (own := standing(history))}
        gone: dict[str, str] = {}
        for key in sorted(decided, key=lambda key: decided[key].time):
            gone.pop(key, None)
            if decided[key].outcome == "remove":
                gone |= dict.fromkeys(self.members(key), key)
        return {item: gone[item] for item in self.source.items if item in gone} if gone else {}

    def group_name(self, column: str, label: str) -> str:
        """A group's readable name. A bare code such as 1 or No gets its column's name too."""
        plain = f"{column}={label}" if needs_name(label) else label
        return self.group_names.get(column, {}).get(label) or plain

    def sides(self, pair: Pair) -> dict[str, str]:
        """A comparison's groups by their readable names, as sentences take them."""
        return {side: self.group_name(pair.group, vars(pair)[side]) for side in ("reference", "focal")}

    def renamed_columns(self, groupings: Mapping[str, Grouping]) -> dict[str, str]:
        """The group columns that new data hold under another name, where only one column fits."""
        old = self.responses.groupings if self.responses else {}
        renamed = {}
        for name in old.keys() - groupings.keys():
            fitting = [
                own for own in groupings.keys() - old.keys() if _same_groups(old[name], groupings[own])
            ]
            if len(fitting) == 1:
                renamed[name] = fitting[0]
        return renamed

    def with_columns_of(self, groupings: Mapping[str, Grouping]) -> Self:
        renamed = self
        for old, new in self.renamed_columns(groupings).items():
            renamed = renamed.with_column_renamed(old, new)
        return renamed

    def with_column_renamed(self, old: str, new: str) -> Self:
        def version(key: str) -> str:
            return (
                version_key(new, key.removeprefix(version_key(old, "")))
                if key.startswith(version_key(old, ""))
                else key
            )

        content = {
            item: replace(about, versions={version(key): own for key, own in about.versions.items()})
            for item, about in self.content.items()
        }
        names = {new if column == old else column: own for column, own in self.group_names.items()}
        record = {
            name: _renamed(getattr(self, name), old, new)
            for name in ("plan", "decisions", "expectations", "ratings")
        }
        return replace(self, content=content, group_names=names, **record)


def _same_groups(old: Grouping, new: Grouping) -> bool:
    """Labels such as No and Yes fit any column, so with those the examinees must agree too."""
    same_rows = len(old.codes) == len(new.codes) and (old.codes == new.codes).mean() > 0.95
    return old.labels == new.labels and bool(same_rows or not any(map(needs_name, old.labels)))


def _renamed(value: Any, old: str, new: str) -> Any:
    """The value with another group column in each pair within it."""
    if isinstance(value, Pair):
        return replace(value, group=new) if value.group == old else value
    if isinstance(value, Plan | Decision | Figures | Expectation | Rating):
        return replace(value, **_renamed(vars(value), old, new))
    if isinstance(value, Mapping):
        return {key: _renamed(own, old, new) for key, own in value.items()}
    return tuple(_renamed(own, old, new) for own in value) if isinstance(value, tuple) else value


@dataclass(frozen=True)
class Sitting:
    """A panel's own agenda: the flagged items that pass each filter that is not empty, and those added."""

    name: str
    tests: tuple[str, ...] = ()
    comparisons: tuple[tuple[str, Pair], ...] = ()
    areas: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    added: tuple[ItemKey, ...] = ()
    attendees: tuple[str, ...] = ()


@dataclass(frozen=True)
class Agenda:
    """The chair's changes to the agenda that the flags suggest. `ignored` are comparisons left off it.

    `set_aside` skips the items that were kept before and are no worse now, unless they are `added`.
    """

    ignored: tuple[tuple[str, Pair], ...] = ()
    order: tuple[ItemKey, ...] = ()
    added: tuple[ItemKey, ...] = ()
    skipped: tuple[ItemKey, ...] = ()
    sittings: tuple[Sitting, ...] = ()
    set_aside: bool = False


@dataclass(frozen=True)
class Review:
    """Tests, their settings, and the meeting about them.

    `recorder` enters the decisions. `blind` hides an item's statistics until it has an expectation.
    `filed` is the review as it was finalized, with results only, from which the minutes are then made.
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
    def everyone(self) -> tuple[str, ...]:
        """The attendees, with those of each sitting."""
        sitting = (name for each in self.agenda.sittings for name in each.attendees)
        return tuple(dict.fromkeys((*self.attendees, *sitting)))

    @property
    def finalized(self) -> Event | None:
        return next((event for event in self.events if event.kind == "finalized"), None)

    def test(self, test_id: str) -> Test:
        if test_id not in self._by_id:
            raise ReviewError("test_gone")
        return self._by_id[test_id]

    @cached_property
    def _by_id(self) -> dict[str, Test]:
        return {test.id: test for test in self.tests}

    @cached_property
    def memo(self) -> dict[Hashable, Any]:
        """Room for what is worked out from this very value."""
        return {}

    def qualified(self, test: Test, name: str) -> str:
        """An item's or a comparison's name, after its test's where there are several."""
        return _("{label}: {text}", label=test.name, text=name) if len(self.tests) > 1 else name

    def with_test(self, test_id: str, **changes: Any) -> Self:
        changed = replace(self.test(test_id), **changes)
        return replace(self, tests=tuple(changed if test.id == test_id else test for test in self.tests))

    def with_settings(self, settings: Settings) -> Self:
        self._require_responses()
        self._require_unlocked()
        return replace(self, settings=settings)

    def with_plan(self, test_id: str, plan: Plan) -> Self:
        """Changes a test's plan. The anchor is locked like a setting."""
        self._require_responses()
        test = self.test(test_id)
        if ({*test.plan.kept_out} ^ {*plan.kept_out}) & {*test.source.items}:
            self._require_unlocked()
        for name, items in test.plan.bundles.items():
            left = {*items} & {*test.source.items}
            if standing(test.decisions.get(BUNDLE + name, ())) and {*plan.bundles.get(name, ())} != left:
                raise ReviewError("bundle_decided", name=name)
        return self.with_test(test_id, plan=plan)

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
        """Takes the data and comparisons of `new`, and keeps the names, content, statuses and decisions."""
        self._require_responses()
        renamed = self
        for column, name in (
            self.test(test_id).renamed_columns(new.responses.groupings if new.responses else {}).items()
        ):
            renamed = renamed._with_column_renamed(test_id, column, name)
        old, items = renamed.test(test_id), set(new.source.items)
        bundles = {
            name: tuple(filter(items.__contains__, bundle)) for name, bundle in old.plan.bundles.items()
        }
        plan = replace(
            new.plan,
            bundles={name: kept for name, kept in bundles.items() if kept} | {**new.plan.bundles},
            field_test=tuple(filter(items.__contains__, old.plan.field_test)),
            cut_score=old.plan.cut_score if items == {*old.source.items} else None,
        )
        names = {**old.group_names, **new.group_names}
        changed = renamed.with_test(
            test_id, source=new.source, responses=new.responses, group_names=names, basis=""
        )
        changed = changed.with_plan(test_id, plan)
        if new.source.fingerprint == old.source.fingerprint:
            return changed
        return changed.logged(Event("data replaced", now(), self.recorder, f"{old.name}: {new.source.name}"))

    def unlock(self, reason: str) -> Self:
        return replace(self, locked=False).logged(Event("unlocked", now(), self.recorder, reason))

    def logged(self, event: Event) -> Self:
        return replace(self, events=(*self.events, event))

    def _with_column_renamed(self, test_id: str, old: str, new: str) -> Self:
        def moved(cases: tuple[tuple[str, Pair], ...]) -> tuple[tuple[str, Pair], ...]:
            return tuple(_renamed(case, old, new) if case[0] == test_id else case for case in cases)

        sittings = tuple(replace(each, comparisons=moved(each.comparisons)) for each in self.agenda.sittings)
        tests = tuple(
            test.with_column_renamed(old, new) if test.id == test_id else test for test in self.tests
        )
        return replace(
            self,
            tests=tests,
            agenda=replace(self.agenda, ignored=moved(self.agenda.ignored), sittings=sittings),
        )

    def _require_unlocked(self) -> None:
        if self.locked:
            raise ReviewError("locked")

    def _require_responses(self) -> None:
        if self.is_copy:
            raise ReviewError("fixed_copy")
