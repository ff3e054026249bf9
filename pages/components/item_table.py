"""The table of items with its filters, and the grid of items by comparisons."""

from collections.abc import Sequence
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.components.v2 import component

from difcore.methods import METHODS
from pages.components import state, widgets
from pages.components.item_list import GAP, chosen, filters, listed_items, order_in_words, table_of
from pages.components.place import Place, short_id
from pages.figures.overview import comparison_grid
from pages.reports import html
from pages.review.cases import Case
from pages.text.numbers import decimal
from pages.text.wording import LETTERS_EXPLAINED

GRID_ROWS = 40
SCRIPT = Path(__file__).with_name("item_table.js").read_text("utf-8")
HINTS = {method.short: method.title for method in METHODS.values()} | {
    GAP: "Among examinees with the same score, how many more in 100 of one group answer correctly. "
    "For a partial-credit item, the gap as a percentage of its score range."
}


def filtered_table(case: Case) -> None:
    place = state.place()
    items = listed_items(case, place)
    table, controls = st.columns([4, 1], gap="medium")
    with controls.container(gap="xsmall"):
        _filters(case, place)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(
            f"{len(items)} of {len(case.comparison.rows)} items, {order_in_words(case, items, place)}. "
            "Click one to open it, or a heading to sort.  \n"
            f"{LETTERS_EXPLAINED} A flag is a reason to look, not a finding of bias."
        )
        full = st.toggle("Full statistics", key=state.key("full statistics"), persist_state="session")
        widgets.downloads(
            state.case_at_click(case, partial(_sheets, place)), *widgets.download_name(case), "items"
        )
    with table:
        if items:
            _table(case, items, place.sort, full=full)
        else:
            st.info("No item passes these filters.")


def _table(case: Case, items: Sequence[str], sort: str, *, full: bool) -> None:
    """Our own HTML, since st.dataframe sorts out of the page's sight and selects a row on Tab."""
    found = table_of(case, items, full=full)
    rows = {short_id(row["Item"]): list(starmap(_cell, row.items())) for row in found.to_dict("records")}
    markup = html.piece("item_table", list(found), rows, sort, HINTS)
    clicked = clickable(markup, "items")
    if clicked.item:
        state.go("item", item=clicked.item, view="")
    if title := clicked.sort:
        after = {title: f"-{title}", f"-{title}": ""}  # upwards, downwards, and worst first again
        state.move(sort=after.get(sort, title))
        st.rerun()


def clickable(markup: str, name: str) -> Any:
    """Shows a table, and returns the `item` or `sort` of what was clicked in it."""
    table = component("item_table", js=SCRIPT, isolate_styles=False)
    return table(
        key=state.key(name), data=str(markup), on_item_change=lambda: None, on_sort_change=lambda: None
    )


def _cell(title: Any, value: Any) -> object:
    if isinstance(value, float):
        return decimal(value, 0 if title == GAP else 4)
    if isinstance(value, tuple):
        return "{:,} and {:,}".format(*value)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return html.letter(value) if title in HINTS else value


def _filters(case: Case, place: Place) -> None:
    def apply(name: str, values: Sequence[str]) -> None:
        state.move(**{name: tuple(values)})

    widgets.bound(
        st.text_input, "Name", place.name, lambda text: state.move(name=text.strip()), placeholder="Any"
    )
    values = chosen(case, place)
    for name, (label, options) in filters(case).items():
        if options:
            widgets.bound(
                st.multiselect, label, values[name], partial(apply, name), options=options, placeholder="Any"
            )


def _sheets(place: Place, case: Case) -> dict[str, pd.DataFrame]:
    rows = [case.comparison.positions[item] for item in listed_items(case, place)]
    table = case.comparison.items(case.sides).iloc[rows]
    names = {name: table[name].map(case.name_of) for name in ("reference", "focal", "favors")}
    return {"Items": table.assign(**names)}


def grid(case: Case) -> None:
    """The flagged items by comparisons, where the test has several."""
    cases = [each for each in state.cases() if each.test.id == case.test.id]
    flags = pd.Series(
        [item for each in cases for item in (*each.comparison.flagged, *each.comparison.unconfirmed)],
        dtype=str,
    )
    if len(cases) < 2 or flags.empty:
        return
    st.subheader("Across comparisons", anchor=False)
    st.caption(
        "Each item that any comparison flags, with its highest letter. ↑ is easier and ↓ harder for the "
        "group named last in the column's heading. U is unconfirmed, and ? is large DIF not ruled out. "
        "Click a cell to open it."
    )
    items = flags.value_counts().index.tolist()
    shown = [items[position] for position in widgets.page_of(len(items), GRID_ROWS, "grid page")]
    with st.container(width=260 + 150 * len(cases)):
        figure = comparison_grid(cases, shown)
        if cell := widgets.clicked(figure, f"grid {case.test.id}"):
            state.open_item(cell[0], cases[cell[1]])
