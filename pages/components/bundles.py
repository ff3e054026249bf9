"""Bundles of items: their results, and making them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from difcore.reading.names import select
from difcore.reading.side import read_bundles, read_side_table
from difcore.reading.source import Source
from difcore.stats.analysis import Analysis
from pages.components import state, widgets
from pages.components.place import case_id
from pages.figures.overview import bundle_effects
from pages.review.cases import Case
from pages.review.errors import ReviewError
from pages.review.model import Test
from pages.text.numbers import DASH, p_value
from pages.text.plain import counted, told_apart
from pages.text.wording import bundle_gap


def results(case: Case) -> None:
    bundles = case.comparison.bundles
    if not bundles:
        st.caption(
            "Items that share a passage or a topic can each lean one way too little to be flagged, and still "
            "add up. Group them, and SIBTEST tests their sum."
        )
        return
    widgets.show_items(bundle_effects(case), f"bundles {case_id(case)}")
    rows = [
        (each.name, len(each.items), bundle_gap(case, each), p_value(each.p) if each.se > 0 else DASH)
        for each in bundles
    ]
    widgets.table(pd.DataFrame(rows, columns=["Bundle", "Items", "At equal ability", "Significance"]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Bundles get no letter: no cut-offs are published.")
        sheets = state.case_at_click(case, lambda latest: {"Bundles": Analysis((latest.comparison,)).bundles})
        widgets.downloads(sheets, *widgets.download_name(case), "bundles")


def editor(test: Test) -> None:
    if test.responses is None:
        return
    name, items = state.key("bundle name", test.id), state.key("bundle items", test.id)

    def add() -> None:
        _add(test, st.session_state[name].strip(), st.session_state[items])
        st.session_state.update({name: "", items: []})

    with st.form(state.key("new bundle", test.id), border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        row.text_input("Name of the bundle", width=220, key=name)
        row.multiselect("Its items", **widgets.among(test.source.items, 18), key=items)
        row.form_submit_button(
            "Add the bundle",
            on_click=state.at_control(name, add),
        )
    state.show_refusal(name)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for label, found in _from_content(test).items():
            st.button(f"One bundle per {label}", on_click=_save, args=[test, {**test.plan.bundles, **found}])
        with st.popover("From a table of items"):
            _from_table(test)
        if test.plan.bundles:
            keep = partial(_keep, test)
            widgets.bound(
                st.multiselect,
                "Bundles",
                list(test.plan.bundles),
                keep,
                options=told_apart(test.plan.bundles, 18),
            )


def _from_content(test: Test) -> dict[str, dict[str, tuple[str, ...]]]:
    content = {item: test.content[item] for item in test.source.items if item in test.content}
    passages = {
        item: next((each.passage for each in about.versions.values()), "") for item, about in content.items()
    }
    numbered = {
        text: f"Passage {number}"
        for number, text in enumerate(dict.fromkeys(filter(None, passages.values())), 1)
    }
    found = {
        "content area": _grouped({item: about.area for item, about in content.items()}),
        "passage": _grouped({item: numbered.get(text, "") for item, text in passages.items()}),
    }
    return {label: bundles for label, bundles in found.items() if bundles}


def _from_table(test: Test) -> None:
    file = st.file_uploader(
        "A table with a column named item, and one to group the items by",
        key=state.key("item table", test.id),
    )
    if file is None:
        return
    source = Source(file.name, file.getvalue())
    with state.problems_shown():
        columns = [name for name in read_side_table(source) if name.casefold() != "item"]
        if column := st.selectbox("Group the items by", columns, index=None):
            found = {
                name: tuple(select(items, test.source.items))
                for name, items in read_bundles(source, column).items()
            }
            st.button(
                f"Add {counted(len(found), 'bundle')}",
                on_click=_save,
                args=[test, {**test.plan.bundles, **found}],
            )


def _grouped(names: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    return {
        name: tuple(item for item in names if names[item] == name)
        for name in dict.fromkeys(names.values())
        if name
    }


def _keep(test: Test, names: list[str]) -> None:
    _save(test, {name: test.plan.bundles[name] for name in names})


def _add(test: Test, name: str, items: list[str]) -> None:
    if not name or not items:
        raise ReviewError("bundle_incomplete")
    if name in test.plan.bundles:
        raise ReviewError("bundle_name_taken")
    _save(test, {**test.plan.bundles, name: tuple(items)})


def _save(test: Test, bundles: Mapping[str, tuple[str, ...]]) -> None:
    state.change(
        lambda review: review.with_plan(test.id, replace(review.test(test.id).plan, bundles=bundles))
    )
    state.take_verdict_changes()  # bundles change none
