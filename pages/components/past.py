"""Attaching an earlier review as history."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from difcore.reading.source import Source
from pages.components import state, widgets
from pages.components.place import short_id
from pages.components.uploads import uploader
from pages.review import library, past
from pages.review.database import SUFFIX
from pages.review.errors import ReviewError
from pages.review.file import ReviewFile, from_bytes
from pages.review.model import Review
from pages.review.past import Pairing
from pages.text.numbers import moment
from pages.text.plain import counted, markdown_safe
from pages.text.wording import OUTCOME_WORDS


def attach(review: Review) -> None:
    st.subheader("Earlier reviews as history", anchor=False)
    for title, tests in past.attached(review).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.say(f"{title}: {counted(tests.total(), 'item')} paired.")
            st.button(
                "Detach",
                key=f"detach-{short_id(title)}",
                on_click=_detach,
                args=[set(tests)],
                type="tertiary",
            )
    if earlier := st.session_state.get(_key()):
        _confirm(review, earlier)
        return
    widgets.say(
        "Items that were reviewed before then show their earlier letters, decision and reason.", "aside"
    )
    others = {
        each.id: each.title + (f" ({moment(each.changed)})" if each.changed else "")
        for each in library.listings()
        if each.id != state.place().review and not (each.deleted or each.problem)
    }
    own, upload = st.columns(2, gap="large")
    with own:
        look: dict[str, Any] = {"options": widgets.short(others, 70), "index": None}
        widgets.bound(st.selectbox, "One of your reviews", None, partial(_from_library, review), **look)
    with upload:
        uploader("Or a review's file", partial(_from_file, review), type=SUFFIX)


def _key() -> str:
    return state.key("earlier review")


def _from_library(review: Review, review_id: str) -> None:
    _choose(review, ReviewFile(library.path_of(review_id)).load())


def _from_file(review: Review, file: Source) -> None:
    _choose(review, from_bytes(file.read()))


def _choose(review: Review, earlier: Review) -> None:
    if {test.id for test in review.tests} & {test.id for test in earlier.tests}:
        raise ReviewError("history_is_itself")
    st.session_state[_key()] = earlier


def _detach(tests: set[str]) -> None:
    state.change(lambda review: past.without_past(review, tests))


def _confirm(review: Review, earlier: Review) -> None:
    widgets.say(
        f"Tick the items that are the same as in {earlier.title}. Those with the same id, "
        "or the same name and text, are ticked already. A name alone says little."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("Which earlier test is which"):
            tests = _tests(review, earlier)
        every = st.toggle("Tick all", key=state.key("tick all", earlier.tests[0].id), persist_state="session")
    found = list(past.pairings(review, earlier, tests))
    ticked = _ticked(found, every, earlier.tests[0].id) if found else []
    if not found:
        widgets.say("No item has the same id, or the same name in a test that is paired.", "caution")

    def confirm() -> None:
        if state.change(lambda stored: past.with_past(stored, earlier, ticked)):
            del st.session_state[_key()]

    with st.container(horizontal=True):
        st.button(
            f"Pair {counted(len(ticked), 'item')}", type="primary", disabled=not ticked, on_click=confirm
        )
        st.button("Cancel", key="cancel pairing", on_click=st.session_state.pop, args=[_key()])


def _tests(review: Review, earlier: Review) -> dict[str, str]:
    names, likely = (
        {"": "None"} | {test.id: test.name for test in earlier.tests},
        past.likely_tests(review, earlier),
    )
    return {
        test.id: st.selectbox(
            markdown_safe(test.name),
            names,
            list(names).index(likely.get(test.id, "")),
            names.__getitem__,
            key=state.key("earlier test", test.id, *names),
        )
        for test in review.tests
    }


def _ticked(found: Sequence[Pairing], every: bool, earlier: str) -> list[Pairing]:
    """The ticks outlast a visit to another page. Decided items come first."""
    found = sorted(found, key=lambda each: not each.earlier.decision)
    names = [(each.test.id, each.item, *each.earlier.key) for each in found]
    ticks = st.session_state.setdefault(state.key("ticks", earlier, str(every)), {})
    rows = pd.DataFrame(
        {
            "Same": ticks.get(name, every or each.is_likely),
            "Item": f"{each.test.name}: {each.item}",
            "Earlier item": f"{each.earlier.test.name}: {each.earlier.item}",
            "Paired by": "id" if each.by_id else "name",
            "Decision then": OUTCOME_WORDS[decision.outcome] if (decision := each.earlier.decision) else "",
            **dict(zip(("Text now", "Text then"), each.texts, strict=True)),
        }
        for name, each in zip(names, found, strict=True)
    )
    key = state.key("pairs", earlier, str(every), repr(names))

    def keep() -> None:
        ticks.update({names[at]: own["Same"] for at, own in st.session_state[key]["edited_rows"].items()})

    shown = rows.loc[:, (rows != "").any()]
    st.data_editor(shown, hide_index=True, disabled=list(shown.columns[1:]), key=key, on_change=keep)
    return [each for each, same in zip(found, rows["Same"], strict=True) if same]
