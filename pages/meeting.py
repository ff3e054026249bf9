"""What do we decide about this item?"""

import streamlit as st

from pages.components import state
from pages.components.meeting import keys, prepare, present, sittings
from pages.language import speaking
from pages.review.agenda import agenda

keys.listen()
entries = agenda(review, sittings.current(review)) if (review := state.review()) else ()
on_screen = next((entry for entry in entries if present.entry_id(entry) == state.place().meeting), None)

if review and on_screen:
    with speaking(state.language()):
        present.item(review, entries, on_screen)
else:
    st.title("Meeting", anchor=False)
    prepare.meeting(state.require_review(), entries)
