"""What the Agreement and Effect sizes pages share: links to items, and tables across all comparisons."""

from collections.abc import Sequence

import streamlit as st

from difcore.review.cases import Case
from pages.components import state, widgets
from pages.style import tables
from pages.style.text import markdown_safe, shortened


def require_two_methods(case: Case) -> None:
    if len(case.comparison.settings.methods) < 2:
        st.info(
            "Only one method is switched on, so there is nothing to compare. "
            "Add another on the Settings page."
        )
        st.stop()


def item_links(title: str, items: Sequence[str]) -> None:
    if not items:
        st.caption(f"{title}: no items.")
    elif position := st.pills(
        f"**{title}** ({len(items)})",
        range(1, len(items) + 1),
        format_func=lambda position: markdown_safe(shortened(items[position - 1], 40)),
        key=state.key("links", title, *items),
        wrap=True,
    ):
        state.open_item(items[position - 1])


def agreement_tables(cases: Sequence[Case]) -> None:
    shares = tables.agreement_shares(cases)
    with _title_row(cases):
        widgets.downloads(
            "agreement", lambda: {title: tables.shares_to_download(each) for title, each in shares.items()}
        )
    if len(cases) > 1:
        for tab, each in zip(st.tabs(list(shares)), shares.values(), strict=True):
            with tab:
                widgets.table(tables.shares_to_read(each))


def correlations(cases: Sequence[Case], *, signed: bool) -> None:
    table = tables.correlation_table(cases, signed=signed)
    with _title_row(cases):
        widgets.downloads("correlations", lambda: {"Correlations": table})
    if len(cases) > 1:
        widgets.table(tables.correlations_to_read(table))


def _title_row(cases: Sequence[Case]) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if len(cases) > 1:
        row.subheader("Across all comparisons", anchor=False)
    return row
