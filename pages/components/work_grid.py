"""Tests by comparisons: how much of each is flagged, and how much of that is decided."""

from dataclasses import dataclass

import streamlit as st

from pages.components import item_table, state
from pages.components.item_list import UNFILTERED
from pages.components.place import case_id
from pages.reports import html
from pages.review.agenda import agenda
from pages.review.cases import Case, by_test
from pages.review.model import ItemKey, Review
from pages.text import colors
from pages.text.numbers import percent

DARKEST = 0.3  # the flagged share at which a cell has its full colour


@dataclass(frozen=True)
class Cell:
    id: str
    flagged: str
    decided: str
    color: str
    hint: str


def show(review: Review) -> None:
    aside = {entry.key for entry in agenda(review) if entry.set_aside}
    decided = {entry.key for entry in agenda(review) if entry.decision}
    decided |= {(test.id, item) for test in review.tests for item in test.removed}
    rows = {
        test.name: {case.name: _cell(case, decided, aside) for case in by_test(review)[test.id]}
        for test in review.tests
    }
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    with st.container(key="work-grid"):
        clicked = item_table.clickable(html.piece("work_grid", columns, rows), "work")
    st.caption(
        "Each cell has the share of the items that are flagged, and how many of those are decided. "
        "Click one for its items."
    )
    if clicked.item:
        state.go("flagged", comparison=clicked.item, **UNFILTERED)


def _cell(case: Case, decided: set[ItemKey], aside: set[ItemKey]) -> Cell:
    comparison, apart = case.comparison, {*case.comparison.field_test}
    analyzed = [
        item
        for item, row in comparison.rows.items()
        if row["verdict"] != "not analyzed" and item not in apart
    ]
    if not analyzed:
        return Cell(case_id(case), "–", "not analyzed", "white", "")
    flagged = [item for item in comparison.flagged if item not in apart]
    share = len(flagged) / len(analyzed)
    more = len(comparison.flagged) - len(flagged)
    return Cell(
        case_id(case),
        percent(share) + (f" +{more}\xa0field" if more else ""),
        _progress({(case.test.id, item) for item in comparison.flagged}, decided, aside),
        colors.translucent(colors.CLASSES["B"][0], round(min(share / DARKEST, 1), 2)),
        f"{case.title}: {len(flagged)} of {len(analyzed)} items flagged"
        + (f", and {more} of the field test" if more else ""),
    )


def _progress(flagged: set[ItemKey], decided: set[ItemKey], aside: set[ItemKey]) -> str:
    due = flagged - aside
    said = [f"{len(due & decided)} of {len(due)} decided"] if due else []
    said += [f"{len(flagged & aside)} set aside"] if flagged & aside else []
    return ("✓ " if flagged and due <= decided else "") + ", ".join(said)
