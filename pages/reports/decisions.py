"""Decisions in words, and as tables to download."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import pandas as pd

from difcore.methods import METHODS, MH, Method
from difcore.stats.plan import Pair
from pages.review.agenda import Entry, agenda, name_of
from pages.review.decisions import OUTCOMES, Decision, Expectation, Figures, Grounds
from pages.review.model import Review, Test
from pages.text.numbers import decimal
from pages.text.wording import OUTCOME_WORDS, VERDICT_WORDS

COLUMNS = (
    *("test", "item", "decision", "cause", "reason", *(f"votes_{outcome}" for outcome in OUTCOMES)),
    *("language_version", "proposed_wording", "assigned_to", "entered_by", "time", "after_finalizing"),
    *("statistics_hidden", "made_on_earlier_results", "results_at_the_time", "sitting"),
)


def votes(grounds: Grounds) -> str:
    return ", ".join(f"{OUTCOME_WORDS[outcome].lower()} {count}" for outcome, count in grounds.votes.items())


def results(test: Test, every: Sequence[Figures]) -> list[str]:
    """A line for each comparison that flagged the item or, if none did, for all."""
    flagged = [figures for figures in every if figures.words["verdict"] == "flagged"]
    return [_line(test, figures) for figures in flagged or every]


def expectation_words(test: Test, expected: Expectation) -> str:
    if expected.favors:
        return f"Easier for {test.group_name(expected.pair.group, expected.favors)}"
    return "Easier for neither {} nor {}".format(*_names(test, expected.pair))


def undecided(entry: Entry) -> str:
    """The state of an item that has no decision of its own."""
    if bundle := entry.test.removed.get(entry.item):
        return f"Removed with {name_of(bundle)}"
    return "Skipped" if entry.skipped else "Not decided"


def sheets(review: Review, *, item_text: bool = True) -> dict[str, pd.DataFrame]:
    """Each agenda item with the decision now in force, and every entry ever made."""
    entries = agenda(review)
    history = [row for entry in entries for row in _expectation_rows(review, entry)]
    history += [_row(review, entry, each) for entry in entries for each in entry.history]
    rows = {
        "Decisions": [_row(review, entry, entry.decision) for entry in entries],
        "History": sorted(history, key=lambda row: datetime.fromisoformat(str(row["time"]))),
    }
    columns = [name for name in COLUMNS if item_text or name != "proposed_wording"]
    return {name: pd.DataFrame(own, columns=columns, dtype=object) for name, own in rows.items()}


def _expectation_rows(review: Review, entry: Entry) -> Iterator[dict[str, object]]:
    if expected := entry.test.expectations.get(entry.item):
        stated = _row(review, entry, Decision("undo", expected.time, expected.entered_by))
        yield stated | {"decision": "Expectation", "reason": expectation_words(entry.test, expected)}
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


def _names(test: Test, pair: Pair) -> tuple[str, str]:
    return test.group_name(pair.group, pair.reference), test.group_name(pair.group, pair.focal)


def _line(test: Test, figures: Figures) -> str:
    pair, words, numbers = figures.pair, figures.words, figures.numbers
    reference, focal = _names(test, pair)
    if words["verdict"] == "bundle":
        way = (
            f"easier for {test.group_name(pair.group, words['favors'])}"
            if words["favors"]
            else "no clear direction"
        )
        beta = decimal(numbers.get("beta", math.nan))
        return f"{reference} and {focal}: {way}; β\xa0{beta} for {words['items']}."
    verdict = VERDICT_WORDS[words["verdict"]].lower()
    if words["favors"]:
        verdict += f", easier for {test.group_name(pair.group, words['favors'])}"
    letters = ", ".join(
        f"{method.short}\xa0{letter} ({_effect(method, numbers)})"
        for method in METHODS.values()
        if (letter := words[f"{method.name}_class"])
    )
    return f"{reference} and {focal}: {'; '.join(filter(None, [verdict, letters]))}."


def _effect(method: Method, numbers: Mapping[str, float]) -> str:
    """The effect size that was recorded: for a partial-credit item, the one in SDs where there is one."""
    in_sds = MH.partial_credit.column in numbers and method.partial_credit.column in numbers
    effect = method.effect(partial_credit=in_sds)
    return f"{effect.symbol}\xa0{decimal(numbers.get(effect.column, math.nan), effect.places)}"
