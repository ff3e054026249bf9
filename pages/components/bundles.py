"""Bundles of items: their results, and making them."""

from collections.abc import Callable, Mapping
from dataclasses import replace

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
from pages.review.model import Review, Test
from pages.text.numbers import DASH, p_value
from pages.text.plain import counted, listed, markdown_safe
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
        (each.name, ", ".join(each.items), bundle_gap(case, each), p_value(each.p) if each.se > 0 else DASH)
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
            with st.popover(f"One bundle per {label}"):
                _offer(test, found, label)
        with st.popover("From a table of items"):
            _from_table(test)
        if test.plan.bundles:
            with st.popover("Delete a bundle"):
                _delete(test)
    state.show_refusal("bundles")


def _offer(test: Test, found: Mapping[str, tuple[str, ...]], source: str) -> None:
    """Says what would be added, and asks before a bundle of the same name is replaced."""
    new = {name: items for name, items in found.items() if name not in test.plan.bundles}
    clashing = [name for name in found if name not in new and {*found[name]} != {*test.plan.bundles[name]}]
    if new:
        widgets.say(f"New: {listed(list(new))}.")
        st.button(f"Add {counted(len(new), 'bundle')}", key=f"add {source}", on_click=_saving(test, new))
    if clashing:
        widgets.say(f"There already, with other items: {listed(clashing)}.", "caution")
        replacing = {name: found[name] for name in clashing}
        st.button(
            f"Replace {counted(len(clashing), 'bundle')}",
            key=f"replace {source}",
            on_click=_saving(test, replacing),
        )
    if not new and not clashing:
        widgets.say("These bundles are all there.")


def _delete(test: Test) -> None:
    key = state.key("bundle to delete", test.id, *test.plan.bundles)
    if name := st.selectbox("The bundle", index=None, key=key, **widgets.among(test.plan.bundles)):
        widgets.say(f"It holds {listed(test.plan.bundles[name], 30)}.")
        st.button(markdown_safe(f"Delete {name}"), type="primary", on_click=_saving(test, {name: ()}))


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
            _offer(test, found, "table")


def _grouped(names: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    return {
        name: tuple(item for item in names if names[item] == name)
        for name in dict.fromkeys(names.values())
        if name
    }


def _add(test: Test, name: str, items: list[str]) -> None:
    if not name or not items:
        raise ReviewError("bundle_incomplete")
    if name in test.plan.bundles:
        raise ReviewError("bundle_name_taken")
    _save(test, {name: tuple(items)})


def _saving(test: Test, changed: Mapping[str, tuple[str, ...]]) -> Callable[[], None]:
    return state.at_control("bundles", lambda: _save(test, changed))


def _save(test: Test, changed: Mapping[str, tuple[str, ...]]) -> None:
    """A bundle without items is deleted."""

    def edit(review: Review) -> Review:
        plan = review.test(test.id).plan
        bundles = {name: items for name, items in {**plan.bundles, **changed}.items() if items}
        return review.with_plan(test.id, replace(plan, bundles=bundles))

    state.change(edit)
    state.take_verdict_changes()  # bundles change none
