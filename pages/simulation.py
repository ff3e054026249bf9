"""How far can these flags be trusted?"""

import streamlit as st

from pages.components import state, widgets
from pages.components.simulation import own, paper, questions, trust

PARTS = {
    "Can I trust these flags?": trust.show,
    "The published study": paper.show,
    "Open questions": questions.show,
    "A study of your own": own.show,
}

if state.review():
    widgets.heading("Simulation")
else:
    st.title("Simulation", anchor=False)
part = st.segmented_control(
    "Part",
    list(PARTS),
    default=next(iter(PARTS)),
    required=True,
    key="simulation part",
    persist_state="session",
    label_visibility="collapsed",
)
PARTS[part]()
