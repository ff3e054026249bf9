"""What the Agreement and Effect sizes pages share: links to items, and tables across all comparisons."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from pages.components import state, widgets
from pages.review.cases import Case, cases
from pages.review.model import Review
from pages.text import tables
from pages.text.plain import markdown_safe, told_apart


def require_two_methods(case: Case) -> None:
    if len(case.comparison.settings.methods) < 2:
        st.info(
            "Only one method is switched on, so there is nothing to compare. "
            "Add another on the Settings page."
        )
        st.stop()


def item_links(title: str, items: Sequence[str]) -> None:
    names = told_apart(items, 40)
    if not items:
        st.caption(f"{title}: no items.")
    elif position := st.pills(
        f"**{title}** ({len(items)})",
        range(1, len(items) + 1),
        format_func=lambda position: markdown_safe(names[items[position - 1]]),
        key=state.key("links", title, *items),
        wrap=True,
    ):
        state.open_item(items[position - 1])


def agreement_tables(review: Review) -> None:
    def sheets(latest: Review) -> dict[str, pd.DataFrame]:
        shares = tables.agreement_shares(cases(latest))
        return {title: tables.shares_to_download(each) for title, each in shares.items()}

    if _several(review, "agreement", sheets):
        shares = tables.agreement_shares(cases(review))
        for tab, each in zip(st.tabs(list(shares)), shares.values(), strict=True):
            with tab:
                widgets.table(tables.shares_to_read(each))


def correlations(review: Review, *, signed: bool) -> None:
    def table(of: Review) -> pd.DataFrame:
        return tables.correlation_table(cases(of), signed=signed)

    if _several(review, "correlations", lambda latest: {"Correlations": table(latest)}):
        widgets.table(tables.correlations_to_read(table(review)))


def _several(review: Review, name: str, sheets: Callable[[Review], dict[str, pd.DataFrame]]) -> bool:
    """Shows the downloads, and says whether there are several comparisons to make a table of."""
    first, *others = cases(review)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if others:
            st.subheader("Across all comparisons", anchor=False)
        about = (review.title, "all comparisons") if others else widgets.download_name(first)
        widgets.downloads(state.at_click(sheets), *about, name)
    return bool(others)
