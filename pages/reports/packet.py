"""The packet that reviewers read before the meeting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

import plotly.graph_objects as go

from difcore.stats.curves import band_width
from pages.figures import curves
from pages.reports.document import render
from pages.reports.html import ShownVersion, versions, without_back_translation
from pages.review.agenda import Entry, agenda, entry_for
from pages.review.cases import Case, cases
from pages.review.content.delivery import has_content
from pages.review.model import Review, Sitting, Test

FEWEST_MIXED_IN = 3
MOST_CURVES = 4


@dataclass(frozen=True)
class Page:
    """One item's page: the comparisons that it is about, and the versions of the item that it shows."""

    entry: Entry
    cases: Sequence[Case]
    shown: Sequence[ShownVersion]

    @property
    def area(self) -> str:
        about = self.entry.test.content.get(self.entry.item)
        return about.area if about else ""

    @property
    def is_long(self) -> bool:
        """Does the item need smaller type and figures to leave room for comments?"""
        each = [shown.version for shown in self.shown]
        letters = sum(
            len("".join([one.passage, one.text, one.back_translation, *one.options])) for one in each
        )
        return letters > 900 or len(each) > 3 or any(one.image for one in each)

    @property
    def curves(self) -> list[tuple[Case, go.Figure]]:
        drawn = [case for case in self.cases if self._verdict(case) != "not analyzed"][:MOST_CURVES]
        height = 200 if len(drawn) > 2 or self.is_long else 290
        widths = [band_width(case.comparison.counts, 22 if len(drawn) == 1 else 12) for case in drawn]
        return [
            (case, curves.curves(case, self.entry.item, width=width, font=12, height=height))
            for case, width in zip(drawn, widths, strict=True)
        ]

    def _verdict(self, case: Case) -> str:
        return str(case.comparison.rows[self.entry.item]["verdict"])


def packet(review: Review, sitting: Sitting | None = None, *, item_text: bool = True) -> str:
    pages = [
        _page(entry, entry.flagged_in or entry.cases[:1], item_text) for entry in to_discuss(review, sitting)
    ]
    return render(
        "packet.html", review, pages=pages, cases=cases(review), item_text=item_text, how=curves.HOW_TO_READ
    )


def blind_packet(review: Review, sitting: Sitting | None = None, *, item_text: bool = True) -> str:
    """The packet without results. Pages are in test order and about all comparisons, so nothing tells."""
    every = cases(review)
    pages = [
        _page(entry, [case for case in every if case.test.id == entry.test.id], item_text)
        for entry in with_others_mixed_in(review, sitting)
    ]
    if not all(any(shown.version.back_translation for shown in page.shown) for page in pages):
        pages = [replace(page, shown=list(map(without_back_translation, page.shown))) for page in pages]
    return render("blind.html", review, pages=pages, item_text=item_text)


def to_discuss(review: Review, sitting: Sitting | None = None) -> list[Entry]:
    """The agenda's items, with a bundle's in its place."""
    entries = [entry for entry in agenda(review, sitting) if entry.cases and not entry.skipped]
    return list(
        {
            (entry.test.id, item): replace(entry, item=item) for entry in entries for item in entry.items
        }.values()
    )


def with_others_mixed_in(review: Review, sitting: Sitting | None = None) -> list[Entry]:
    """The agenda's items and as many unflagged ones again, in test order."""
    every, wanted = cases(review), {entry.key for entry in to_discuss(review, sitting)}
    chosen = []
    for test in (test for test in review.tests if not sitting or any(key[0] == test.id for key in wanted)):
        entries = [entry_for(review, (test.id, item), every) for item in test.source.items]
        own = [entry.item for entry in entries if entry.key in wanted]
        others = [entry.item for entry in entries if entry.key not in wanted and not entry.flagged_in]
        items = {*own, *_lookalikes(test, own, others)}
        chosen += [entry for entry in entries if entry.item in items]
    return chosen


def content_gives_away(review: Review, sitting: Sitting | None = None) -> bool:
    """Could a reader of the blind packet tell the agenda's items by their having content, or lacking it?"""
    wanted = {entry.key for entry in to_discuss(review, sitting)}
    kinds: dict[bool, set[bool]] = {True: set(), False: set()}
    for entry in with_others_mixed_in(review, sitting):
        kinds[entry.key in wanted].add(has_content(entry.test, entry.item))
    return bool(kinds[True] - kinds[False]) if kinds[False] else False


def _lookalikes(test: Test, own: Sequence[str], others: Sequence[str]) -> list[str]:
    """Unflagged items to mix in. The draw is fixed: two draws would show which items they share."""
    looks = {has_content(test, item) for item in own}

    def turn(item: str) -> tuple[bool, bytes]:
        return has_content(test, item) not in looks, sha256(f"{test.id}{item}".encode()).digest()

    return sorted(others, key=turn)[: max(len(own), FEWEST_MIXED_IN)]


def _page(entry: Entry, about: Sequence[Case], item_text: bool) -> Page:
    return Page(entry, about, versions(entry.test, entry.item, about) if item_text else [])
