"""Which items need a look, worst first?"""

import streamlit as st

from pages.components import bundles, item_table, state, widgets
from pages.figures.overview import overview
from pages.style import wording

case = widgets.heading("Flagged items")

widgets.say(wording.summary(case), "lead")
widgets.say(" ".join(case.comparison.notes(*case.names)), "caution")
widgets.show_items(overview(case), f"overview {state.case_id(case)}")
widgets.say(f"{wording.net_effect(case)} A flag is a reason to look, not a finding of bias.", "aside")

item_table.filtered_table(case)
item_table.grid(case)
with st.expander("Bundles: do small effects add up?", expanded=bool(case.comparison.bundles)):
    bundles.results(case)
    bundles.editor(case.test)
