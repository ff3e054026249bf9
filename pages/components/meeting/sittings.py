"""Sittings: each panel's own agenda, from a filter."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.components import state, widgets
from pages.components.place import case_id, short_id
from pages.review.agenda import with_sitting
from pages.review.errors import ReviewError
from pages.review.model import Review, Sitting


def current(review: Review) -> Sitting | None:
    return next(
        (each for each in review.agenda.sittings if short_id(each.name) == state.place().sitting), None
    )


def switcher(review: Review) -> Sitting | None:
    """Stays out of the way until there is a sitting."""
    sitting = current(review)
    if review.agenda.sittings:
        names = {"": "The whole agenda"} | {short_id(each.name): each.name for each in review.agenda.sittings}
        shown = short_id(sitting.name) if sitting else ""
        widgets.bound(
            st.selectbox,
            "Sitting",
            shown,
            lambda chosen: state.move(sitting=chosen),
            options=widgets.short(names),
            width=340,
        )
    return sitting


def filters(review: Review, sitting: Sitting) -> None:
    cases = {case_id(case): case for case in state.cases()}
    areas = dict.fromkeys(
        about.area for test in review.tests for about in test.content.values() if about.area
    )

    def choose(label: str, field: str, options: Mapping[str, tuple[str, Any]]) -> None:
        """`options` are each a title and the value that is stored."""

        def apply(chosen: list[str]) -> None:
            values = tuple(options[name][1] for name in chosen)
            state.change(lambda stored: with_sitting(stored, sitting.name, **{field: values}))

        chosen = [name for name, (_, value) in options.items() if value in getattr(sitting, field)]
        titles = widgets.short({name: title for name, (title, _) in options.items()})
        if len(options) > 1 or getattr(sitting, field):
            widgets.bound(
                st.multiselect,
                label,
                chosen,
                apply,
                f"{field} {sitting.name}",
                options=titles,
                placeholder="All",
            )

    with st.container(horizontal=True):
        choose("Tests", "tests", {test.id: (test.name, test.id) for test in review.tests})
        choose("Comparisons", "comparisons", {name: (case.title, case.key) for name, case in cases.items()})
        choose("Content areas", "areas", {area: (area, area) for area in (*areas, *sitting.areas)})
        if sitting.classes or not review.blind:  # it would tell the size of each item's DIF
            choose("Classes", "classes", {"C": ("Large (C)", "C"), "B": ("Moderate (B)", "B")})


def editor(sitting: Sitting | None) -> None:
    widgets.say("A panel can have an agenda of its own, by test, comparison, content area or class.", "aside")
    key = state.key("new sitting")
    with st.form(state.key("sitting form"), border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        row.text_input("Name of the sitting", placeholder="Such as Language panel", max_chars=60, key=key)
        row.form_submit_button("Add the sitting", on_click=state.at_control(key, lambda: _add(key)))
    if sitting:
        st.button("Delete this sitting", on_click=state.at_control(key, lambda: _delete(sitting.name)))
    state.show_refusal(key)


def _add(key: str) -> None:
    name = " ".join(st.session_state[key].split())

    def edit(review: Review) -> Review:
        if name in ("", *(each.name for each in review.agenda.sittings)):
            raise ReviewError("sitting_unnamed")
        return replace(
            review, agenda=replace(review.agenda, sittings=(*review.agenda.sittings, Sitting(name)))
        )

    if state.change(edit):
        st.session_state[key] = ""
        state.move(sitting=short_id(name))


def _delete(name: str) -> None:
    def edit(review: Review) -> Review:
        if any(
            each.sitting == name for test in review.tests for own in test.decisions.values() for each in own
        ):
            raise ReviewError("sitting_has_decisions")
        others = tuple(each for each in review.agenda.sittings if each.name != name)
        return replace(review, agenda=replace(review.agenda, sittings=others))

    state.change(edit)
