"""Before the meeting: the agenda, and the chair's changes to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.components import state, widgets
from pages.components.meeting import committee, sittings
from pages.components.meeting.present import entry_id, hidden, short_names, standing_words
from pages.components.place import case_id
from pages.language import _, speaking
from pages.reports import html as pieces
from pages.review import ratings
from pages.review.agenda import Entry, addable, name_of, progress, unconfirmed, with_sitting
from pages.review.decisions import Grounds
from pages.review.errors import ReviewError
from pages.review.meeting import expectations_met, keep_all
from pages.review.model import Agenda, ItemKey, Review, Sitting
from pages.text import past
from pages.text import ratings as rating_words
from pages.text.plain import clauses, counted, html_safe, listed
from pages.text.wording import UNCONFIRMED_EXPLAINED, comparisons, why_unflagged

ROWS = 12


def meeting(review: Review, entries: Sequence[Entry]) -> None:
    agenda, people = st.columns([5, 2], gap="large")
    with people:
        committee.side_panel(review, sittings.current(review))
    with agenda:
        if sitting := sittings.switcher(review):
            sittings.filters(review, sitting)
        _start(review, entries)
        _by_ratings(review, entries)
        _by_past(review, entries)
        rows, names = st.container(gap="xsmall"), short_names(review, entries)
        for position in widgets.page_of(len(entries), ROWS, "agenda page"):
            with rows:
                _row(review, entries, position, names[entries[position].key])
        if not sitting and (
            off := [case.title for case in state.cases() if case.key in review.agenda.ignored]
        ):
            widgets.say(f"Left off the agenda: {listed(off, 3)}.", "aside")
        _sources(review, entries, sitting)
        with st.expander("Shorten or split the agenda", key=state.key("long")):
            _keep(review, [entry for entry in entries if not entry.decision and not entry.skipped], "several")
            st.divider()
            sittings.editor(sitting)
            _left_off(review, sitting)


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
        st.button(
            label,
            key="present",
            type="primary",
            on_click=_present,
            args=[first],
            icon=":material/play_arrow:",
        )
        widgets.say(f"{done.count} of {done.total} decided")
    if st.session_state.pop("nameless", False):
        st.container(key="refusal").error(
            "Each decision records who entered it. Type your name under “Recorded by” first."
        )
    st.caption("The arrow keys or a clicker move through the agenda. A letter chooses, and Enter records.")
    if (met := expectations_met(review)).total:
        widgets.say(
            f"The committee's expectation agreed with the statistics on {met.count} of {met.total}.", "aside"
        )


def _by_ratings(review: Review, entries: Sequence[Entry]) -> None:
    """What the reviewers' ratings offer. They come from the statistics, and are hidden with them."""
    in_view = [entry for entry in entries if not hidden(review, entry) and not entry.skipped]
    keeps = [entry for entry in in_view if ratings.all_would_keep(entry) and not entry.decision]
    with st.container(horizontal=True):
        if not review.blind and any(map(ratings.dissent, in_view)):
            order = [entry.key for entry in sorted(entries, key=ratings.dissent, reverse=True)]
            st.button("Put disputed items first", on_click=_put_first, args=[order])
        if keeps:
            with st.popover(f"Decide on {counted(len(keeps), 'unanimous keep')}"):
                with speaking(state.place().language):
                    reason = _("Every reviewer would keep it.")
                _keep(review, keeps, "unanimous", reason)


def _by_past(review: Review, entries: Sequence[Entry]) -> None:
    if review.agenda.set_aside or any(entry.kept_and_no_worse and not entry.decision for entry in entries):
        widgets.bound(
            st.toggle,
            "Set aside the items that were kept before and are no worse now",
            review.agenda.set_aside,
            lambda on: _edit(lambda agenda: replace(agenda, set_aside=on)),
        )


def _present(entry: Entry) -> None:
    if state.recorder():
        state.move(meeting=entry_id(entry))
    else:
        st.session_state.nameless = True


def _about(entry: Entry) -> str:
    """Where it is flagged, if there is a choice, or else why it is here; and its status."""
    status = past.status(entry.test, entry.item)
    if not entry.flagged_in:
        return clauses([why_unflagged(entry), status])
    return clauses([comparisons(entry.flagged_in, 1, 24), status]) if len(state.cases()) > 1 else status


def _row(review: Review, entries: Sequence[Entry], position: int, name: str) -> None:
    entry = entries[position]
    about, letters, tally = _about(entry), "", ""
    if hidden(review, entry):
        about = ""
    elif entry.cases and not entry.is_bundle:
        letters, tally = pieces.letters(entry.cases[0], entry.item), rating_words.tally(entry)
    status, look = (
        ("Set aside" if entry.set_aside else "Skipped", "agenda-row skipped")
        if entry.skipped
        else (standing_words(entry), "agenda-row")
    )
    name = f"{position + 1}. {name}"
    name, about, tally, status = map(html_safe, (name, about, tally and f"Reviewers: {tally}", status))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.html(
            f'<div class="{look}"><div><b>{name}</b> '
            f'<span class="aside">{about}</span><div class="aside">{tally}</div></div>'
            f"{letters}<div>{status}</div></div>"
        )
        tag = entry_id(entry)
        for label, step in (("↑", -1), ("↓", 1)):
            last = not 0 <= position + step < len(entries)
            move = partial(_swap, [each.key for each in entries], position, position + step)
            st.button(label, key=f"{step}-{tag}", on_click=move, disabled=last, type="tertiary", width=26)
        skip = partial(_edit, lambda agenda: _toggled(agenda, entry))
        st.button(
            "Include" if entry.skipped else "Skip",
            key=f"skip-{tag}",
            on_click=skip,
            type="tertiary",
            width=54,
        )
        st.button("Show", key=f"present-{tag}", on_click=_present, args=[entry], type="tertiary")


def _sources(review: Review, entries: Sequence[Entry], sitting: Sitting | None) -> None:
    listed_already = {entry.key for entry in entries}
    others = {
        key: review.qualified(review.test(key[0]), name_of(key[1]))
        for key in addable(review)
        if key not in listed_already
    }

    def add(*keys: ItemKey) -> None:
        if sitting:
            state.change(lambda stored: with_sitting(stored, sitting.name, added=(*sitting.added, *keys)))
        else:
            _edit(lambda agenda: replace(agenda, added=(*agenda.added, *keys)))

    others = widgets.short(others, 60)
    if waiting := unconfirmed(review, sitting):
        widgets.say(
            f"{counted(len(waiting), 'unconfirmed item')} not on the agenda. {UNCONFIRMED_EXPLAINED}", "aside"
        )
        st.button("Add all unconfirmed items", on_click=add, args=waiting)
        if not review.blind:
            others = {key: f"{others[key]} · Unconfirmed" for key in waiting} | {
                key: name for key, name in others.items() if key not in waiting
            }

    widgets.bound(st.selectbox, "Add an item or a bundle", None, add, options=others, index=None)


def _left_off(review: Review, sitting: Sitting | None) -> None:
    if len(cases := {case_id(case): case for case in state.cases()}) > 1 and not sitting:

        def choose(chosen: list[str]) -> None:
            ignored = tuple(case.key for name, case in cases.items() if name in chosen)
            _edit(lambda agenda: replace(agenda, ignored=ignored))

        chosen = [name for name, case in cases.items() if case.key in review.agenda.ignored]
        titles = {name: case.title for name, case in cases.items()}
        widgets.bound(
            st.multiselect,
            "Leave these comparisons off the agenda",
            chosen,
            choose,
            options=widgets.short(titles, 80),
            placeholder="None",
        )


def _keep(review: Review, entries: Sequence[Entry], form: str, offered_reason: str = "") -> None:
    """One decision for several items. With a reason on offer, all are chosen at first."""
    waiting, names = {entry_id(entry): entry for entry in entries}, short_names(review, entries)
    items, reason = state.key("to keep", form, *waiting), state.key("why keep", form, offered_reason)

    titles = {
        name: names[entry.key] + (" (replaces what was typed for it)" if entry.draft != Grounds() else "")
        for name, entry in waiting.items()
    }

    def keep() -> None:
        chosen, why = [waiting[name] for name in st.session_state[items]], st.session_state[reason].strip()
        if not chosen or not why:
            raise ReviewError("nothing_to_keep")
        if state.change(lambda stored: keep_all(stored, chosen, why)):
            st.session_state[reason] = offered_reason

    with st.form(state.key("keep form", form), border=False, enter_to_submit=False):
        st.session_state.setdefault(reason, offered_reason)
        st.multiselect(
            "Items to keep",
            waiting,
            list(waiting) if offered_reason else [],
            format_func=titles.__getitem__,
            key=items,
        )
        st.text_input("The reason for all of them", key=reason)
        st.form_submit_button("Keep these items", on_click=state.at_control(reason, keep))
    state.show_refusal(reason)


def _swap(order: list[ItemKey], first: int, second: int) -> None:
    order[first], order[second] = order[second], order[first]
    _put_first(order)


def _put_first(order: Sequence[ItemKey]) -> None:
    _edit(lambda agenda: replace(agenda, order=tuple(dict.fromkeys([*order, *agenda.order]))))


def _toggled(agenda: Agenda, entry: Entry) -> Agenda:
    if entry.set_aside:
        return replace(agenda, added=(*agenda.added, entry.key))
    return replace(agenda, skipped=tuple(sorted({*agenda.skipped} ^ {entry.key})))


def _edit(edit: Callable[[Agenda], Agenda]) -> None:
    state.change(lambda review: replace(review, agenda=edit(review.agenda)))
