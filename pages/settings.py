"""By which rules are items flagged?"""

import streamlit as st

from pages.components import settings_form, state, widgets

st.title("Settings", anchor=False)
review = state.require_review()
fixed = settings_form.lock_notice(review)

form, effect = st.columns([4, 3], gap="large")
with form:
    settings_form.presets(review.settings, disabled=fixed)
    settings_form.offer_check(review.settings, disabled=fixed)
    settings_form.common(review.settings, disabled=fixed)
    settings_form.folded(review.settings, disabled=fixed)
with effect:
    st.subheader("With these settings", anchor=False)
    widgets.verdict_changes()
    settings_form.tally(state.cases())
