"""The reviewers' rating files: loading them, and whose are in."""

from collections.abc import Sequence

import streamlit as st

from difcore.notes import Note
from difcore.reading.source import Source
from pages.components import state, widgets
from pages.components.place import short_id
from pages.components.uploads import uploader
from pages.review import ratings
from pages.review.decisions import Rating
from pages.review.errors import DASHBOARD
from pages.review.model import Review
from pages.review.rating_files import load_ratings
from pages.text.numbers import moment
from pages.text.plain import counted


def files(review: Review) -> None:
    uploader("The files that reviewers saved from their packets", _load, several=True)
    taken, refused = st.session_state.pop("rating notes", ((), ()))
    for note in refused:
        widgets.say(DASHBOARD.words(note), "caution")
    for note in taken:
        widgets.say(
            DASHBOARD.words(note), "caution" if note.facts["erased"] or note.facts["lost"] else "aside"
        )
    outdated = [
        each
        for entry in ratings.rated(review)
        for each in entry.ratings
        if entry.rated_on_earlier_results(each)
    ]
    for author, own in ratings.by_reviewer(review).items():
        _reviewer(author, own, sum(each.author == author for each in outdated))


def _load(*files: Source) -> None:
    notes: list[Sequence[Note]] = []

    def edit(review: Review) -> Review:
        loaded = load_ratings(review, files)
        notes[:] = loaded.taken, loaded.refused
        return loaded.review

    if state.change(edit):
        st.session_state["rating notes"] = notes


def _remove(author: str) -> None:
    state.change(lambda review: ratings.without_reviewer(review, author))


def _reviewer(author: str, own: Sequence[Rating], outdated: int) -> None:
    blind = sum(each.blind for each in own)
    facts = {
        f"{counted(len(own) - blind, 'item')} rated": len(own) - blind,
        f"{outdated} of them on earlier results": outdated,
        f"{counted(blind, 'item')} rated blind": blind,
        f"saved {moment(own[0].saved)}": True,
    }
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            widgets.say(own[0].reviewer)
            widgets.say(", ".join(fact for fact, applies in facts.items() if applies), "aside")
        with st.popover("Remove", type="tertiary", key=f"reviewer-{short_id(author)}"):
            widgets.say(f"Take all of {own[0].reviewer}'s ratings out of the review?")
            st.button(
                "Take them out",
                key=f"without-{short_id(author)}",
                type="primary",
                on_click=_remove,
                args=[author],
            )
