"""Who is at the meeting, and how it is run."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.components import state, widgets
from pages.components.meeting import reviewers
from pages.review.agenda import with_sitting
from pages.review.model import Review, Sitting


def side_panel(review: Review, sitting: Sitting | None) -> None:
    def setter(name: str, read: Callable[[Any], Any]) -> Callable[[Any], object]:
        return lambda entered: state.change(lambda stored: replace(stored, **{name: read(entered)}))

    def attend(text: str) -> None:
        names = _lines(text)
        state.change(
            lambda stored: (
                with_sitting(stored, sitting.name, attendees=names)
                if sitting
                else replace(stored, attendees=names)
            )
        )

    def hide(blind: bool) -> None:
        """The chair's order began as worst first, so it would tell."""
        state.change(
            lambda stored: replace(
                stored, blind=blind, agenda=replace(stored.agenda, order=() if blind else stored.agenda.order)
            )
        )

    widgets.bound(
        st.text_input, "Recorded by", state.recorder(), setter("recorder", str.strip), placeholder="Your name"
    )
    widgets.bound(
        st.text_area,
        "Attendees, one a line",
        "\n".join((sitting or review).attendees),
        attend,
        f"attendees {sitting.name if sitting else ''}",
        disabled=bool(review.finalized),
        height=150,
    )
    widgets.bound(
        st.toggle,
        "Expectations first",
        review.blind,
        hide,
        help="Hides an item's statistics until the committee has said which group, if any, "
        "it expects the item to favour. Switching it on puts the agenda back in test order.",
    )
    with st.expander("Reviewers' ratings", key=state.key("ratings")):
        reviewers.files(review)
    with st.expander("Language and causes", key=state.key("slides")):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.say("Slides in")
            widgets.language_switcher()
        causes = "\n".join(review.causes)
        widgets.bound(st.text_area, "Likely causes, one a line", causes, setter("causes", _lines), height=190)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))
