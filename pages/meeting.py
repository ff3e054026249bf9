"""What do we decide about this item?"""

import streamlit as st

from pages.components import state
from pages.components.meeting import keys, prepare, present, sittings
from pages.language import speaking
from pages.review.agenda import agenda

keys.listen()
review = state.review()
sitting = sittings.current(review) if review else None

with speaking(state.language()):
    entries = agenda(review, sitting) if review else ()
    on_screen = next((entry for entry in entries if present.entry_id(entry) == state.place().meeting), None)
    if review and on_screen:
        present.item(review, entries, on_screen)
if not on_screen:
    st.title("Meeting", anchor=False)
    review = state.require_review()
    prepare.meeting(review, agenda(review, sitting))
