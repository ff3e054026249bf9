"""Can I trust these flags?"""

from functools import partial

import streamlit as st

from difcore.simulation.trust import Trust, trust_of
from pages.components import state, widgets
from pages.components.simulation.running import memory, progress_bar
from pages.text import simulation as words


def show() -> None:
    widgets.say(
        "In a simulated test we know which items have DIF, so we can count the mistakes. "
        "This check builds tests like yours and analyzes them under your settings."
    )
    if not state.review():
        widgets.say("The other three parts of this page need no data.", "aside")
    comparison = state.case().comparison
    if memory().get("cancelled") is comparison:
        st.button("Run the check", on_click=memory().pop, args=["cancelled"], type="primary")
        return
    with progress_bar(
        "Simulating tests like yours…", on_click=partial(memory().update, cancelled=comparison)
    ) as progress:
        trust = trust_of(comparison, progress)
    if not isinstance(trust, Trust):
        widgets.say(words.trust_sentence(comparison), "caution")
        return
    widgets.say(words.trust_sentence(comparison), "lead")
    figures = words.trust_figures(trust)
    for (label, value, meaning), column in zip(figures, st.columns(len(figures), border=True), strict=True):
        column.metric(label, value)
        column.caption(meaning)
    widgets.say(words.trust_basis(trust), "aside")
