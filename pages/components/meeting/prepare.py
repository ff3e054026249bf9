"""Before the meeting: who is there, and what is on the agenda."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.components import state, widgets
from pages.components.meeting.present import entry_id, hidden, short_names, standing_words
from pages.components.place import case_id
from pages.reports import html as pieces
from pages.review.meeting import Entry, expectations_met, progress, unconfirmed
from pages.review.model import Agenda, ItemKey, Review
from pages.text.plain import counted, html_safe
from pages.text.wording import UNCONFIRMED_EXPLAINED, comparisons, why_unflagged

ROWS = 12


def meeting(review: Review, entries: Sequence[Entry]) -> None:
    agenda, people = st.columns([5, 2], gap="large")
    with people:
        _people(review)
    with agenda:
        _start(review, entries)
        rows = st.container(gap="xsmall")
        for position in widgets.page_of(len(entries), ROWS, "agenda page"):
            with rows:
                _row(review, entries, position)
        _sources(review, entries)


def _start(review: Review, entries: Sequence[Entry]) -> None:
    done, live = progress(entries), [entry for entry in entries if not entry.skipped]
    if not live:
        st.info(
            "Nothing is on the agenda. Flagged items appear here by themselves, and you can add others below."
        )
        return
    first = next((entry for entry in live if entry.decision is None), live[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Continue the meeting" if done.count else "Start the meeting"
        st.button(label, type="primary", on_click=_present, args=[first], icon=":material/play_arrow:")
        widgets.say(f"{done.count} of {done.total} decided")
    st.caption(
        "The arrow keys or a clicker move through the agenda. "
        "K keeps an item, V revises, X removes, D defers."
    )
    if (met := expectations_met(review)).total:
        widgets.say(
            f"The committee's expectation agreed with the statistics on {met.count} of {met.total}.", "aside"
        )


def _present(entry: Entry) -> None:
    if state.recorder():
        state.move(meeting=entry_id(entry))
    else:
        st.error("Each decision records who entered it. Type your name under “Recorded by” first.")


def _row(review: Review, entries: Sequence[Entry], position: int) -> None:
    entry = entries[position]
    about = comparisons(entry.flagged_in, 1, 24) or why_unflagged(entry)
    letters = ""
    if hidden(review, entry):
        about = ""
    elif entry.cases:
        letters = pieces.letters(entry.cases[0], entry.item)
    status = standing_words(entry) + (", with changes not recorded" if entry.unrecorded else "")
    status, look = ("Skipped", "agenda-row skipped") if entry.skipped else (status, "agenda-row")
    name, about, status = map(
        html_safe, (f"{position + 1}. {short_names(review, entries)[entry.key]}", about, status)
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.html(
            f'<div class="{look}"><div><b>{name}</b> '
            f'<span class="aside">{about}</span></div>{letters}<div>{status}</div></div>'
        )
        tag = entry_id(entry)
        for label, step in (("↑", -1), ("↓", 1)):
            last = not 0 <= position + step < len(entries)
            move = partial(_swap, [each.key for each in entries], position, position + step)
            st.button(label, key=f"{step}-{tag}", on_click=move, disabled=last, type="tertiary", width=26)
        skip = partial(_edit, lambda agenda: _toggled(agenda, entry.key))
        st.button(
            "Include" if entry.skipped else "Skip",
            key=f"skip-{tag}",
            on_click=skip,
            type="tertiary",
            width=54,
        )
        st.button("Show", key=f"show-{tag}", on_click=_present, args=[entry], type="tertiary")


def _sources(review: Review, entries: Sequence[Entry]) -> None:
    listed_already = {entry.key for entry in entries}
    others = {
        (test.id, item): review.qualified(test, item)
        for test in review.tests
        for item in test.source.items
        if (test.id, item) not in listed_already
    }

    def add(*keys: ItemKey) -> None:
        _edit(lambda agenda: replace(agenda, added=(*agenda.added, *keys)))

    others = widgets.short(others, 60)
    if waiting := unconfirmed(review):
        widgets.say(
            f"{counted(len(waiting), 'unconfirmed item')} not on the agenda. {UNCONFIRMED_EXPLAINED}", "aside"
        )
        st.button("Add all unconfirmed items", on_click=add, args=waiting)
        if not review.blind:
            others = {key: f"{others[key]} · Unconfirmed" for key in waiting} | {
                key: name for key, name in others.items() if key not in waiting
            }

    widgets.bound(st.selectbox, "Add an item", None, add, options=others, index=None)
    if len(cases := {case_id(case): case for case in state.cases()}) > 1:

        def choose(chosen: list[str]) -> None:
            ignored = tuple(case.key for name, case in cases.items() if name not in chosen)
            _edit(lambda agenda: replace(agenda, ignored=ignored))

        chosen = [name for name, case in cases.items() if case.key not in review.agenda.ignored]
        titles = {name: case.title for name, case in cases.items()}
        widgets.bound(
            st.multiselect, "Take flagged items from", chosen, choose, options=widgets.short(titles)
        )


def _people(review: Review) -> None:
    def setter(name: str, read: Callable[[Any], Any]) -> Callable[[Any], object]:
        return lambda entered: state.change(lambda stored: replace(stored, **{name: read(entered)}))

    widgets.bound(
        st.text_input, "Recorded by", state.recorder(), setter("recorder", str.strip), placeholder="Your name"
    )
    widgets.bound(
        st.text_area,
        "Attendees, one a line",
        "\n".join(review.attendees),
        setter("attendees", _lines),
        disabled=bool(review.finalized),
        height=150,
    )
    widgets.bound(st.toggle, "Expectations first", review.blind, setter("blind", bool))
    st.caption(
        "Hides an item's statistics until the committee has said which group, if any, "
        "it expects the item to favour."
    )
    with st.expander("Likely causes"):
        widgets.bound(
            st.text_area, "One a line", "\n".join(review.causes), setter("causes", _lines), height=190
        )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _swap(order: list[ItemKey], first: int, second: int) -> None:
    order[first], order[second] = order[second], order[first]
    _edit(lambda agenda: replace(agenda, order=tuple(order)))


def _toggled(agenda: Agenda, key: ItemKey) -> Agenda:
    return replace(agenda, skipped=tuple(sorted({*agenda.skipped} ^ {key})))


def _edit(edit: Callable[[Agenda], Agenda]) -> None:
    state.change(lambda review: replace(review, agenda=edit(review.agenda)))
