"""Small pieces that every screen uses. All of them show users' text as text."""

from __future__ import annotations

import html
import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from pages.components import state
from pages.style.text import counted, file_name

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from difcore.review.cases import Case


def say(text: str, look: Literal["lead", "plain", "aside", "caution"] = "plain") -> None:
    if text:
        st.html(f'<p class="{look}">{html.escape(text)}</p>')


def heading(title: str) -> Case:
    """The page's title beside the comparison switcher. Without a review, the empty state ends the page."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        if state.review():
            titles = {state.case_id(case): case.title for case in state.cases()}
            bound(
                st.selectbox,
                "Comparison",
                state.case_id(state.case()),
                lambda chosen: state.move(comparison=chosen),
                options=titles,
                format_func=titles.get,
                label_visibility="collapsed",
                icon=":material/compare_arrows:",
                width=380,
            )
    return state.case()


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    apply: Callable[[Any], object],
    name: str = "",
    **options: Any,
) -> None:
    """A widget that always shows `value`, and hands what the user enters to `apply`."""
    key = state.key(name or label)
    if st.session_state.get(key, ...) != value:  # setting it anyway would wipe what is being typed
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: apply(st.session_state[key]), **options)


def page_of(count: int, per_page: int, name: str) -> range:
    """The positions on the page that the user has turned to. One page needs no control."""
    pages = math.ceil(count / per_page)
    page = st.pagination(pages, key=state.key(name, str(pages))) if pages > 1 else 1
    return range(count)[(page - 1) * per_page : page * per_page]


def show(figure: go.Figure, key: str | None = None, *, stretch: bool = False) -> None:
    from pages.figures.base import CONFIG

    st.plotly_chart(figure, theme=None, config=CONFIG, key=key, height="stretch" if stretch else "content")


def clicked(figure: go.Figure, key: str) -> list[Any] | None:
    """Shows a figure, and returns the customdata of the point that the user clicked."""
    from pages.figures.base import CONFIG

    event = st.plotly_chart(
        figure, theme=None, config=CONFIG, key=state.key(key), on_select="rerun", selection_mode="points"
    )
    return next((point["customdata"] for point in event.selection.points if point.get("customdata")), None)


def show_items(figure: go.Figure, key: str) -> None:
    """Shows a figure in which a click on a point opens its item."""
    if point := clicked(figure, key):
        state.open_item(point[0])


def table(frame: pd.DataFrame) -> None:
    """A small table of cells that are already formatted."""
    from pages.reports import html as pieces

    st.html(pieces.table(frame))


def downloads(name: str, sheets: Callable[[], Mapping[str, pd.DataFrame]]) -> None:
    """CSV and Excel buttons. The CSV stacks the sheets. `sheets` runs later, so bind its arguments."""
    import pandas as pd

    from difcore.export import to_csv, to_excel

    def csv() -> bytes:
        found = sheets()
        stacked = pd.concat(found, names=["table"]).reset_index(level=0, allow_duplicates=True)
        # The byte-order mark is what makes Excel read it as UTF-8.
        return to_csv(stacked if len(found) > 1 else stacked.iloc[:, 1:]).encode("utf-8-sig")

    for label, data, suffix in (("CSV", csv, ".csv"), ("Excel", lambda: to_excel(sheets()), ".xlsx")):
        key = state.key("download", name, label)
        st.download_button(
            label,
            data,
            file_name(name, suffix=suffix),
            key=key,
            on_click="ignore",
            icon=":material/download:",
        )


def verdict_changes() -> None:
    """Says which verdicts the last change of settings or data altered."""
    if (changes := state.take_verdict_changes()) is None:
        return
    import pandas as pd

    from pages.style.wording import VERDICT_WORDS

    st.info(f"Applied. {counted(len(changes), 'verdict') if changes else 'No verdict'} changed.")
    if changes:
        words = VERDICT_WORDS | {"": "Not in the data"}
        rows = [(each.item, each.case, words[each.before], words[each.after]) for each in changes]
        with st.container(height=300 if len(rows) > 7 else "content", border=False):
            table(pd.DataFrame(rows, columns=["Item", "Comparison", "Was", "Is now"]))
