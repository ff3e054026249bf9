"""The controls that record one item's decision."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.components import state, widgets
from pages.components.meeting import keys
from pages.components.meeting.fields import Fields
from pages.components.place import short_id
from pages.reports import history
from pages.review import meeting
from pages.review.agenda import Entry, name_of
from pages.review.content.model import ItemContent
from pages.review.content.names import version_name
from pages.review.decisions import OUTCOMES, Decision, Grounds, Outcome, in_force
from pages.review.model import Review
from pages.text.numbers import moment
from pages.text.plain import html_safe, shortened
from pages.text.wording import OUTCOME_WORDS

LETTERS = dict(zip("kvxd", OUTCOMES, strict=True))
FILLED = ":material/check:"


class DecisionForm:
    """One item's controls. What is typed is saved, and stays in its widget if saving fails.

    A decision that needs a reason, or would inherit another's, is `asking` for it until it is pressed again.
    """

    def __init__(self, review: Review, entry: Entry) -> None:
        self.review, self.entry, self.grounds = review, entry, entry.draft
        self.fields = Fields(entry.key, entry.draft, self.save)
        self.asked_key, self.typing_key = (state.key(name, *entry.key) for name in ("asking", "typing"))

    @property
    def asking(self) -> Outcome | None:
        asked: Outcome | None = st.session_state.get(self.asked_key)
        return asked

    def draw(self, standing: str) -> None:
        self.fields.take_in(self.grounds)
        tag, grounds, decision = short_id(*self.entry.key), self.grounds, self.entry.decision
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            self.fields.choice(
                "cause", "Likely cause", self.review.causes, label_visibility="collapsed", width=220
            )
            look: dict[str, Any] = {
                "placeholder": "Reason (just start typing)",
                "label_visibility": "collapsed",
            }
            st.text_input("Reason", live="600ms", **look, **self.fields.widget("reason"))
            with st.popover("Votes", key=f"votes-{tag}", icon=FILLED if grounds.votes else None):
                for outcome in OUTCOMES:
                    st.number_input(f"For {outcome}", 0, step=1, **self.fields.widget(outcome))
            with st.popover(
                "Revision", key=f"revision-{tag}", icon=FILLED if grounds != grounds.of("") else None
            ):
                st.text_area("Proposed wording", width=460, **self.fields.widget("wording"))
                st.text_input("Who will do it", live="600ms", **self.fields.widget("assignee"))
                self.fields.choice("version", "Language version", self._versions())
                if decision and decision.outcome != "revise":
                    widgets.say("These are recorded only with a decision to revise.", "aside")
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            for outcome in OUTCOMES:
                kind = "primary" if decision and decision.outcome == outcome else "secondary"
                keys.button(
                    OUTCOME_WORDS[outcome],
                    f"decide-{outcome}-{tag}",
                    partial(self._decide, outcome),
                    type=kind,
                )
            status, urgent = self._status(standing)
            st.html(f'<p class="{"saved urgent" if urgent else "saved"}">{html_safe(status)}</p>')
            keys.button(
                "Cancel", f"never-mind-{tag}", self._restore, type="tertiary", disabled=not self.asking
            )
            undone = self._undone()
            keys.button(
                f"Undo {undone}".strip(), f"undo-{tag}", self._undo, disabled=not undone, type="tertiary"
            )
            steps = [(moment(each.time), each.what, each.entered_by) for each in history.steps(self.entry)]
            with st.popover("History", key=f"history-{tag}", disabled=not steps, type="tertiary"):
                if steps:
                    widgets.table(pd.DataFrame(steps, columns=["When", "What", "Entered by"]))

    def commands(self) -> dict[str, tuple[str, str]]:
        """Each key's word, and what it will do."""
        earlier = self._earlier()
        back = f", back to {OUTCOME_WORDS[earlier.outcome]}" if earlier else ""
        return {
            **{key: (outcome, f"record {OUTCOME_WORDS[outcome]}") for key, outcome in LETTERS.items()},
            "c": ("cause", "choose the likely cause"),
            "t": ("votes", "enter the votes"),
            "w": ("revision", "word the revision"),
            "u": ("undo", f"take back {self._undone()}{back}" if self._undone() else "nothing to undo"),
            "h": ("history", "show the history"),
        }

    def save(self) -> None:
        decision, typed = self.entry.decision, self.fields.typed
        if typed == self.grounds or (decision and (self.asking or self._reason_erased(typed))):
            return
        only_reason = replace(typed, reason=self.grounds.reason) == self.grounds
        typing = only_reason and st.session_state.get(self.typing_key) == self._mark()
        before = self.entry.history
        if state.change(lambda review: meeting.save(review, self.entry, typed, still_typing=typing)):
            self._follow()
            amended = only_reason and len(self.entry.history) == len(before) + (not typing)
            st.session_state[self.typing_key] = self._mark() if amended else None

    def _mark(self) -> object:
        """Stays the same until the history changes or the user leaves the page."""
        return self.entry.history[-1:], st.session_state.visits

    def leave(self) -> None:
        self.save()
        if self.asking:
            reason = f" (“{self.fields.typed.reason}”)" if self.fields.typed.reason else ""
            st.session_state.passed_over = (
                f"{OUTCOME_WORDS[self.asking]} for {self.entry.name}{reason} was not recorded."
            )
        if self.asking or self._reason_erased(self.fields.typed):
            self._restore()
        st.session_state[self.typing_key] = None

    def _follow(self) -> None:
        """Takes in the form's own change, since one click can run several of its callbacks."""
        self.entry = replace(self.entry, test=state.require_review().test(self.entry.test.id))
        self.grounds = self.entry.draft

    def _reason_erased(self, typed: Grounds) -> bool:
        decision = self.entry.decision
        return bool(decision and decision.grounds.reason and meeting.lacks_reason(decision.outcome, typed))

    def _decide(self, outcome: Outcome) -> None:
        typed, before = self.fields.typed, self.entry.decision
        same = before and (before.outcome, before.sitting) == (outcome, self.entry.sitting)
        if same and self.asking not in (None, outcome):  # back to what stood
            return self._restore()
        changing = before and not same and self.asking != outcome
        if changing:  # the votes were for the other decision
            typed = replace(typed, votes={})
            self.fields.show(typed)
        if meeting.lacks_reason(outcome, typed) or (changing and typed.reason):
            st.session_state[self.asked_key] = outcome
        elif state.change(lambda review: meeting.decide(review, self.entry, outcome, typed)):
            st.session_state.update({self.asked_key: None, self.typing_key: None})
        return None

    def _restore(self) -> None:
        st.session_state[self.asked_key] = None
        if self.entry.decision:
            self.fields.show(self.grounds)

    def _undo(self) -> None:
        if state.change(lambda review: meeting.undo(review, self.entry)):
            self._follow()
            self._restore()

    def _earlier(self) -> Decision | None:
        """The decision that Undo would bring back."""
        return next(reversed(in_force(self.entry.history)[:-1]), None)

    def _undone(self) -> str:
        """What Undo would take back."""
        if decision := self.entry.decision:
            return OUTCOME_WORDS[decision.outcome]
        return "the expectation" if self.entry.expectation else ""

    def _status(self, standing: str) -> tuple[str, bool]:
        """A sentence, and whether it asks for something."""
        earlier, decision = self._earlier(), self.entry.decision
        if passed_over := st.session_state.pop("passed_over", ""):
            return passed_over, True
        if self.asking:
            return f"Give the reason for {OUTCOME_WORDS[self.asking]}: Enter records it, Esc cancels.", True
        if (by := self.entry.test.removed.get(self.entry.item, self.entry.item)) != self.entry.item:
            return f"Removed with {name_of(by)}. A decision here would override that.", False
        if self.fields.typed != self.grounds and not self._reason_erased(self.fields.typed):
            return "What is typed here is not saved.", True
        if decision is None:
            return f"No decision yet. Recording as {state.recorder()}.", False
        if self._reason_erased(self.fields.typed):
            return (
                f"{standing} needs a reason. The minutes keep “{shortened(decision.grounds.reason, 40)}”.",
                True,
            )
        if earlier and earlier.grounds.votes and not decision.grounds.votes:
            return (
                f"Saved: {standing}. The votes were for {OUTCOME_WORDS[earlier.outcome]}: enter them again.",
                True,
            )
        if self.entry.unrecorded:
            return f"Saved: {standing}, with other grounds. Choose it again to record these.", True
        sitting = f", in {decision.sitting}" if decision.sitting not in ("", self.entry.sitting) else ""
        return f"Saved: {standing}, by {decision.entered_by} at {decision.time:%H:%M}{sitting}", False

    def _versions(self) -> list[str]:
        """The names of the item's versions or, if it has none, of the groups."""
        test, about = self.entry.test, self.entry.test.content.get(self.entry.item, ItemContent())
        names = [version_name(test, key) for key in about.versions if key]
        return names or [name for case in self.entry.among if case.test is test for name in case.names]
