"""A review's results: each comparison of each test, as people see it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from difcore.notes import Note
from difcore.stats.analysis import Comparison
from difcore.stats.findings import Findings
from difcore.stats.plan import Pair
from difcore.stats.removal import Remainder, why_no_total
from pages.language import _, spoken
from pages.review.analyses import counted, results_of, total_scores
from pages.review.errors import ReviewError
from pages.review.model import Review, Test


@dataclass(frozen=True, eq=False)
class Case:
    """One comparison of one test, as people see it.

    `names` are the reference and the focal group's, and `slots` their places among the review's groups.
    `name` tells it from the test's other comparisons, and `title` from the review's.
    """

    test: Test
    findings: Findings
    names: tuple[str, str]
    slots: tuple[int, int]
    name: str
    title: str

    @property
    def counted(self) -> Findings:
        """The findings with all that curves need."""
        return counted(self.test, self.findings)

    @property
    def comparison(self) -> Comparison:
        return self.findings.comparison

    @property
    def pair(self) -> Pair:
        return self.comparison.pair

    @cached_property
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
    return tuple(case for own in by_test(review).values() for case in own)


def by_test(review: Review) -> dict[str, tuple[Case, ...]]:
    """Each test's cases, by its id."""
    if (key := ("cases", spoken())) not in review.memo:
        slots: dict[tuple[str, str], int] = {}
        review.memo[key] = {test.id: _cases_of(review, test, slots) for test in review.tests}
    return cast("dict[str, tuple[Case, ...]]", review.memo[key])


def _cases_of(review: Review, test: Test, slots: dict[tuple[str, str], int]) -> tuple[Case, ...]:
    found: dict[str, Case] = {}
    for findings in results_of(test, review.settings):
        pair = findings.comparison.pair
        first, second = (
            slots.setdefault((pair.group, label), len(slots)) for label in (pair.reference, pair.focal)
        )
        reference, focal = test.sides(pair).values()
        name = _("{first} and {last}", first=reference, last=focal)
        if name in found:
            name += f" ({pair.group}, {pair.focal})"
        found[name] = Case(
            test, findings, (reference, focal), (first, second), name, review.qualified(test, name)
        )
    return tuple(found.values())


def case_of(review: Review, key: tuple[str, Pair]) -> Case:
    for case in cases(review):
        if case.key == key:
            return case
    raise ReviewError("comparison_gone")


def verdict_changes(before: Review, after: Review) -> tuple[VerdictChange, ...] | None:
    """The verdicts that differ in the comparisons that both hold; None if none was analysed anew."""
    then, today, now = by_test(before), by_test(after), cases(after)
    earlier = {
        case.key: own.comparison
        for case in now
        if (own := _forerunner(case, then.get(case.test.id, ()), today[case.test.id]))
    }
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


def _forerunner(case: Case, old: Sequence[Case], new: Sequence[Case]) -> Case | None:
    """The same comparison before a change. New data may give its groups other codes."""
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
