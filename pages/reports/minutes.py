"""The minutes: the record that is filed."""

from dataclasses import dataclass

import plotly.graph_objects as go

from difcore.review.cases import Case, cases
from difcore.review.decisions import Decision, Event, standing
from difcore.review.meeting import Entry, agenda, expectations_met
from difcore.review.model import Review
from pages.figures.overview import overview
from pages.reports import decisions, methods, repeat
from pages.reports.document import render, versions
from pages.style import tables
from pages.style.simulation import trust_sentence

EVENT_WORDS = {
    "unlocked": "Settings unlocked",
    "data replaced": "Data replaced",
    "finalized": "Minutes finalized",
}


@dataclass(frozen=True)
class Minute:
    """An agenda item as it stood at finalizing, or stands now in a draft. `later` are its amendments."""

    entry: Entry
    history: tuple[Decision, ...]
    later: tuple[Decision, ...]

    @property
    def decision(self) -> Decision | None:
        return standing(self.history)

    @property
    def why_open(self) -> str:
        """Empty for an item that is settled."""
        if self.decision:
            return "Deferred" if self.decision.outcome == "defer" else ""
        return "Skipped" if self.entry.skipped else "Not decided"


@dataclass(frozen=True)
class Amendment:
    """`leaves` is the decision in force after it."""

    entry: Entry
    decision: Decision
    leaves: Decision | None


def minutes_of(review: Review) -> list[Minute]:
    found, finalized = [], review.finalized
    for entry in agenda(review):
        cut = sum(not finalized or each.time <= finalized.time for each in entry.history)
        found.append(Minute(entry, entry.history[:cut], entry.history[cut:]))
    return found


def amendments(review: Review) -> list[Amendment]:
    found = [
        Amendment(minute.entry, decision, standing((*minute.history, *minute.later[:number])))
        for minute in minutes_of(review)
        for number, decision in enumerate(minute.later, start=1)
    ]
    return sorted(found, key=lambda amendment: amendment.decision.time)


def minutes(review: Review, *, item_text: bool = True) -> str:
    every, record = cases(review), minutes_of(review)
    on_agenda = {minute.entry.key for minute in record}
    several_methods = len(review.settings.methods) > 1
    shares = tables.agreement_shares(every) if several_methods else {}
    return render(
        "minutes.html",
        review,
        item_text=item_text,
        cases=every,
        record=record,
        amendments=amendments(review),
        later_events=_after_finalizing(review),
        event_words=EVENT_WORDS,
        left_off={
            case: items
            for case in every
            if (items := [item for item in case.comparison.flagged if (case.test.id, item) not in on_agenda])
        },
        expectations=expectations_met(review),
        agreement={title: tables.shares_to_read(each) for title, each in shares.items()},
        correlations=tables.correlations_to_read(tables.correlation_table(every))
        if several_methods
        else None,
        overview=_overview,
        trust_sentence=trust_sentence,
        versions=versions,
        decisions=decisions,
        methods=methods,
        repeat=repeat,
    )


def _overview(case: Case) -> go.Figure:
    return overview(case, height=270).update_layout(font_size=11)


def _after_finalizing(review: Review) -> tuple[Event, ...]:
    return review.events[review.events.index(review.finalized) + 1 :] if review.finalized else ()
