"""The packet in which reviewers read and rate the items before the meeting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pages.figures import curves
from pages.figures.base import Figure
from pages.language import _, ngettext
from pages.reports.blinding import blinded, to_discuss
from pages.reports.document import render
from pages.reports.html import ShownVersion, versions
from pages.review import rating_files
from pages.review.agenda import Entry, heard_in
from pages.review.cases import Case, cases
from pages.review.decisions import RATINGS
from pages.review.model import Review, Sitting
from pages.review.rating_files import SIDES, public_id
from pages.text import past
from pages.text.plain import file_name
from pages.text.wording import OUTCOME_WORDS, cause_words

MOST_CURVES = 4

Question = tuple[str, str, list[tuple[str, str]]]  # its field, its text, and each answer's value and text


@dataclass(frozen=True)
class Page:
    """One item's page: the comparisons that it is about, what it shows of the item, and what it asks.

    `partial` says that something is held back, of this item or of any other in its test.
    """

    entry: Entry
    cases: Sequence[Case]
    shown: Sequence[ShownVersion]
    questions: Sequence[Question]
    partial: bool = False

    @property
    def id(self) -> str:
        return public_id(self.entry.test, self.entry.item)

    @property
    def area(self) -> str:
        about = self.entry.test.content.get(self.entry.item)
        return about.area if about else ""

    @property
    def curves(self) -> list[tuple[Case, Figure]]:
        item = self.entry.item
        drawn = [case for case in self.cases if case.comparison.rows[item]["verdict"] != "not analyzed"]
        height = 210 if len(drawn) > 2 else 280
        return [
            (case, curves.curves(case, item, width=None, font=13, height=height))
            for case in drawn[:MOST_CURVES]
        ]


def packet(review: Review, sitting: Sitting | None = None, *, item_text: bool = True) -> str:
    question: Question = "outcome", _("I would"), [(outcome, OUTCOME_WORDS[outcome]) for outcome in RATINGS]
    pages = []
    for entry in to_discuss(review, sitting):
        about = entry.flagged_in or entry.cases[:1]
        pages.append(
            Page(entry, about, versions(entry.test, entry.item, about) if item_text else [], [question])
        )
    every = heard_in(review, cases(review), sitting) if sitting else cases(review)
    how = curves.how_to_read(sketched=True)
    return _render(
        "packet.html", review, pages, blind=False, item_text=item_text, cases=every, how=how, past=past
    )


def blind_packet(review: Review, sitting: Sitting | None = None, *, item_text: bool = True) -> str:
    """The packet without results. A test's pages are in its order and ask the same, so that nothing tells."""
    pages = []
    for each in blinded(review, sitting):
        questions = list(map(_expectation, each.cases))
        for entry in each.entries:
            shown = versions(entry.test, entry.item, each.cases) if item_text else []
            pages.append(Page(entry, each.cases, shown, questions, bool(shown) and each.incomplete))
    return _render("blind.html", review, pages, blind=True, item_text=item_text)


def _expectation(case: Case) -> Question:
    answers = list(zip(SIDES, (*case.names, _("Neither")), strict=True))
    return public_id(case.test, case.pair), _("Easier for"), answers


def _render(template: str, review: Review, pages: Sequence[Page], *, blind: bool, **values: Any) -> str:
    settings = {
        "format": rating_files.FORMAT,
        "review": public_id(review.tests[0], ""),
        "blind": blind,
        "file": file_name(_("Blind ratings") if blind else _("Ratings"), review.title, suffix=""),
        "words": _words(len(pages)),
    }
    causes = [(cause, cause_words(cause)) for cause in review.causes]
    return render(
        template,
        review,
        pages=pages,
        blind=blind,
        causes=causes,
        settings=settings,
        limits=rating_files,
        **values,
    )


def _words(items: int) -> dict[str, str]:
    """What packet.js says. It fills in {count}, {file} and {time}."""
    return {
        "progress": ngettext("{count} of {n} rated", "{count} of {n} rated", items, count="{count}"),
        "rated": _("✓ rated"),
        "begun": _("begun"),
        "next": _("Next"),
        "save": _("Save my ratings"),
        "unsaved": _("Your latest changes are not in a saved file yet."),
        "unkept": _("This browser keeps nothing. Save your ratings before you close the tab."),
        "nothing": _("There is nothing to save yet."),
        "saved": _("Saved to your downloads as {file}. Send that file back."),
        "loaded": _("Your ratings are loaded."),
        "damaged": _("That file is damaged, or no file of ratings. Nothing was changed."),
        "other": _("That file is from another packet. Nothing was changed."),
        "replace": _("That file was saved at {time}. Its ratings will replace those typed here. Go on?"),
        "erase": _(
            "Erase every name and rating that this browser keeps, from any packet? Saved files stay as they "
            "are."
        ),
    }
