"""Loading the items' text and images."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from difcore.notes import Note
from difcore.reading.source import Source
from pages.components import state, widgets
from pages.components.data.file_choices import ENCODINGS
from pages.components.uploads import uploader
from pages.review.content.delivery import Delivery, has_content, missing_versions, read_content
from pages.review.content.merge import Clash, Piece, merge, with_statuses
from pages.review.content.model import Image
from pages.review.content.names import group_labels, version_name
from pages.review.content.table import language_column, template
from pages.review.errors import DASHBOARD, LABELS, ReviewError
from pages.review.model import Review, Test
from pages.text.plain import counted, listed, shortened


def item_content(test: Test) -> None:
    with st.expander(
        "Item content: the text and images that reviewers see", key=state.key("content", test.id)
    ):
        _coverage(test)
        label = "Tables, and images named after the items, such as Q7.png or Q7\\_French.png"
        encoding = state.key("content encoding")
        uploader(label, partial(_load, test, encoding), several=True)
        if last := st.session_state.get(_result_key(test)):
            _result(test, *last)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            rows = {"": "One row per item"} | {
                name: f"One row per item and {name}" for name in group_labels(test)
            }
            group = st.selectbox(
                "Template to fill in",
                rows,
                list(rows).index(language_column(test)),
                format_func=rows.__getitem__,
                key=state.key("template rows", test.id),
                width=320,
                help="It holds the content so far. For a translated test, take a row per language.",
            )
            sheets = state.at_click(lambda review: {"Item content": template(review.test(test.id), group)})
            widgets.downloads(sheets, test.name, "item content")
            st.space("stretch")
            help = "Choose one before you upload a CSV file whose letters came out wrong."
            st.selectbox(
                LABELS["encoding"],
                ENCODINGS,
                None,
                placeholder="Automatic",
                help=help,
                key=encoding,
                width=170,
            )
            if test.content:
                _removal(test)


def _coverage(test: Test) -> None:
    items = test.source.items
    bare = [item for item in items if not has_content(test, item)]
    if len(bare) == len(items):
        widgets.say("No item has content yet. It is shown on the Item and Meeting pages, and in the reports.")
    elif bare:
        have = f"{len(items) - len(bare):,} of {counted(len(items), 'item')}"
        widgets.say(f"There is content for {have}. None yet for {listed(bare, 60)}.")
    else:
        widgets.say(f"There is content for all {counted(len(items), 'item')}.")
    if missing := missing_versions(test):
        widgets.say(f"Versions that are still missing: {listed(missing, 60)}.", "aside")


def _result_key(test: Test) -> str:
    return state.key("content result", test.id)


def _load(test: Test, encoding: str, *files: Source) -> None:
    _add(test, read_content(test, files, st.session_state.get(encoding)), overwrite=False)


def _add(test: Test, delivery: Delivery, *, overwrite: bool) -> None:
    clashes: list[Clash] = []

    def edit(review: Review) -> Review:
        nonlocal delivery
        if (plan := with_statuses(review.test(test.id), delivery.pieces)) != review.test(test.id).plan:
            try:
                review = review.with_plan(test.id, plan)
            except ReviewError as error:
                delivery = replace(
                    delivery, notes=(Note("statuses_fixed", why=error.problem), *delivery.notes)
                )
        content, met = merge(review.test(test.id), delivery.pieces, overwrite=overwrite)
        clashes.extend(() if overwrite else met)
        return review.with_test(test.id, content=content)

    st.session_state[_result_key(test)] = (delivery, clashes) if state.change(edit) else None


def _result(test: Test, delivery: Delivery, clashes: Sequence[Clash]) -> None:
    if items := {piece.item for piece in delivery.pieces}:
        st.success(f"Read content for {counted(len(items), 'item')}.")
    with st.container(height=260 if len(delivery.notes) > 5 else "content", border=False, gap="xsmall"):
        for note in delivery.notes:
            widgets.say(DASHBOARD.words(note), "caution")
    if not clashes:
        return
    widgets.say("These differ from what is here already, and have not replaced it:", "caution")
    rows = [[_place(test, each.piece), _brief(each.present), _brief(each.piece.value)] for each in clashes]
    with st.container(height=260 if len(rows) > 5 else "content", border=False):
        widgets.table(pd.DataFrame(rows, columns=["Where", "Here now", "In your files"]))
    with st.container(horizontal=True):
        use_new = partial(_add, test, delivery, overwrite=True)
        st.button("Use the new ones", on_click=use_new, key=state.key("use new content", test.id))
        keep = partial(st.session_state.update, {_result_key(test): (delivery, [])})
        st.button("Keep what is here", on_click=keep, key=state.key("keep content", test.id))


def _place(test: Test, piece: Piece) -> str:
    return ", ".join(
        filter(None, [piece.item, version_name(test, piece.version), piece.part.replace("_", "-")])
    )


def _brief(value: Any) -> str:
    if isinstance(value, Image):
        return f"An image of {len(value.data) / 1000:,.0f} kB"
    return shortened(value if isinstance(value, str) else " | ".join(value), 300)


def _removal(test: Test) -> None:
    def remove(review: Review) -> Review:
        return review.without_content(test.id, chosen)

    with st.popover("Remove content", type="tertiary", key=state.key("content removal", test.id)):
        chosen = st.multiselect(
            "Of these items", **widgets.among(test.content, 18), key=state.key("removed", test.id), width=360
        )
        key = state.key("remove content", test.id)
        if st.button("Remove for good", type="primary", disabled=not chosen, key=key) and state.change(
            remove
        ):
            st.session_state[_result_key(test)] = None
            st.rerun()
