"""What the Agreement and Effect sizes pages share: links to items, and tables across all comparisons."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from difcore.stats.agreement import agreement, classes_of
from difcore.stats.rules import confirmed_by
from pages.components import state, widgets
from pages.figures.agreement import region_name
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


def confirmed(case: Case) -> dict[str, str]:
    """How many of each Venn region's items the ability check confirms, if it ran."""
    table = case.comparison.table
    regions = agreement(classes_of(table)).regions if case.comparison.checked else {}
    holds = confirmed_by(table, case.comparison.settings)
    return {
        region_name(region): f"{(marked & holds).sum()} of {marked.sum()}"
        for region, marked in regions.items()
        if marked.any()
    }


def item_links(title: str, items: Sequence[str], confirmed: str | None) -> None:
    names = told_apart(items, 40)
    if not items:
        st.caption(f"{title}: no items.")
    elif position := st.pills(
        f"**{title}** ({confirmed} confirmed)" if confirmed else f"**{title}** ({len(items)})",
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
