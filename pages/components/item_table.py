"""The table of items with its filters, and the grid of items by comparisons."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from difcore.results import Row
from difcore.review.cases import Case
from difcore.settings import METHOD_NAMES
from pages.components import state, widgets
from pages.figures.overview import comparison_grid
from pages.style import colors
from pages.style.numbers import DASH
from pages.style.wording import (
    LETTERS_EXPLAINED,
    SHORT_NAMES,
    VERDICT_WORDS,
    direction_unclear,
    highest_class,
    note,
    verdict_words,
)

GRID_ROWS = 40
SAID_ALREADY = [
    "item",
    "group",
    "reference",
    "focal",
    "verdict",
    "favors",
    "note",
    "mh_class",
    "sibtest_class",
    "lr_class",
]


def filtered_table(case: Case) -> None:
    place, filters = st.columns([4, 1], gap="medium")
    with filters.container(gap="xsmall"):
        rows = _filtered(case)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(
            f"{len(rows)} of {len(case.comparison.rows)} items, worst first. Click one to open it.  \n"
            f"{LETTERS_EXPLAINED} A flag is a reason to look, not a finding of bias."
        )
        full = st.toggle("Full statistics", key=state.key("full statistics"), persist_state="session")
        widgets.downloads(f"{case.title} items", partial(_download, case, rows))
    if not rows:
        place.info("No item passes these filters.")
        return

    table = pd.DataFrame([_plain(case, row) for row in rows])
    table = table.drop(columns=[name for name in ("Note", "Non-uniform") if not table[name].any()])
    if case.comparison.counts.seen.min(axis=0).tolist() == case.comparison.counts.seen.max(axis=0).tolist():
        table = table.drop(columns="Seen by")
    letters = [SHORT_NAMES[method] for method in case.comparison.settings.methods]
    config: dict[str, Any] = {
        SHORT_NAMES[method]: st.column_config.TextColumn(
            width=70, alignment="center", help=METHOD_NAMES[method]
        )
        for method in case.comparison.settings.methods
    }
    config["Item"] = st.column_config.TextColumn(pinned=full)
    config["Verdict"] = st.column_config.TextColumn(width=175)
    config["Gap per 100"] = st.column_config.NumberColumn(
        format="%.0f",
        alignment="left",
        help="Among examinees with the same score, how many more in 100 of one group answer correctly. "
        "For a partial-credit item, the gap as a percentage of its score range.",
    )
    if full:
        statistics = pd.DataFrame(rows).drop(columns=SAID_ALREADY).dropna(axis=1, how="all")
        table = table.join(statistics)
        config |= {
            str(name): st.column_config.NumberColumn(format="%.4f")
            for name in statistics.select_dtypes(float)
        }
    styled: Any = table.style.map(_letter_style, subset=pd.Index(letters))
    event = place.dataframe(
        styled,
        column_config=config,
        hide_index=True,
        placeholder=DASH,
        on_select="rerun",
        selection_mode="single-cell",
        key=state.key("items", state.case_id(case), *table["Item"]),  # a selection is only a position
    )
    if event.selection.cells:
        state.open_item(rows[event.selection.cells[0][0]]["item"])


def grid(case: Case) -> None:
    """Only where the test has several comparisons."""
    cases = [each for each in state.cases() if each.test.id == case.test.id]
    flags = pd.Series([item for each in cases for item in each.comparison.flagged], dtype=str)
    if len(cases) < 2 or flags.empty:
        return
    st.subheader("Across comparisons", anchor=False)
    st.caption(
        "Each item that any comparison flags, with its highest letter. ↑ is easier and ↓ harder for the "
        "group named last in the column's heading; ? is too few examinees to tell. Click a cell to open it."
    )
    items = flags.value_counts().index.tolist()
    shown = [items[position] for position in widgets.page_of(len(items), GRID_ROWS, "grid page")]
    with st.container(width=260 + 150 * len(cases)):
        figure = comparison_grid(cases, shown)
        if cell := widgets.clicked(figure, f"grid {case.test.id}"):
            state.open_item(cell[0], cases[cell[1]])


def _filtered(case: Case) -> list[Row]:
    methods = {method: METHOD_NAMES[method] for method in case.comparison.settings.methods}
    methods |= {"lr_nonuniform": "Non-uniform DIF"} if "lr" in methods else {}
    directions = {case.pair.reference: case.names[0], case.pair.focal: case.names[1], "": "Direction unclear"}

    def chosen(label: str, options: dict[str, str]) -> list[str]:
        key = state.key(label, *options)
        return st.multiselect(
            label,
            options,
            format_func=options.__getitem__,
            placeholder="Any",
            key=key,
            persist_state="session",
        )

    name = st.text_input("Name", placeholder="Any", key=state.key("name"), persist_state="session")
    verdicts = chosen("Verdict", VERDICT_WORDS)
    classes = chosen("Highest class", {letter: letter for letter in "CBA"})
    flagged_by, easier_for = chosen("Flagged by", methods), chosen("Easier for", directions)
    return [
        row
        for row in case.comparison.rows.values()
        if name.strip().casefold() in row["item"].casefold()
        and (not verdicts or row["verdict"] in verdicts)
        and (not classes or highest_class(row) in classes)
        and (not flagged_by or any(row[f"{method}_class"] > "A" for method in flagged_by))
        and (not easier_for or (row["verdict"] == "flagged" and row["favors"] in easier_for))
    ]


def _plain(case: Case, row: Row) -> dict[str, Any]:
    unclear = direction_unclear(row)
    return {
        "Item": row["item"],
        "Verdict": verdict_words(row),
        **{
            SHORT_NAMES[method]: row[f"{method}_class"] or DASH for method in case.comparison.settings.methods
        },
        "Easier for": "Direction unclear" if unclear else case.name_of(row["favors"]),
        "Gap per 100": math.nan if unclear else 100 * abs(row["std_p_dif"]),
        "Non-uniform": row["lr_nonuniform_class"].strip("A"),
        "Seen by": f"{row['n_reference']:,} and {row['n_focal']:,}",
        "Note": note(case, row),
    }


def _letter_style(letter: object) -> str:
    fill, ink = colors.CLASSES.get(str(letter), colors.CLASSES[""])
    return f"background-color: {fill}; color: {ink}; font-weight: 700" if letter in ("B", "C") else ""


def _download(case: Case, rows: Sequence[Row]) -> dict[str, pd.DataFrame]:
    table = pd.DataFrame(rows, columns=case.comparison.items.columns)
    return {
        "Items": table.assign(
            **{name: table[name].map(case.name_of) for name in ("reference", "focal", "favors")}
        )
    }
