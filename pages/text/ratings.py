"""The reviewers' ratings in words."""

import math
from collections.abc import Sequence

import pandas as pd

from pages.language import _, ngettext
from pages.review import ratings
from pages.review.agenda import Entry
from pages.review.decisions import Rating
from pages.review.model import Review
from pages.text.numbers import decimal
from pages.text.plain import clauses, labelled
from pages.text.wording import OUTCOME_WORDS, cause_words, expectation_words, votes


def tally(entry: Entry) -> str:
    """Such as "keep 3, revise 2"; "" if no one has said what to do."""
    counts = votes(ratings.tally(entry))
    earlier = sum(entry.rated_on_earlier_results(each) for each in entry.ratings if each.outcome)
    return _("{counts} ({n} on earlier results)", counts=counts, n=earlier) if earlier else counts


def table(entries: Sequence[Entry], within: Review | None = None, *, item_text: bool = True) -> pd.DataFrame:
    """A row for each rating, without the columns that say nothing. Items are named `within` a review."""
    rows = [
        {
            _("Item"): within.qualified(entry.test, entry.name) if within else "",
            _("Reviewer"): rating.reviewer,
            _("View"): view(entry, rating),
            _("Likely cause"): cause_words(rating.cause),
            _("Comment"): rating.comment,
            _("Proposed wording"): rating.wording
            if item_text
            else rating.wording and _("Left out of this copy"),
        }
        for entry in entries
        for rating in sorted(entry.ratings, key=lambda each: (each.blind, each.author))
    ]
    found = pd.DataFrame(rows)
    return found[[name for name in found if found[name].any()]]


def view(entry: Entry, rating: Rating) -> str:
    if rating.blind:
        return labelled(_("Blind"), clauses(expectation_words(entry.test, *each) for each in rating.expected))
    earlier = _("(on earlier results)") if entry.rated_on_earlier_results(rating) else ""
    return f"{OUTCOME_WORDS.get(rating.outcome, '')} {earlier}".strip()


def agreement(entries: Sequence[Entry]) -> str:
    if (found := ratings.agreement(entries)) is None:
        rated = any(map(ratings.tally, entries))
        return _("Too few items were rated by several reviewers to measure their agreement.") if rated else ""
    facts = {"items": found.items, "raters": found.raters}
    if math.isnan(found.kappa):
        return _(
            "On the {items} items that {raters} reviewers rated, all ratings are the same, so Fleiss' kappa "
            "is not defined.",
            **facts,
        )
    return _(
        "On the {items} items that {raters} reviewers rated, their agreement (Fleiss' kappa) is {kappa}: 0 "
        "is chance, and 1 is full agreement.",
        kappa=decimal(found.kappa),
        **facts,
    )


def expectations(entries: Sequence[Entry]) -> str:
    """Flagged items are counted apart, since "neither" is nearly always right of the others."""
    if not any(rating.expected for entry in entries for rating in entry.ratings):
        return ""
    every, flagged = ratings.expectations_met(entries), ratings.expectations_met(entries, "flagged")
    if not every.total:
        return _(
            "The reviewers' blind expectations are all for items whose results are too uncertain to judge "
            "them by."
        )
    said = ngettext(
        "The reviewers' blind expectations met the statistics in {count} of {n} case that could be judged "
        "({share:.0%}).",
        "The reviewers' blind expectations met the statistics in {count} of {n} cases that could be judged "
        "({share:.0%}).",
        every.total,
        count=every.count,
        share=every.value,
    )
    where = _("Where the item is flagged, they did in {count} of {total}.", **vars(flagged))
    return f"{said} {where}" if flagged.total else said
