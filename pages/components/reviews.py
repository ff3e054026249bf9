"""The review's file: the list of recent reviews, and copying, opening and deleting one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from pages.components import state, widgets
from pages.components.uploads import uploader
from pages.review import library
from pages.review.database import SUFFIX
from pages.review.errors import DASHBOARD
from pages.review.library import Listing
from pages.text.numbers import moment
from pages.text.plain import file_name, listed, markdown_safe

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

    from pages.review.model import Review

MOST_LISTED = 6


def recent() -> None:
    """The saved reviews, and a way to open someone else's."""
    every = library.listings()
    listings = [listing for listing in every if not listing.deleted]
    st.subheader("Recent reviews" if listings else "Carry on with a review", anchor=False)
    if len(listings) > MOST_LISTED and not st.toggle(f"Show all {len(listings)}"):
        listings = listings[:MOST_LISTED]
    for listing in listings:
        with _row(listing):
            _delete(listing)
    if deleted := [listing for listing in every if listing.deleted]:
        with st.expander("Deleted reviews", key="deleted reviews"):
            for listing in deleted:
                with _row(listing):
                    _restore_or_erase(listing)
    with st.expander("Open a review file"):
        label = "A review or a reviewer's copy. Your changes go to a copy of your own."
        uploader(label, lambda file: state.import_file(file.name, file.read()), type=SUFFIX)


def controls(review: Review) -> None:
    """The open review's title, its copies, and closing it."""
    from pages.review.copies import why_no_copy
    from pages.review.plans import plan_text

    # Resolved, since the Microsoft Store's Python redirects the folder.
    path = library.path_of(state.place().review).resolve()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.bound(st.text_input, "Review", review.title, _rename, max_chars=120)
        with st.popover("Save a copy", icon=":material/download:"):
            widgets.say(
                f"Every change is saved to {path} as you make it. A copy is for filing or sharing.", "aside"
            )
            if not review.is_copy:
                _copy_button("Whole review", review, rows=True)
                st.caption("With every examinee's responses and group, but no names or ids.")
            if why := why_no_copy(review):
                widgets.say(DASHBOARD.words(why), "caution")
            else:
                _copy_button("Reviewer's copy", review, rows=False)
            st.caption(
                "Results, curves in wide bands, item content and decisions, but no one's answers. "
                "Its settings are fixed."
            )
            plan = state.at_click(plan_text)
            widgets.download(
                "Its set-up, as a plan", plan, file_name(review.title, suffix=".toml"), width="stretch"
            )
            st.caption("To upload with the files, or for `dif-review build`. It holds any answer keys.")
        st.button("Close", on_click=state.close, help="Back to your reviews, or to start a new one")
    if path.parent != library.folder().resolve():
        widgets.say(f"Every change is saved to {path}.", "aside")


def _rename(title: str) -> None:
    state.change(lambda review: replace(review, title=title.strip() or review.title))


def _copy_button(label: str, review: Review, *, rows: bool) -> None:
    review_id = state.place().review

    def copy(latest: Review) -> bytes:
        from pages.review.copies import reviewers_copy
        from pages.review.file import to_bytes

        unsigned = replace(latest, recorder="")  # whoever opens it decides in their own name
        return to_bytes(unsigned if rows else reviewers_copy(unsigned), library.listing(review_id).changed)

    name = file_name(review.title, "" if rows else "reviewer copy", suffix=SUFFIX)
    widgets.download(label, state.at_click(copy), name, width="stretch")


def _row(listing: Listing) -> DeltaGenerator:
    """Shows a review's title and what tells it from others, and returns the place for its buttons."""
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"review-{listing.id}")
    with row.container(gap=None):
        title, shut = markdown_safe(listing.title), bool(listing.problem or listing.deleted)
        look: dict[str, Any] = {"type": "tertiary", "icon": ":material/folder_open:", "disabled": shut}
        st.button(title, key=f"open-{listing.id}", on_click=state.open_review, args=[listing.id], **look)
        if listing.problem:
            widgets.say(DASHBOARD.words(listing.problem), "caution")
        else:
            changed = moment(listing.changed) if listing.changed else "at an unknown time"
            widgets.say(f"{_decided(listing)} · last changed {changed}", "aside")
        widgets.say(_origin(listing), "aside")
    return row


def _decided(listing: Listing) -> str:
    return ("reviewer's copy, " if listing.is_copy else "") + f"{listing.decided or 'none'} decided"


def _origin(listing: Listing) -> str:
    if listing.elsewhere:
        return f"Kept at {listing.elsewhere}"
    if listing.upload:
        return f"A copy of {listing.upload[0]}, opened {moment(listing.upload[1])}"
    return f"Data: {listed(list(listing.data.values()), 2)}" if listing.data else ""


def _delete(listing: Listing) -> None:
    """Opening the question reruns the page, so that it counts what other windows have decided."""
    label, action = ("Remove", "Take it off") if listing.elsewhere else ("Delete", "Delete it")
    question = st.popover(label, type="tertiary", key=f"ask-{listing.id}", on_change="rerun")
    with question:
        if not question.open:
            return
        if listing.elsewhere:
            widgets.say("Take this review off the list? Its file stays where it is.")
        else:
            about = listing.title if listing.problem else f"{listing.title} ({_decided(listing)})"
            widgets.say(f"Delete {about}? You can restore it for {library.KEPT.days} days.")
        _button(action, library.delete, listing, type="primary")


def _restore_or_erase(listing: Listing) -> None:
    assert listing.deleted
    _button("Restore", library.restore, listing)
    with st.popover("Erase now", type="tertiary", key=f"ask-erase-{listing.id}"):
        until = moment(listing.deleted + library.KEPT)
        widgets.say(f"It is kept until {until}. Erase it now? This can't be undone.")
        _button("Erase for good", library.erase, listing, type="primary")


def _button(label: str, act: Callable[[str], None], listing: Listing, **look: Any) -> None:
    st.button(label, key=f"{act.__name__}-{listing.id}", on_click=act, args=[listing.id], **look)
