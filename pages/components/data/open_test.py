"""The test that is loaded: what was read, and the ways to change it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.components import content_loader, past, reviews, state, widgets
from pages.components.data import group_choices, programme, summary
from pages.components.data import job as jobs
from pages.components.place import case_id
from pages.review.errors import ReviewError
from pages.review.model import Review, Test

TO_THE_TOP = "<script>document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>"


def show(review: Review) -> None:
    reviews.controls(review)
    widgets.verdict_changes()
    _loading_notes()
    test = state.case().test
    jobs.kept_files(test)
    if len(review.tests) > 1:
        names = {other.id: other.name for other in review.tests}
        widgets.bound(st.selectbox, "Test", test.id, _switch, options=widgets.short(names, 44), width=380)
    summary.what_was_read(test)
    with st.container(horizontal=True):
        if st.button("See the flagged items", type="primary"):
            state.go("flagged")
        if not review.is_copy:
            _actions(review, test)
    with (
        st.expander("Names, comparisons and field-test items", key=state.key("comparisons")),
        state.problems_shown(),
    ):
        _comparisons(test)
    content_loader.item_content(test)
    other_years = st.expander("Other years", key=state.key("other years"), on_change="rerun")
    with other_years:
        if other_years.open:
            st.button("Start a new review with this set-up", on_click=programme.begin_like, args=[review])
            past.attach(review)


def _loading_notes() -> None:
    """What was said of the files that were just loaded. It may show ids, and so is not saved."""
    if notes := st.session_state.get(key := state.key("loading notes")):
        with st.container(height=260 if len(notes) > 4 else "content", border=False, gap="xsmall"):
            for note in notes:
                widgets.say(note, "caution")
        st.button("Dismiss", key="dismiss notes", on_click=st.session_state.pop, args=[key])
        st.html(TO_THE_TOP, unsafe_allow_javascript=True)  # the form was left at its foot


def _switch(test_id: str) -> None:
    state.move(comparison=next(case_id(case) for case in state.cases() if case.test.id == test_id))


def _actions(review: Review, test: Test) -> None:
    if test.source.recipe:
        st.button("Change how it is read", on_click=jobs.read_again, args=(test,))
    st.button("Replace data", on_click=jobs.begin, args=("replace", test))
    st.button("Add another test", on_click=jobs.begin, args=("add",))
    if len(review.tests) > 1:
        with st.popover("Remove this test", key=state.key("remove", test.id)):
            widgets.say(f"Remove {test.name}, with its item content? This can't be undone.")
            st.button("Remove it", type="primary", on_click=_remove, args=[test.id])


def _remove(test_id: str) -> None:
    state.change(lambda review: review.remove_test(test_id))
    state.take_verdict_changes()


def _comparisons(test: Test) -> None:
    def keys(*names: object) -> dict[str, Any]:
        shown = test.id, test.name, test.plan, test.group_names
        return {"key": state.key(*map(str, names), repr(shown))}

    name = (
        st.text_input("Name of the test", test.name, max_chars=80, **keys("test name")).strip() or test.name
    )
    columns = dict.fromkeys(pair.group for pair in test.plan.pairs)
    group_names: dict[str, Mapping[str, str]] = {}
    sides, plan = [], test.plan
    for column in columns:
        if test.responses is None:
            labels = [g for pair in plan.pairs if pair.group == column for g in (pair.reference, pair.focal)]
            group_names[column] = group_choices.names(keys, column, list(dict.fromkeys(labels)), test)
            continue
        grouping = test.responses.groupings[column]
        left, right = st.columns([1, 2])
        with left:
            reference = group_choices.reference(
                keys, column, grouping.sizes, test, f"Reference group in {column}"
            )
        with right:
            focal = group_choices.focal(keys, column, grouping.sizes, reference, test)
            group_names[column] = group_choices.names(keys, column, grouping.labels, test)
        sides.append(group_choices.Sides(column, reference, focal, group_names[column]))
    if test.responses is not None:
        anchor = group_choices.not_in_anchor(keys, test.source.items, test)
        marked = st.multiselect(
            "Field-test items",
            default=plan.field_test,
            placeholder="None. They are analyzed and counted apart, and never in the matching score",
            **widgets.among(test.source.items, 18),
            **keys("field test"),
        )
        plan = replace(
            plan,
            pairs=group_choices.pairs(test.responses, sides),
            not_in_anchor=anchor,
            field_test=tuple(filter(marked.__contains__, test.source.items)),
        )

    def edit(review: Review) -> Review:
        if any(other.name == name and other.id != test.id for other in review.tests):
            raise ReviewError("test_name_taken", name=name)
        renamed = review.with_test(test.id, name=name, group_names=group_names)
        return renamed if plan == test.plan else renamed.with_plan(test.id, plan)

    if st.button("Apply") and state.change(edit):
        _switch(test.id)
        st.rerun()
