"""Which items need a look, worst first?"""

import streamlit as st

from pages.components import bundles, item_table, widgets
from pages.components.place import case_id
from pages.figures.overview import overview
from pages.text import wording
from pages.text.plain import counted

case = widgets.heading("Flagged items")

widgets.say(wording.summary(case), "lead")
if case.comparison.unconfirmed:
    widgets.say(wording.UNCONFIRMED_EXPLAINED, "aside")
widgets.say(wording.cautions(case), "caution")
if case.test.source.recipe and (notes := case.test.source.notes):  # simulated data were never read
    with st.expander(
        f"{counted(len(notes), 'note')} from reading the data",
        expanded=len(notes) == 1,
        icon=":material/warning:",
    ):
        for note in notes:
            widgets.say(wording.sentences([note]))
if any(row["verdict"] != "not analyzed" for row in case.comparison.rows.values()):
    widgets.show_items(overview(case), f"overview {case_id(case)}")
item_table.filtered_table(case)
if net_effect := wording.net_effect(case):
    st.subheader("Do the flags cancel out?", anchor=False)
    widgets.say(net_effect)
item_table.grid(case)
with st.expander("Bundles: do small effects add up?", expanded=bool(case.comparison.bundles)):
    bundles.results(case)
    bundles.editor(case.test)
