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
from pages.language import _
from pages.reports import history
from pages.review import meeting
from pages.review.agenda import Entry, name_of
from pages.review.content.model import ItemContent
from pages.review.content.names import version_name
from pages.review.decisions import OUTCOMES, Decision, Grounds, Outcome, in_force
from pages.review.model import Review
from pages.text.numbers import moment
from pages.text.plain import html_safe, shortened
from pages.text.wording import OUTCOME_WORDS, cause_words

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
                "cause",
                _("Likely cause"),
                self.review.causes,
                cause_words,
                label_visibility="collapsed",
                width=220,
            )
            look: dict[str, Any] = {
                "placeholder": _("Reason (just start typing)"),
                "label_visibility": "collapsed",
            }
            st.text_input(_("Reason"), live="600ms", **look, **self.fields.widget("reason"))
            with st.popover(_("Votes"), key=f"votes-{tag}", icon=FILLED if grounds.votes else None):
                for outcome in OUTCOMES:
                    st.number_input(
                        _("For {decision}", decision=OUTCOME_WORDS[outcome].lower()),
                        0,
                        step=1,
                        **self.fields.widget(outcome),
                    )
            with st.popover(
                _("Revision"), key=f"revision-{tag}", icon=FILLED if grounds != grounds.of("") else None
            ):
                st.text_area(_("Proposed wording"), width=460, **self.fields.widget("wording"))
                st.text_input(_("Who will do it"), live="600ms", **self.fields.widget("assignee"))
                self.fields.choice("version", _("Language version"), self._versions())
                if decision and decision.outcome != "revise":
                    widgets.say(_("These are recorded only with a decision to revise."), "aside")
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
                _("Cancel"), f"never-mind-{tag}", self._restore, type="tertiary", disabled=not self.asking
            )
            undone = self._undone()
            keys.button(
                _("Undo {what}", what=undone) if undone else _("Undo"),
                f"undo-{tag}",
                self._undo,
                disabled=not undone,
                type="tertiary",
            )
            steps = [(moment(each.time), each.what, each.entered_by) for each in history.steps(self.entry)]
            with st.popover(_("History"), key=f"history-{tag}", disabled=not steps, type="tertiary"):
                if steps:
                    widgets.table(pd.DataFrame(steps, columns=[_("When"), _("What"), _("Entered by")]))

    def commands(self) -> dict[str, tuple[str, str]]:
        """Each key's word, and what it will do."""
        earlier = self._earlier()
        undo = _("take back {what}", what=self._undone())
        if earlier:
            undo += _(", back to {decision}", decision=OUTCOME_WORDS[earlier.outcome])
        return {
            **{
                key: (OUTCOME_WORDS[outcome].lower(), _("record {decision}", decision=OUTCOME_WORDS[outcome]))
                for key, outcome in LETTERS.items()
            },
            "c": (_("cause"), _("choose the likely cause")),
            "t": (_("votes"), _("enter the votes")),
            "w": (_("revision"), _("word the revision")),
            "u": (_("undo"), undo if self._undone() else _("nothing to undo")),
            "h": (_("history"), _("show the history")),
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
            st.session_state.passed_over = self.asking, self.entry.item, self.fields.typed.reason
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
        return _("the expectation") if self.entry.expectation else ""

    def _status(self, standing: str) -> tuple[str, bool]:
        """A sentence, and whether it asks for something."""
        earlier, decision = self._earlier(), self.entry.decision
        if passed_over := st.session_state.pop("passed_over", ""):
            outcome, item, reason = passed_over
            name = name_of(item) + (" " + _("(“{text}”)", text=reason) if reason else "")
            return _(
                "{decision} for {item} was not recorded.", decision=OUTCOME_WORDS[outcome], item=name
            ), True
        if self.asking:
            return _(
                "Give the reason for {decision}: Enter records it, Esc cancels.",
                decision=OUTCOME_WORDS[self.asking],
            ), True
        if (by := self.entry.test.removed.get(self.entry.item, self.entry.item)) != self.entry.item:
            return _("Removed with {bundle}. A decision here would override that.", bundle=name_of(by)), False
        if self.fields.typed != self.grounds and not self._reason_erased(self.fields.typed):
            return _("What is typed here is not saved."), True
        if decision is None:
            return _("No decision yet. Recording as {name}.", name=state.recorder()), False
        if self._reason_erased(self.fields.typed):
            return (
                _(
                    "{decision} needs a reason. The minutes keep “{reason}”.",
                    decision=standing,
                    reason=shortened(decision.grounds.reason, 40),
                ),
                True,
            )
        if earlier and earlier.grounds.votes and not decision.grounds.votes:
            return (
                _(
                    "Saved: {decision}. The votes were for {earlier}: enter them again.",
                    decision=standing,
                    earlier=OUTCOME_WORDS[earlier.outcome],
                ),
                True,
            )
        if self.entry.unrecorded:
            return _(
                "Saved: {decision}, with other grounds. Choose it again to record these.", decision=standing
            ), True
        saved = _(
            "Saved: {decision}, by {name} at {time:%H:%M}",
            decision=standing,
            name=decision.entered_by,
            time=decision.time,
        )
        elsewhere = decision.sitting not in ("", self.entry.sitting)
        return _("{what}, in {sitting}", what=saved, sitting=decision.sitting) if elsewhere else saved, False

    def _versions(self) -> list[str]:
        """The names of the item's versions or, if it has none, of the groups."""
        test, about = self.entry.test, self.entry.test.content.get(self.entry.item, ItemContent())
        names = [version_name(test, key) for key in about.versions if key]
        return names or [name for case in self.entry.among for name in case.names]
