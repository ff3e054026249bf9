"""The controls that record one item's decision."""

from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.components import state, widgets
from pages.components.meeting import keys
from pages.components.place import short_id
from pages.review import meeting
from pages.review.content.model import ItemContent
from pages.review.content.names import version_name
from pages.review.decisions import OUTCOMES, Grounds, Outcome
from pages.review.meeting import Entry
from pages.review.model import Review
from pages.text.numbers import moment
from pages.text.plain import html_safe, markdown_safe
from pages.text.wording import OUTCOME_WORDS

SHORTCUTS = {"keep": "K", "revise": "V", "remove": "X", "defer": "D"}  # Streamlit keeps R for itself
FILLED = ":material/check:"


class DecisionForm:
    """One item's controls. What is typed is saved as a draft, and stays in its widget if saving fails."""

    def __init__(self, review: Review, entry: Entry, *, hidden: bool) -> None:
        self.review, self.entry, self.hidden = review, entry, hidden
        self.draft = entry.draft
        self.keys = {name: state.key(name, *entry.key) for name in _fields(self.draft)}

    def draw(self, standing: str) -> None:
        self._take_in_draft()
        tag, revision = (
            short_id(*self.entry.key),
            self.draft.version + self.draft.wording + self.draft.assignee,
        )
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            self._choice("cause", "Likely cause", self.review.causes, label_visibility="collapsed", width=260)
            st.text_input(
                "Reason",
                placeholder="Reason (just start typing)",
                label_visibility="collapsed",
                live="600ms",
                **self._widget("reason"),
            )
            with st.popover("Votes", key=f"votes-{tag}", icon=FILLED if self.draft.votes else None):
                for outcome in OUTCOMES:
                    st.number_input(f"For {outcome}", 0, 999, value=None, **self._widget(outcome))
            with st.popover("Revision", key=f"revision-{tag}", icon=FILLED if revision else None):
                self._choice("version", "Language version", self._versions())
                st.text_area("Proposed wording", width=460, **self._widget("wording"))
                st.text_input("Who will do it", **self._widget("assignee"))
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            decision = self.entry.decision
            for outcome in OUTCOMES:
                look = "primary" if decision and decision.outcome == outcome else "secondary"
                key, decide = f"decide-{outcome}-{tag}", partial(self._decide, outcome)
                keys.button(OUTCOME_WORDS[outcome], key, decide, shortcut=SHORTCUTS[outcome], type=look)
            st.html(f'<p class="saved">{html_safe(self._status(standing))}</p>')
            nothing = not (decision or self.entry.expectation)
            keys.button(
                "Undo", f"undo-{tag}", self._undo, disabled=nothing, type="tertiary", icon=":material/undo:"
            )
            with st.popover("History", disabled=not self.entry.history, type="tertiary"):
                widgets.table(self._history())

    def save_draft(self) -> None:
        if (typed := self._typed()) != self.draft:
            state.change(lambda review: meeting.save_draft(review, self.entry.key, typed))

    def leave(self) -> None:
        if (typed := self._typed()) != self.draft or self.entry.unrecorded:
            state.change(lambda review: meeting.complete(review, self.entry, typed))

    def _decide(self, outcome: Outcome) -> None:
        typed = self._typed()
        state.change(lambda review: meeting.decide(review, self.entry, outcome, typed, hidden=self.hidden))

    def _undo(self) -> None:
        state.change(lambda review: meeting.undo(review, self.entry.key))

    def _status(self, standing: str) -> str:
        if (decision := self.entry.decision) is None:
            return f"No decision yet. Recording as {state.recorder()}."
        if self.entry.unrecorded:
            return f"Saved: {standing}. Press {OUTCOME_WORDS[decision.outcome]} again to record your changes."
        return f"Saved: {standing}, by {decision.entered_by} at {decision.time:%H:%M}"

    def _versions(self) -> list[str]:
        """The names of the item's versions or, if it has none, of the groups."""
        test, about = self.entry.test, self.entry.test.content.get(self.entry.item, ItemContent())
        names = [version_name(test, key) for key in about.versions if key]
        return names or [name for case in self.entry.cases for name in case.names]

    def _history(self) -> pd.DataFrame:
        rows = [
            (
                moment(each.time),
                OUTCOME_WORDS[each.outcome],
                each.grounds.cause,
                each.grounds.reason,
                each.entered_by,
            )
            for each in self.entry.history
        ]
        return pd.DataFrame(rows, columns=["When", "Decision", "Cause", "Reason", "Entered by"])

    def _widget(self, name: str) -> dict[str, Any]:
        return {"key": self.keys[name], "on_change": self.save_draft, "persist_state": "session"}

    def _choice(self, name: str, label: str, options: Any, **more: Any) -> None:
        """A selectbox that still offers its value if that has left the list."""
        offered = [
            option for option in dict.fromkeys([*options, st.session_state[self.keys[name]]]) if option
        ]
        st.selectbox(label, offered, index=None, placeholder=label, **self._widget(name), **more)

    def _take_in_draft(self) -> None:
        """Shows the saved draft, but spares what is typed and unsaved unless another window came first."""
        last = st.session_state.setdefault("drafts last shown", {})
        for name, value in _fields(self.draft).items():
            key = self.keys[name]
            typed, shown = st.session_state.get(key, ...), last.get(key, value)
            if typed is ... or value not in (typed, shown):
                if typed not in (..., shown, "", None):
                    st.toast(
                        markdown_safe(f"Another window's entry stands. Yours was: {typed}"),
                        duration="infinite",
                    )
                st.session_state[key] = value
            last[key] = value

    def _typed(self) -> Grounds:
        saved = _fields(self.draft)
        typed = {name: st.session_state.get(key, saved[name]) for name, key in self.keys.items()}
        votes: dict[str, int] = {
            outcome: count for outcome in OUTCOMES if (count := typed.pop(outcome)) is not None
        }
        return Grounds(votes=votes, **{name: text or "" for name, text in typed.items()})


def _fields(grounds: Grounds) -> dict[str, Any]:
    """Each widget's value. An empty choice or count is None."""
    fields = asdict(grounds) | {"cause": grounds.cause or None, "version": grounds.version or None}
    del fields["votes"]
    return fields | {outcome: grounds.votes.get(outcome) for outcome in OUTCOMES}
