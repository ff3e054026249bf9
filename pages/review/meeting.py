"""The agenda, and the recording of decisions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from difcore.methods import METHODS
from difcore.stats.agreement import Share
from difcore.stats.results import worst_first
from pages.review.cases import Case, cases, reviewers_copy
from pages.review.decisions import Decision, Event, Expectation, Figures, Grounds, Outcome, now, standing
from pages.review.errors import ReviewError
from pages.review.model import ItemKey, Review, Test

WORDS = ("verdict", "favors", *(f"{name}_class" for name in METHODS))
NUMBERS = (
    *("n_reference", "n_focal", "std_p_dif", *(f"{name}_p" for name in METHODS)),
    *(method.effect(partial).column for method in METHODS.values() for partial in (False, True)),
)


@dataclass(frozen=True, eq=False)
class Entry:
    """An item before the committee. `cases` are all of its test's comparisons that hold it, worst first;
    there are none if new data no longer has the item."""

    test: Test
    item: str
    cases: tuple[Case, ...]
    skipped: bool = False

    @property
    def key(self) -> ItemKey:
        return self.test.id, self.item

    @property
    def flagged_in(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.comparison.rows[self.item]["verdict"] == "flagged")

    @property
    def history(self) -> tuple[Decision, ...]:
        return self.test.decisions.get(self.item, ())

    @property
    def decision(self) -> Decision | None:
        return standing(self.history)

    @property
    def figures(self) -> tuple[Figures, ...]:
        rows = ((case.pair, case.comparison.rows[self.item]) for case in self.cases)
        return tuple(
            Figures(
                pair,
                {name: row[name] for name in WORDS},
                {name: float(row[name]) for name in NUMBERS if not math.isnan(row[name])},
            )
            for pair, row in rows
        )

    @property
    def draft(self) -> Grounds:
        return self.test.drafts.get(self.item, Grounds())

    @property
    def expectation(self) -> Expectation | None:
        expected = self.test.expectations.get(self.item)
        return None if expected is None or expected.withdrawn else expected

    @property
    def unrecorded(self) -> bool:
        """Was something typed after the decision that is not part of it?"""
        return (
            self.decision is not None
            and grounds_for(self.decision.outcome, self.draft) != self.decision.grounds
        )

    @property
    def outdated(self) -> bool:
        return self.decision is not None and self.on_earlier_results(self.decision)

    @property
    def statistics_seen(self) -> bool:
        """Has the committee said what it expects, or decided with the statistics in view?"""
        open_eyed = any(each.outcome != "undo" and not each.statistics_hidden for each in self.history)
        return open_eyed or self.item in self.test.expectations

    def on_earlier_results(self, decision: Decision) -> bool:
        """Has a verdict, class or direction changed since, or a new comparison flagged the item?"""
        then = {figures.pair: figures.words for figures in decision.figures}
        today = {figures.pair: figures.words for figures in self.figures}
        newly_flagged = any(case.pair not in then for case in self.flagged_in)
        return newly_flagged or any(today.get(pair) != words for pair, words in then.items())


def entry_for(review: Review, key: ItemKey, among: Sequence[Case] | None = None) -> Entry:
    """One item's entry. `among` are the review's cases, if they are at hand."""
    test_id, item = key
    holding = [
        case for case in among or cases(review) if case.test.id == test_id and item in case.comparison.rows
    ]
    ignored = set(review.agenda.ignored)
    holding.sort(key=lambda case: (case.key in ignored, worst_first(case.comparison.rows[item])))
    return Entry(review.test(test_id), item, tuple(holding), key in review.agenda.skipped)


def agenda(review: Review) -> tuple[Entry, ...]:
    """Each flagged item once, worst first, then those added or already decided; all in the chair's order."""
    among, plan = cases(review), review.agenda
    flags = [
        (worst_first(case.comparison.rows[item]), (case.test.id, item))
        for case in among
        if case.key not in plan.ignored
        for item in case.comparison.flagged
    ]
    known = {(test.id, item) for test in review.tests for item in test.source.items}
    keys = [key for _, key in sorted(flags)] + [key for key in plan.added if key in known]
    keys += [(test.id, item) for test in review.tests for item in test.decisions]
    place = {key: number for number, key in enumerate(plan.order)}
    ordered = sorted(dict.fromkeys(keys), key=lambda key: place.get(key, len(place)))
    return tuple(entry_for(review, key, among) for key in ordered)


def unconfirmed(review: Review) -> list[ItemKey]:
    """The items that the ability check keeps off the agenda."""
    keys = [
        (case.test.id, item)
        for case in cases(review)
        if case.key not in review.agenda.ignored
        for item in case.comparison.unconfirmed
    ]
    listed = {entry.key for entry in agenda(review)}
    return [key for key in dict.fromkeys(keys) if key not in listed]


def decide(
    review: Review, seen: Entry, outcome: Outcome, grounds: Grounds, *, hidden: bool = False
) -> Review:
    """Appends a decision with the figures of the entry that was on screen, and locks the settings."""
    decision = Decision(outcome, now(), review.recorder, grounds_for(outcome, grounds), seen.figures, hidden)
    before = seen.decision
    repeated = (
        before
        and before == replace(decision, time=before.time)
        and seen.history == _history(review, seen.key)
    )
    decided = review if repeated else _appended(review, seen.key, decision)
    return replace(save_draft(decided, seen.key, grounds), locked=True)


def complete(review: Review, seen: Entry, typed: Grounds) -> Review:
    """Saves what was typed. If that only fills in what the item's decision left empty, it is recorded too."""
    if (decision := seen.decision) and decision.outcome != "undo" and not seen.outdated:
        given, fuller = vars(decision.grounds), vars(grounds_for(decision.outcome, typed))
        if given != fuller and all(not value or value == fuller[name] for name, value in given.items()):
            return decide(review, seen, decision.outcome, typed, hidden=decision.statistics_hidden)
    return save_draft(review, seen.key, typed) if typed != seen.draft else review


def grounds_for(outcome: str, typed: Grounds) -> Grounds:
    """The grounds that apply to an outcome: only a revision has a version, a wording and an assignee."""
    return typed if outcome == "revise" else replace(typed, version="", wording="", assignee="")


def progress(entries: Sequence[Entry]) -> Share:
    """The decided items among those not skipped."""
    decided = [entry.decision is not None for entry in entries if not entry.skipped]
    return Share(sum(decided), len(decided))


def undo(review: Review, key: ItemKey) -> Review:
    """Withdraws the decision, and brings back the one before with its grounds; or else the expectation."""
    (test_id, item), history = key, _history(review, key)
    if standing(history):
        undone = _appended(review, key, Decision("undo", now(), review.recorder))
        before = standing(_history(undone, key))
        return save_draft(undone, key, before.grounds) if before else undone
    expectations = review.test(test_id).expectations
    if item not in expectations:
        raise ReviewError("nothing_to_undo")
    return review.with_test(
        test_id, expectations={**expectations, item: replace(expectations[item], withdrawn=True)}
    )


def finalize(review: Review, by: str) -> Review:
    if review.finalized:
        return review
    dated = review.logged(Event("finalized", now(), by))
    return replace(dated, recorder=review.recorder or by, filed=reviewers_copy(dated))


def save_draft(review: Review, key: ItemKey, grounds: Grounds) -> Review:
    test_id, item = key
    return review.with_test(test_id, drafts={**review.test(test_id).drafts, item: grounds})


def expect(review: Review, case: Case, item: str, favors: str) -> Review:
    """Records an item's first expectation. A later one would be made with the statistics in view."""
    expectation = Expectation(case.pair, favors, now(), review.recorder)
    return review.with_test(
        case.test.id, expectations={item: expectation, **review.test(case.test.id).expectations}
    )


def expectations_met(review: Review) -> Share:
    """How often the committee named the group that the statistics favour, or rightly named none.

    An item that is flagged without a clear direction, or has no firm verdict, can't be judged.
    """
    rows = (
        (expectation.favors, case.comparison.rows.get(item))
        for case in cases(review)
        for item, expectation in case.test.expectations.items()
        if expectation.pair == case.pair and not expectation.withdrawn
    )
    met = [
        favors == row["favors"]
        for favors, row in rows
        if row and (row["favors"] or row["verdict"] == "clear")
    ]
    return Share(sum(met), len(met))


def _appended(review: Review, key: ItemKey, decision: Decision) -> Review:
    if not review.recorder:
        raise ReviewError("no_recorder")
    test_id, item = key
    return review.with_test(
        test_id, decisions={**review.test(test_id).decisions, item: (*_history(review, key), decision)}
    )


def _history(review: Review, key: ItemKey) -> tuple[Decision, ...]:
    return review.test(key[0]).decisions.get(key[1], ())
