"""How far can these flags be trusted?"""

from typing import Any

import streamlit as st

from pages.components import state, widgets
from pages.components.simulation import own, paper, questions, trust
from pages.components.simulation.running import kept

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
look: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
PARTS[kept(st.segmented_control, "Part", next(iter(PARTS)), options={name: name for name in PARTS}, **look)]()
