"""A review's results: each comparison of each test, analysed once and then remembered."""

import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

from difcore.notes import Note
from difcore.responses import Responses
from difcore.settings import Settings
from difcore.stats.analysis import Comparison
from difcore.stats.findings import Findings, findings_of
from difcore.stats.plan import Pair
from difcore.stats.removal import Remainder, TotalScores, why_no_total
from pages.language import _
from pages.review.errors import ReviewError
from pages.review.model import Review, Test

T = TypeVar("T")
REMEMBERED = 3  # analyses per data set, so that going back to the last settings is instant

_analyses: WeakKeyDictionary[Responses, dict[Hashable, tuple[Findings, ...]]] = WeakKeyDictionary()
_summed: WeakKeyDictionary[Responses, dict[Hashable, TotalScores]] = WeakKeyDictionary()
_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Case:
    """One comparison of one test, as people see it.

    `names` are the reference and the focal group's, and `slots` their places among the review's groups.
    """

    test: Test
    findings: Findings
    names: tuple[str, str]
    slots: tuple[int, int]
    title: str

    @property
    def comparison(self) -> Comparison:
        return self.findings.comparison

    @property
    def pair(self) -> Pair:
        return self.comparison.pair

    @property
    def key(self) -> tuple[str, Pair]:
        return self.test.id, self.pair

    @property
    def sides(self) -> dict[str, str]:
        return self.test.sides(self.pair)

    def name_of(self, label: str) -> str:
        """A group's readable name; "" stays ""."""
        return label and self.test.group_name(self.pair.group, label)


@dataclass(frozen=True)
class VerdictChange:
    """An item's verdict before and after a change; "" where it is not in the data."""

    case: str
    item: str
    before: str
    after: str


def cases(review: Review) -> tuple[Case, ...]:
    slots: dict[tuple[str, str], int] = {}
    found: list[Case] = []
    for test in review.tests:
        for findings in _findings(test, review.settings):
            pair = findings.comparison.pair
            first, second = (
                slots.setdefault((pair.group, label), len(slots)) for label in (pair.reference, pair.focal)
            )
            names = test.group_name(pair.group, pair.reference), test.group_name(pair.group, pair.focal)
            title = review.qualified(test, _("{first} and {last}", first=names[0], last=names[1]))
            if any(case.title == title for case in found):
                title += f" ({pair.group}, {pair.focal})"
            found.append(Case(test, findings, names, (first, second), title))
    return tuple(found)


def case_of(review: Review, key: tuple[str, Pair]) -> Case:
    for case in cases(review):
        if case.key == key:
            return case
    raise ReviewError("comparison_gone")


def verdict_changes(before: Review, after: Review) -> tuple[VerdictChange, ...] | None:
    """The verdicts that differ in the comparisons that both hold; None if none was analysed anew."""
    then, now = cases(before), cases(after)
    earlier = {case.key: own.comparison for case in now if (own := _forerunner(case, then, now))}
    redone = [case for case in now if earlier.get(case.key, case.comparison) is not case.comparison]
    changes = []
    for case in redone:
        old, new = (
            {item: row["verdict"] for item, row in each.rows.items()}
            for each in (earlier[case.key], case.comparison)
        )
        changes += [
            VerdictChange(case.title, item, old.get(item, ""), new.get(item, ""))
            for item in new | old
            if old.get(item) != new.get(item)
        ]
    return tuple(changes) if redone else None


def _forerunner(case: Case, then: Sequence[Case], now: Sequence[Case]) -> Case | None:
    """The same comparison before a change. New data may give its groups other codes."""
    old, new = ([each for each in own if each.test.id == case.test.id] for own in (then, now))
    same = [each for each in old if each.key == case.key]
    if not old or old[0].test.responses is case.test.responses:
        return next(iter(same), None)
    named = [each for each in old if {*each.names} == {*case.names}]
    return next(iter([*named, *same]), old[0] if len(old) == len(new) == 1 else None)


def remainder(case: Case, without: Collection[str]) -> Remainder | Note:
    """The test without these items, or why that can't be told."""
    if problem := why_no_total(case.comparison):
        return problem
    if case.test.responses is not None:
        return total_scores(case.test.responses, case.comparison).without(without, case.test.plan.cut_score)
    wanted = tuple(sorted(without))
    return next((each for each in case.findings.remainders if each.without == wanted), Note("not_in_copy"))


def total_scores(responses: Responses, comparison: Comparison) -> TotalScores:
    """The last few are kept: each may hold a copy of the scores."""
    with _lock:
        known = _summed.setdefault(responses, {})
        return _remembered(known, comparison, lambda: TotalScores(responses, comparison))


def _findings(test: Test, settings: Settings) -> tuple[Findings, ...]:
    if test.responses is None:
        return test.stored
    plan = test.plan
    key = settings, plan.pairs, plan.not_in_anchor, tuple(plan.bundles.items())
    with _lock:
        known = _analyses.setdefault(test.responses, {})
        return _remembered(known, key, partial(findings_of, test.responses, plan, settings))


def _remembered(known: dict[Hashable, T], key: Hashable, make: Callable[[], T]) -> T:
    known[key] = known.pop(key) if key in known else make()
    if len(known) > REMEMBERED:
        del known[next(iter(known))]
    return known[key]
