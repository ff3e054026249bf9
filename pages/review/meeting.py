"""The recording of decisions."""

from collections.abc import Iterable
from dataclasses import replace

from difcore.stats.agreement import Share
from difcore.stats.results import Row
from pages.review.agenda import Entry
from pages.review.cases import Case, cases
from pages.review.copies import as_filed
from pages.review.decisions import (
    NEED_A_REASON,
    Decision,
    Event,
    Expectation,
    Grounds,
    Outcome,
    now,
    standing,
)
from pages.review.errors import ReviewError
from pages.review.model import ItemKey, Review


def lacks_reason(outcome: str, grounds: Grounds) -> bool:
    return outcome in NEED_A_REASON and not grounds.reason.strip()


def decide(review: Review, seen: Entry, outcome: Outcome, grounds: Grounds) -> Review:
    """Appends a decision with the figures of the entry that was on screen, and locks the settings."""
    if lacks_reason(outcome, grounds):
        raise ReviewError("no_reason")
    before = seen.decision
    same = before and (before.outcome, before.entered_by, before.sitting) == (
        outcome,
        review.recorder,
        seen.sitting,
    )
    if same and not seen.outdated and seen.history == _history(review, seen.key):
        return replace(save(review, seen, grounds), locked=True)
    hidden = review.blind and not seen.statistics_seen
    decision = Decision(
        outcome, now(), review.recorder, grounds.of(outcome), seen.figures, hidden, seen.sitting
    )
    return replace(_with_draft(_appended(review, seen.key, decision), seen.key, grounds), locked=True)


def keep_all(review: Review, entries: Iterable[Entry], reason: str) -> Review:
    for entry in entries:
        review = decide(review, entry, "keep", Grounds(reason=reason))
    return review


def save(review: Review, seen: Entry, typed: Grounds, *, still_typing: bool = False) -> Review:
    """Saves what was typed. For a decided item that is an amendment, so the minutes say what is on screen.

    While the user is `still_typing` a reason, each pause replaces the amendment of the pause before.
    """
    history, final = _history(review, seen.key), review.finalized
    if (
        still_typing
        and history
        and history[-1].outcome == "amend"
        and not (final and final.time >= history[-1].time)
    ):
        review = _with_history(review, seen.key, history[:-1])
    decision = standing(_history(review, seen.key))
    if decision and (grounds := typed.of(decision.outcome)) != decision.grounds:
        if lacks_reason(decision.outcome, grounds) and decision.grounds.reason:
            raise ReviewError("no_reason")
        review = _appended(
            review, seen.key, Decision("amend", now(), review.recorder, grounds, sitting=seen.sitting)
        )
    return _with_draft(review, seen.key, typed)


def undo(review: Review, seen: Entry) -> Review:
    """Withdraws the decision, and brings back the one before with its grounds; or else the expectation."""
    entry = Decision("undo", now(), review.recorder, sitting=seen.sitting)
    if standing(_history(review, seen.key)):
        undone = _appended(review, seen.key, entry)
        before = standing(_history(undone, seen.key))
        return _with_draft(undone, seen.key, before.grounds if before else replace(seen.draft, votes={}))
    expectations = review.test(seen.test.id).expectations
    if seen.item not in expectations or expectations[seen.item].withdrawn:
        raise ReviewError("nothing_to_undo")
    withdrawn = replace(expectations[seen.item], withdrawn=True, undo=entry)
    return review.with_test(seen.test.id, expectations={**expectations, seen.item: withdrawn})


def finalize(review: Review, by: str) -> Review:
    if review.finalized:
        return review
    dated = review.logged(Event("finalized", now(), by))
    return replace(dated, recorder=review.recorder or by, filed=as_filed(dated))


def expect(review: Review, case: Case, item: str, favors: str) -> Review:
    """Records an item's first expectation. A later one would be made with the statistics in view."""
    expectation = Expectation(case.pair, favors, now(), review.recorder)
    return review.with_test(
        case.test.id, expectations={item: expectation, **review.test(case.test.id).expectations}
    )


def expectations_met(review: Review) -> Share:
    return met(
        (expectation.favors, case.comparison.rows.get(item))
        for case in cases(review)
        for item, expectation in case.test.expectations.items()
        if expectation.pair == case.pair and not expectation.withdrawn
    )


def met(expected: Iterable[tuple[str, Row | None]]) -> Share:
    """How often people named the group that the statistics favour, or rightly named none.

    An item that is flagged without a clear direction, or has no firm verdict, can't be judged.
    """
    right = [
        favors == row["favors"]
        for favors, row in expected
        if row and (row["favors"] or row["verdict"] == "clear")
    ]
    return Share(sum(right), len(right))


def _with_draft(review: Review, key: ItemKey, grounds: Grounds) -> Review:
    return review.with_test(key[0], drafts={**review.test(key[0]).drafts, key[1]: grounds})


def _appended(review: Review, key: ItemKey, decision: Decision) -> Review:
    if not review.recorder:
        raise ReviewError("no_recorder")
    return _with_history(review, key, (*_history(review, key), decision))


def _with_history(review: Review, key: ItemKey, history: tuple[Decision, ...]) -> Review:
    return review.with_test(key[0], decisions={**review.test(key[0]).decisions, key[1]: history})


def _history(review: Review, key: ItemKey) -> tuple[Decision, ...]:
    return review.test(key[0]).decisions.get(key[1], ())
