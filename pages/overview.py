"""Across all tests and groups, where is the work?"""

import streamlit as st

from difcore.methods import METHODS
from pages.components import state, widgets, work_grid
from pages.review.agenda import agenda, progress
from pages.review.cases import cases
from pages.text import classification
from pages.text.plain import counted

st.title("Overview", anchor=False)
review = state.require_review()
every, done = cases(review), progress(agenda(review))

aside = sum(entry.set_aside for entry in agenda(review))
widgets.say(
    f"{counted(len(review.tests), 'test')} and {counted(len(every), 'comparison')}. "
    f"On the agenda: {counted(done.total, 'item')}, {done.count:,} decided."
    + (f" Set aside: {aside:,} more." if aside else ""),
    "lead",
)
work_grid.show(review)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader("Items by class", anchor=False)
    ways = {"": "Verdicts"} | {method.name: method.title for method in review.settings.running}
    key = state.key("classed by", *ways)
    by = st.radio("Classed by", ways, format_func=ways.__getitem__, key=key, horizontal=True, width="content")
    widgets.downloads(state.at_click(classification.sheets), review.title, "items by class")
widgets.say(classification.explained(METHODS.get(by)), "aside")
widgets.table(classification.to_read(every, METHODS.get(by)))
