"""The minutes: the record that is filed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from difcore.notes import Note
from pages.figures.base import Figure
from pages.figures.overview import overview
from pages.language import N_, Words, _
from pages.reports import decisions, history, methods, repeat
from pages.reports.document import render
from pages.reports.html import table, versions
from pages.review.agenda import Entry, agenda
from pages.review.analyses import known_trust
from pages.review.cases import Case, by_test, cases, remainder
from pages.review.decisions import Decision, in_force, standing
from pages.review.meeting import expectations_met
from pages.review.model import Review, Test
from pages.review.ratings import by_reviewer, rated
from pages.text import classification, past, ratings, removal, tables
from pages.text.simulation import trust_sentence

APPENDICES = Words(
    {
        "decisions": N_("Decisions in detail"),
        "comparisons": N_("Each comparison"),
        "agreement": N_("Agreement between the methods"),
        "methods": N_("Methods and data"),
    }
)


@dataclass(frozen=True)
class Minute:
    """An agenda item as it stood at finalizing, or stands now in a draft. `later` are its amendments."""

    entry: Entry
    later: tuple[Decision, ...]

    @property
    def history(self) -> tuple[Decision, ...]:
        return self.entry.history

    @property
    def decision(self) -> Decision | None:
        return self.entry.decision

    @property
    def why_open(self) -> str:
        """Why the item is still open; "" if it is settled."""
        if self.decision:
            return _("Deferred") if self.decision.outcome == "defer" else ""
        return "" if self.entry.set_aside else decisions.undecided(self.entry)

    @property
    def name(self) -> str:
        return self.entry.name + ("*" if self.later else "")


@dataclass(frozen=True)
class Amendment:
    """A decision made after finalizing. `found` and `leaves` are in force before and after it."""

    entry: Entry
    decision: Decision
    found: Decision | None
    leaves: Decision | None


def minutes_of(review: Review) -> list[Minute]:
    today = {entry.key: entry.history for entry in agenda(review)}
    return [
        Minute(entry, today.get(entry.key, ())[len(entry.history) :])
        for entry in agenda(review.filed or review)
    ]


def amendments(review: Review) -> list[Amendment]:
    filed = {entry.key: len(entry.history) for entry in agenda(review.filed or review)}
    found = [
        Amendment(entry, decision, standing(entry.history[:number]), standing(entry.history[: number + 1]))
        for entry in agenda(review)
        for number, decision in enumerate(entry.history)
        if number >= filed.get(entry.key, 0)
    ]
    return sorted(found, key=lambda amendment: amendment.decision.time)


def minutes(current: Review, *, item_text: bool = True, appendices: Collection[str] = APPENDICES) -> str:
    review = current.filed or current
    every, record = cases(review), minutes_of(current)
    outdated = [entry for entry in agenda(current) if entry.outdated]
    on_agenda = {minute.entry.key for minute in record}
    several_methods = len(review.settings.methods) > 1 and "agreement" in appendices
    shares = tables.agreement_shares(every) if several_methods else {}
    return render(
        "minutes.html",
        review,
        item_text=item_text,
        cases=every,
        record=record,
        amendments=amendments(current),
        later_events=current.events[len(review.events) :],
        outdated=outdated,
        story=history,
        in_force=in_force,
        removals={case: _removals(case) for case in every if case.test.removed and _has_totals(case)},
        left_off={
            case: items
            for case in every
            if (items := [item for item in case.comparison.flagged if (case.test.id, item) not in on_agenda])
        },
        rated=rated(review),
        reviewers=[own[0].reviewer for own in by_reviewer(review).values()],
        ratings=ratings,
        expectations=expectations_met(review),
        agreement={title: tables.shares_to_read(each) for title, each in shares.items()},
        correlations=tables.correlations_to_read(tables.correlation_table(every))
        if several_methods
        else None,
        overview=_overview,
        trust=partial(_trust, current),
        appendices=appendices,
        titles=APPENDICES,
        by_test=by_test(review),
        alike=partial(_alike, review),
        past=past,
        classification=classification,
        versions=versions,
        decisions=decisions,
        methods=methods,
        repeat=repeat,
    )


def _alike(review: Review, record: Sequence[Minute]) -> list[tuple[Test, list[list[Minute]]]]:
    """By test, and within that the items of which the same is to be said, to share a row."""
    found: dict[str, dict[str, list[Minute]]] = {test.id: {} for test in review.tests}
    for minute in record:
        entry, decision = minute.entry, minute.decision
        said = decision and (
            decision.outcome,
            decision.grounds,
            decision.entered_by,
            decision.time.date(),
            decision.sitting,
            entry.outdated,
            ratings.tally(entry),
        )
        found[entry.test.id].setdefault(repr((minute.why_open, said)), []).append(minute)
    return [(review.test(test), list(rows.values())) for test, rows in found.items() if rows]


def _trust(current: Review, case: Case) -> str:
    """Never simulates. A check that was run after finalizing counts, if it is of the same results."""
    today = (
        each
        for each in by_test(current).get(case.test.id, ())
        if each.pair == case.pair and _same_run(each, case)
    )
    found = (known_trust(each.test, each.findings) for each in (case, *today))
    trust = min(filter(None, found), key=lambda each: isinstance(each, Note), default=None)
    return trust_sentence(trust) if trust else ""


def _same_run(one: Case, other: Case) -> bool:
    first, second = (
        (each.test.source.fingerprint, each.comparison.settings, each.comparison.not_in_anchor)
        for each in (one, other)
    )
    return first == second


def _has_totals(case: Case) -> bool:
    """Results that were filed in format 1 have none, and their minutes gain no section."""
    return remainder(case, ()) != Note("not_in_copy")


def _removals(case: Case) -> str:
    """The table of what each removal does, and all together; or why there is none."""
    gone = list(case.test.removed)
    rows = {_("Without {item}", item=item): [item] for item in gone} | (
        {_("Without all of these"): gone} if gone[1:] else {}
    )
    found = removal.table(case, rows)
    return removal.declined(found) if isinstance(found, Note) else table(found)


def _overview(case: Case) -> Figure:
    return overview(case, height=270, width=750, font=11, rounded=True)
