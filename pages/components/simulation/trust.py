"""Can I trust these flags?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from difcore.simulation.trust import Trust
from pages.components import state, widgets
from pages.components.simulation.running import memory
from pages.review.analyses import check_trust, known_trust
from pages.review.cases import cases
from pages.review.model import Review
from pages.text import simulation as words
from pages.text.plain import counted


def show() -> None:
    widgets.say(
        "In a simulated test we know which items have DIF, so we can count the mistakes. "
        "This check builds tests like yours and analyzes them under your settings."
    )
    if not state.review():
        widgets.say("The other three parts of this page need no data.", "aside")
    case = state.case()
    if memory().get("cancelled") is case.comparison:
        st.button("Run the check", on_click=memory().pop, args=["cancelled"], type="primary")
        return
    cancel = partial(memory().update, cancelled=case.comparison)
    with widgets.progress_bar("Simulating tests like yours…", on_click=cancel) as progress:
        check_trust(case.test, case.findings, progress)
    trust = known_trust(case.test, case.findings)
    assert trust
    widgets.say(words.trust_sentence(trust), "lead" if isinstance(trust, Trust) else "caution")
    if not isinstance(trust, Trust):
        return
    figures = words.trust_figures(trust)
    for (label, value, meaning), column in zip(figures, st.columns(len(figures), border=True), strict=True):
        column.metric(label, value)
        column.caption(meaning)
    widgets.say(words.trust_basis(trust), "aside")


def for_all(review: Review) -> None:
    """Offers the check where it has not been run. Each result is saved as it comes."""
    waiting = [case for case in cases(review) if not known_trust(case.test, case.findings)]
    if not waiting:
        return
    widgets.say(
        f"How far the flags can be trusted is not yet checked for {counted(len(waiting), 'comparison')}, "
        "so the minutes leave that out. It takes a few seconds each.",
        "aside",
    )
    if st.button("Run the trust check"):
        with widgets.progress_bar("Simulating tests like yours…") as progress:
            for done, case in enumerate(waiting):
                check_trust(case.test, case.findings, partial(_part_of, progress, done, len(waiting)))
                state.change(lambda stored: stored)
        st.rerun()


def _part_of(progress: Callable[[float], object], done: int, parts: int, share: float) -> None:
    progress((done + share) / parts)
