"""Decisions in words, and as tables to download."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import pandas as pd

from difcore.methods import METHODS, MH, Method
from pages.language import _
from pages.review.agenda import Entry, agenda, name_of
from pages.review.decisions import OUTCOMES, Decision, Figures, Rating
from pages.review.model import Review, Test
from pages.review.ratings import rated
from pages.text import ratings
from pages.text.numbers import decimal
from pages.text.plain import clauses, labelled, listed
from pages.text.wording import OUTCOME_WORDS, VERDICT_WORDS, cause_words, easier_for, expectation_words, votes

COLUMNS = (
    *("test", "item", "decision", "cause", "reason", *(f"votes_{outcome}" for outcome in OUTCOMES)),
    *("language_version", "proposed_wording", "assigned_to", "entered_by", "time", "after_finalizing"),
    *("statistics_hidden", "made_on_earlier_results", "results_at_the_time", "sitting"),
)


def results(test: Test, every: Sequence[Figures]) -> list[str]:
    """A line for each comparison that flagged the item or, if none did, for all."""
    flagged = [figures for figures in every if figures.words["verdict"] == "flagged"]
    return [_line(test, figures) for figures in flagged or every]


def particulars(entry: Entry, decision: Decision, *, item_text: bool) -> list[tuple[str, str]]:
    """What goes with a decision beside its reason, under its label."""
    grounds = decision.grounds
    found = {
        _("Sitting"): decision.sitting,
        _("Likely cause"): cause_words(grounds.cause),
        _("Votes"): votes(grounds.votes),
        _("Version to revise"): grounds.version,
        _("Proposed wording"): grounds.wording
        if item_text
        else grounds.wording and _("Left out of this copy"),
        _("To be done by"): grounds.assignee,
        _("Reviewers"): ratings.tally(entry),
    }
    return [(label, value) for label, value in found.items() if value]


def undecided(entry: Entry) -> str:
    """The state of an item that has no decision of its own."""
    if bundle := entry.test.removed.get(entry.item):
        return _("Removed with {bundle}", bundle=name_of(bundle))
    if entry.set_aside:
        return _("Set aside: kept before, and no worse now")
    return _("Skipped") if entry.skipped else _("Not decided")


def sheets(review: Review, *, item_text: bool = True) -> dict[str, pd.DataFrame]:
    """Each agenda item with the decision now in force, every entry ever made, and any reviewers' ratings."""
    entries = agenda(review)
    history = [row for entry in entries for row in _expectation_rows(review, entry)]
    history += [_row(review, entry, each) for entry in entries for each in entry.history]
    rows = {
        "Decisions": [_row(review, entry, entry.decision) for entry in entries],
        "History": sorted(history, key=lambda row: datetime.fromisoformat(str(row["time"]))),
    }
    columns = [name for name in COLUMNS if item_text or name != "proposed_wording"]
    found = {name: pd.DataFrame(own, columns=columns, dtype=object) for name, own in rows.items()}
    if given := [_rating_row(entry, rating) for entry in rated(review) for rating in entry.ratings]:
        found["Ratings"] = pd.DataFrame(given, dtype=object).filter(columns)
    return found


def _rating_row(entry: Entry, rating: Rating) -> dict[str, object]:
    return {
        "test": entry.test.name,
        "item": entry.name,
        "decision": ratings.view(entry, rating),
        "cause": rating.cause,
        "reason": rating.comment,
        "proposed_wording": rating.wording,
        "entered_by": rating.reviewer,
        "time": rating.saved.isoformat(timespec="seconds"),
        "statistics_hidden": rating.blind,
        "made_on_earlier_results": entry.rated_on_earlier_results(rating),
    }


def _expectation_rows(review: Review, entry: Entry) -> Iterator[dict[str, object]]:
    if expected := entry.test.expectations.get(entry.item):
        stated = _row(review, entry, Decision("undo", expected.time, expected.entered_by))
        yield stated | {
            "decision": "Expectation",
            "reason": expectation_words(entry.test, expected.pair, expected.favors),
        }
        if expected.withdrawn:
            yield (_row(review, entry, expected.undo) if expected.undo else stated) | {
                "decision": "Expectation undone"
            }


def _row(review: Review, entry: Entry, decision: Decision | None) -> dict[str, object]:
    row: dict[str, object] = {"test": entry.test.name, "item": entry.name}
    if decision is None:
        return row | {"decision": undecided(entry)}
    grounds, made = decision.grounds, decision.outcome in OUTCOMES
    return row | {
        "decision": OUTCOME_WORDS[decision.outcome],
        "cause": grounds.cause,
        "reason": grounds.reason,
        **{f"votes_{outcome}": count for outcome, count in grounds.votes.items()},
        "language_version": grounds.version,
        "proposed_wording": grounds.wording,
        "assigned_to": grounds.assignee,
        "entered_by": decision.entered_by,
        "time": decision.time.isoformat(timespec="seconds"),
        "after_finalizing": bool(review.finalized and decision.time > review.finalized.time),
        "statistics_hidden": decision.statistics_hidden,
        "made_on_earlier_results": made and entry.on_earlier_results(decision),
        "results_at_the_time": " ".join(results(entry.test, decision.figures)),
        "sitting": decision.sitting,
    }


def _line(test: Test, figures: Figures) -> str:
    pair, words, numbers = figures.pair, figures.words, figures.numbers
    way = words["favors"] and easier_for(test.group_name(pair.group, words["favors"]))
    if words["verdict"] == "bundle":
        beta = _("β\xa0{size} for {items}", size=decimal(numbers.get("beta", math.nan)), items=words["items"])
        said = [way or _("no clear direction"), beta]
    else:
        letters = (
            f"{_(method.short)}\xa0{letter} ({_effect(method, numbers)})"
            for method in METHODS.values()
            if (letter := words[f"{method.name}_class"])
        )
        verdict = VERDICT_WORDS[words["verdict"]]
        said = [", ".join(filter(None, [verdict[0].lower() + verdict[1:], way])), ", ".join(letters)]
    return f"{labelled(listed(list(test.sides(pair).values())), clauses(said))}."


def _effect(method: Method, numbers: Mapping[str, float]) -> str:
    """The effect size that was recorded: for a partial-credit item, the one in SDs where there is one."""
    in_sds = MH.partial_credit.column in numbers and method.partial_credit.column in numbers
    effect = method.effect(partial_credit=in_sds)
    return f"{_(effect.symbol)}\xa0{decimal(numbers.get(effect.column, math.nan), effect.places)}"
