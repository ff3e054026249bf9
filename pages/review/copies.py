"""A review without its examinees' answers: the reviewer's copy, and what is filed with the minutes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

from difcore.notes import Note
from difcore.stats.curves import THIN
from difcore.stats.exposure import near_twins, rests_on_a_few
from difcore.stats.findings import Findings
from difcore.stats.removal import Remainder
from pages.review.analyses import total_scores
from pages.review.cases import Case, by_test, remainder
from pages.review.errors import ReviewError
from pages.review.model import Dataset, Review


def why_no_copy(review: Review) -> Note | None:
    """A copy holds exact statistics. Where those would give someone's answers away, there is none."""
    for test in review.tests:
        own = {case.pair: case for case in by_test(review)[test.id]}
        for case in own.values():
            if rests_on_a_few(case.comparison):
                return Note("copy_of_a_few", comparison=case.title)
        for one, other, apart in near_twins(test.responses, list(own)) if test.responses else ():
            return Note("copy_of_twins", one=own[one].title, other=own[other].name, apart=apart)
    return None


def reviewers_copy(review: Review) -> Review:
    if why := why_no_copy(review):
        raise ReviewError(why.kind, **why.facts)
    copy = _with_findings(
        review, lambda case: replace(case.counted.to_hand_out(), remainders=_all_removals(case))
    )
    return replace(copy, filed=review.filed and as_filed(review.filed))


def as_filed(review: Review) -> Review:
    """All that the minutes are made from."""
    return _with_findings(
        review, lambda case: replace(case.findings.to_file(), remainders=tuple(_removals_made(case)))
    )


def _with_findings(review: Review, kept: Callable[[Case], Findings]) -> Review:
    tests = (
        replace(
            test,
            source=_without_ids(test.source),
            responses=None,
            stored=tuple(map(kept, by_test(review)[test.id])),
            basis="",
        )
        for test in review.tests
    )
    return replace(review, tests=tuple(tests))


def _without_ids(source: Dataset) -> Dataset:
    """Outside the group columns, a value by which rows were chosen may be someone's id."""
    if (recipe := source.recipe) is None:
        return source
    leave_out, keep_only = (
        {column: values if column in recipe.group else ("",) * len(values) for column, values in own.items()}
        for own in (recipe.leave_out, recipe.keep_only)
    )
    files = tuple(PurePath(name).name for name in source.files)  # and a folder's name may be someone's
    return replace(source, files=files, recipe=replace(recipe, leave_out=leave_out, keep_only=keep_only))


def _removals_made(case: Case) -> Iterator[Remainder]:
    for items in ((), case.test.removed, *zip(case.test.removed)):
        if isinstance(left := remainder(case, items), Remainder):
            yield _as_shown(left)


def _all_removals(case: Case) -> tuple[Remainder, ...]:
    """Pass rates that hang on a few examinees are left out: item by item, they would spell their answers."""
    test, found = case.test, {left.without: left for left in _removals_made(case)}
    for items in (*zip(test.source.items), *test.plan.bundles.values()):
        if isinstance(left := remainder(case, items), Remainder):
            if test.responses and total_scores(test.responses, case.comparison).at_stake(left) < THIN:
                left = replace(left, pass_rates=(math.nan, math.nan))
            found.setdefault(left.without, _as_shown(left))
    return tuple(found.values())


def _as_shown(left: Remainder) -> Remainder:
    reference, focal = (round(rate, 3) for rate in left.pass_rates)
    return replace(
        left, gap=round(left.gap, 2), reliability=round(left.reliability, 3), pass_rates=(reference, focal)
    )
