"""The review's file: the list of recent reviews, and copying, opening and deleting one."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from difcore.review import library
from difcore.review.database import SUFFIX
from pages.components import state, widgets
from pages.style.numbers import moment
from pages.style.text import file_name, markdown_safe

if TYPE_CHECKING:
    from difcore.review.model import Review

MOST_LISTED = 6


def recent() -> None:
    """The saved reviews, and a way to open someone else's."""
    listings = [listing for listing in library.recent() if listing.id != state.place("review")]
    if listings:
        st.subheader("Recent reviews", anchor=False)
    if len(listings) > MOST_LISTED and not st.toggle(f"Show all {len(listings)}"):
        listings = listings[:MOST_LISTED]
    for listing in listings:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            with st.container(gap=None):
                st.button(
                    markdown_safe(listing.title),
                    key=f"open-{listing.id}",
                    on_click=state.open_review,
                    args=[listing.id],
                    type="tertiary",
                    icon=":material/folder_open:",
                )
                widgets.say(f"{listing.about} · {moment(listing.changed)}", "aside")
            _delete(listing)
    with st.expander("Open a review file"):
        key = state.key("review file")
        st.file_uploader(
            "A review or a reviewer's copy. Your changes go to a copy of your own.",
            type=SUFFIX,
            key=key,
            on_change=lambda: state.import_file(file.getvalue()) if (file := st.session_state[key]) else None,
        )


def controls(review: Review) -> None:
    """The open review's title, its copies, and closing it."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.bound(st.text_input, "Review", review.title, _rename, max_chars=120)
        with st.popover("Save a copy", icon=":material/download:"):
            st.caption(
                "Every change is saved on this computer as you make it. A copy is for filing or sharing."
            )
            if not review.is_copy:
                _copy_button("Whole review", review, rows=True)
                st.caption("With every examinee's responses and group, but no names or ids.")
            _copy_button("Reviewer's copy", review, rows=False)
            st.caption(
                "Results, item content and decisions, without examinees' rows. Its settings are fixed."
            )
        st.button("Close", on_click=state.close, help="Back to your reviews, or to start a new one")


def _rename(title: str) -> None:
    state.change(lambda review: replace(review, title=title.strip() or review.title))


def _copy_button(label: str, review: Review, *, rows: bool) -> None:
    name = file_name(review.title, "" if rows else "reviewer copy", suffix=SUFFIX)
    st.download_button(label, partial(_copy, review, rows), name, on_click="ignore", width="stretch")


def _copy(review: Review, rows: bool) -> bytes:
    from difcore.review.cases import reviewers_copy
    from difcore.review.file import to_bytes

    unsigned = replace(review, recorder="")  # whoever opens it decides in their own name
    return to_bytes(unsigned if rows else reviewers_copy(unsigned))


def _delete(listing: library.Listing) -> None:
    with st.popover("Remove" if listing.elsewhere else "Delete", type="tertiary", key=f"ask-{listing.id}"):
        if listing.elsewhere:
            st.write("Take this review off the list? Its file stays where it is.")
        else:
            widgets.say(f"Delete {listing.title} ({listing.about})? This can't be undone.")
        action = "Take it off" if listing.elsewhere else "Delete for good"
        st.button(
            action,
            key=f"delete-{listing.id}",
            on_click=state.delete_review,
            args=[listing.id],
            type="primary",
        )
