"""Small pieces that every screen uses. All of them show users' text as text."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import streamlit as st

from pages.components import state
from pages.components.place import case_id
from pages.language import ENGLISH, _, languages
from pages.text.plain import counted, file_name, html_safe, told_apart

if TYPE_CHECKING:
    import pandas as pd
    from streamlit.delta_generator import DeltaGenerator

    from pages.figures.base import Figure
    from pages.review.cases import Case

T = TypeVar("T")


def say(text: str, look: Literal["lead", "plain", "aside", "caution", "past"] = "plain") -> None:
    if text:
        st.html(f'<p class="{look}">{html_safe(text)}</p>')


def heading(title: str, *, translated: bool = False) -> Case:
    """The page's title beside the comparison switcher. Without a review, the empty state ends the page."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        if state.review() and len(state.cases()) > 1:
            _case_switcher(state.cases(), state.case())
        if state.review() and translated:
            language_switcher()
    return state.case()


def _case_switcher(cases: Sequence[Case], shown: Case) -> None:
    """Several tests get a list of their own. The other has this test's comparisons, and then the rest."""

    def move(chosen: str) -> None:
        state.move(comparison=chosen)

    def to_test(test_id: str) -> None:
        own = (case for case in cases if case.test.id == test_id)
        move(case_id(min(own, key=lambda case: case.name != shown.name)))

    if len(tests := {case.test.id: case.test.name for case in cases}) > 1:
        look: dict[str, Any] = {"label_visibility": "collapsed", "width": 240}
        bound(
            st.selectbox, _("Test"), shown.test.id, to_test, "switch test", options=short(tests, 60), **look
        )
    switcher(sorted(cases, key=lambda case: case.test is not shown.test), shown, move, 380)


def switcher(cases: Sequence[Case], shown: Case, apply: Callable[[str], object], width: int) -> None:
    titles = {case_id(case): case.name if case.test is shown.test else case.title for case in cases}
    look: dict[str, Any] = {
        "label_visibility": "collapsed",
        "icon": ":material/compare_arrows:",
        "width": width,
    }
    longest = (
        width // 9 if all(case.test is shown.test for case in cases) else 80
    )  # a search sees only the label
    bound(st.selectbox, _("Comparison"), case_id(shown), apply, options=short(titles, longest), **look)


def language_switcher() -> None:
    names = languages()
    shown = state.place().language if state.place().language in names else ENGLISH
    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 125}

    def apply(chosen: str) -> None:
        state.move(language="" if chosen == ENGLISH else chosen)

    bound(st.selectbox, _("Language"), shown, apply, "language", options=names, **look)


def short(labels: Mapping[T, str], longest: int = 36) -> dict[T, str]:
    """A picker's labels, cut so that they fit and can still be told apart."""
    cut = told_apart(labels.values(), longest)
    return {option: cut[label] for option, label in labels.items()}


def download_name(case: Case) -> tuple[str, ...]:
    """The case's test, group column and groups, as they differ from the review's others."""
    every = state.cases()
    tests = told_apart([each.test.name for each in every], 48)
    groups = told_apart([name for each in every for name in each.names], 32)
    return tests[case.test.name], case.pair.group, *map(groups.__getitem__, case.names)


def among(names: Iterable[str], longest: int = 36) -> dict[str, Any]:
    """A picker's `options` and `format_func`, for users' names."""
    labels = told_apart(names, longest)
    return {"options": list(labels), "format_func": labels.get}


def bound(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    apply: Callable[[Any], object],
    name: str = "",
    **more: Any,
) -> None:
    """A widget that always shows `value`, and hands what the user enters to `apply`.

    `options` map each value to its label. A browser keeps what a widget last showed, so one with other
    options, or on another page, gets another key.
    """
    options = more.get("options", {})
    key = state.key(name or label, st.session_state.page, repr(options))
    if "options" in more:
        more["format_func"] = options.get
    if options or st.session_state.get(key, ...) != value:  # in a field, this would wipe what is being typed
        st.session_state[key] = value
    widget(label, key=key, on_change=state.at_control(key, lambda: apply(st.session_state[key])), **more)
    state.show_refusal(key)


def grid(count: int, across: int, **look: Any) -> list[DeltaGenerator]:
    """So many places, in rows of equal columns."""
    return [column for _row in range(0, count, across) for column in st.columns(across, **look)][:count]


def page_of(count: int, per_page: int, name: str) -> range:
    """The positions on the page that the user has turned to. One page needs no control."""
    pages = math.ceil(count / per_page)
    page = st.pagination(pages, key=state.key(name, str(pages))) if pages > 1 else 1
    return range(count)[(page - 1) * per_page : page * per_page]


@contextmanager
def progress_bar(text: str, **cancel: Any) -> Iterator[Callable[[float], object]]:
    """Any click reruns the page, which ends the work at its next progress."""
    status = st.empty()
    with status.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0, text)
        st.button("Cancel", key="cancel the work", **cancel)
    yield lambda done: bar.progress(done, f"{text} {done:.0%}")
    status.empty()


def show(figure: Figure, key: str | None = None, *, stretch: bool = False) -> None:
    _chart(figure, key=key, height="stretch" if stretch else "content")


def _chart(figure: Figure, **options: Any) -> Any:
    import plotly.graph_objects as go

    from pages.figures.base import CONFIG

    return st.plotly_chart(go.Figure(figure, _validate=False), theme=None, config=CONFIG, **options)


def clicked(figure: Figure, key: str) -> list[Any] | None:
    """Shows a figure, and returns the customdata of the point that the user clicked."""
    event = _chart(figure, key=state.key(key), on_select="rerun", selection_mode="points")
    return next((point["customdata"] for point in event.selection.points if point.get("customdata")), None)


def show_items(figure: Figure, key: str) -> None:
    """Shows a figure in which a click on a point opens its item."""
    if point := clicked(figure, key):
        state.open_item(point[0])


def table(frame: pd.DataFrame) -> None:
    """A small table of cells that are already formatted."""
    from pages.reports import html as pieces

    st.html(pieces.table(frame))


def downloads(sheets: Callable[[], Mapping[str, pd.DataFrame]], *name: str) -> None:
    """CSV and Excel buttons. The CSV stacks the sheets, which are made at the click: see `state.at_click`."""
    from difcore.export import stacked, to_csv, to_excel

    def csv() -> bytes:
        return to_csv(stacked(sheets())).encode("utf-8-sig")  # the mark makes Excel read it as UTF-8

    for label, data, suffix in (("CSV", csv, ".csv"), ("Excel", lambda: to_excel(sheets()), ".xlsx")):
        download(label, data, file_name(*name, suffix=suffix))


def download(label: str, data: Callable[[], str | bytes], name: str, **look: Any) -> None:
    key = state.key("download", label, name)
    st.download_button(label, data, name, key=key, on_click="ignore", icon=":material/download:", **look)


def verdict_changes() -> None:
    """Says which verdicts the last change of settings or data altered."""
    if (changes := state.take_verdict_changes()) is None:
        return
    import pandas as pd

    from pages.text.wording import VERDICT_WORDS

    st.info(f"Applied. {counted(len(changes), 'verdict') if changes else 'No verdict'} changed.")
    if changes:
        words = {**VERDICT_WORDS, "": "Not in the data"}
        rows = [(each.item, each.case, words[each.before], words[each.after]) for each in changes]
        with st.container(height=300 if len(rows) > 7 else "content", border=False):
            table(pd.DataFrame(rows, columns=["Item", "Comparison", "Was", "Is now"]))
