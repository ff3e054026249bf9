"""Do the methods flag the same items?"""

import pandas as pd
import streamlit as st

from difcore.methods import METHOD_NAMES
from difcore.stats.agreement import agreement, classes_of
from pages.components import across, state, widgets
from pages.components.place import case_id
from pages.figures import agreement as figures
from pages.text.plain import listed
from pages.text.tables import share_text
from pages.text.wording import UNCONFIRMED_EXPLAINED

case = widgets.heading("Agreement")
across.require_two_methods(case)
items = case.comparison.table["item"]
found = agreement(classes_of(case.comparison.table))

diagram, lists = st.columns(2, gap="large")
with diagram:
    clicked = widgets.clicked(figures.venn(found, items.tolist()), f"venn {case_id(case)}")
    st.caption("The number of items that each combination of methods flags. Click a number for its items.")
with lists:
    st.subheader("Items flagged", anchor=False)
    shares = [(METHOD_NAMES[method], share_text(share)) for method, share in found.classification.items()]
    widgets.table(pd.DataFrame(shares, columns=["Method", "Flagged, of the items it could class"]))
    confirmed = across.confirmed(case)
    regions = {
        figures.region_name(region): items[marked].tolist() for region, marked in found.regions.items()
    }
    for name, members in regions.items():
        if clicked[0] == name if clicked else members:
            across.item_links(name, members, confirmed.get(name))
    if case.comparison.unconfirmed:
        widgets.say(f"This page goes by the letters alone. {UNCONFIRMED_EXPLAINED}", "aside")
    if found.unplaced.any():
        names = listed(items[found.unplaced].tolist())
        widgets.say(f"Flagged, but not in the diagram because one method has no estimate: {names}.", "aside")

matching, relative = st.columns(2, gap="large")
with matching:
    st.subheader("Matching", anchor=False)
    st.caption("Of the items that either method flags, how many do both flag?")
    widgets.show(figures.share_matrix(found.matching), "matching")
with relative:
    st.subheader("Relative matching", anchor=False)
    st.caption("Of the items that the row's method flags, how many does the column's flag too?")
    widgets.show(figures.share_matrix(found.relative), "relative")

across.agreement_tables(state.require_review())
