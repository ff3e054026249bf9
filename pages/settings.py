"""By which rules are items flagged?"""

import streamlit as st

from pages.components import settings_form, state, widgets

st.title("Settings", anchor=False)
review = state.require_review()
fixed = settings_form.lock_notice(review)

settings = settings_form.pending(review)

form, effect = st.columns([4, 3], gap="large")
with form:
    settings_form.presets(settings, disabled=fixed)
    settings_form.offer_check(settings, disabled=fixed)
    settings_form.common(settings, disabled=fixed)
    settings_form.folded(settings, disabled=fixed)
with effect:
    st.subheader("With these settings", anchor=False)
    with st.container(key="applying"):
        settings_form.carry_out(review)
    state.show_refusal("settings")
    widgets.verdict_changes()
    settings_form.tally(state.cases())
