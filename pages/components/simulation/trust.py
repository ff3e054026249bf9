"""Can I trust these flags?"""

import streamlit as st

from difcore.simulation.trust import Trust, trust_of
from pages.components import state, widgets
from pages.text import simulation as words


def show() -> None:
    widgets.say(
        "In a simulated test we know which items have DIF, so we can count the mistakes. "
        "This check builds tests like yours and analyzes them under your settings."
    )
    if not state.review():
        widgets.say("The other three parts of this page need no data.", "aside")
    comparison = state.case().comparison
    with st.spinner("Simulating tests like yours…"):
        trust = trust_of(comparison)
    if not isinstance(trust, Trust):
        widgets.say(words.trust_sentence(comparison), "caution")
        return
    widgets.say(words.trust_sentence(comparison), "lead")
    figures = words.trust_figures(trust)
    for (label, value, meaning), column in zip(figures, st.columns(len(figures), border=True), strict=True):
        column.metric(label, value)
        column.caption(meaning)
    widgets.say(words.trust_basis(trust), "aside")
