"""Do the methods agree on size?"""

import streamlit as st

from difcore.stats.agreement import PAIRS, correlations_of, kinds_of
from pages.components import across, state, widgets
from pages.components.place import case_id
from pages.figures import agreement as figures
from pages.text.numbers import decimal
from pages.text.plain import counted
from pages.text.tables import pair_name

case = widgets.heading("Effect sizes")
across.require_two_methods(case)
kinds = {kind: case.comparison.table[rows] for kind, rows in kinds_of(case.comparison.table).items()}

with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(
        "Each point is an item: dark red for class C, yellow for B, grey if clear, a brown ring if "
        "unconfirmed, a grey ring if large DIF is not ruled out. "
        "Dotted lines are the cut-offs for B, dashed ones for C. "
        "Click a point to open its item."
    )
    signed = not st.toggle("Absolute sizes", key="absolute sizes", persist_state="session")

if case.comparison.unconfirmed:
    said = [f"{name}, {count}" for name, count in across.confirmed(case).items()]
    widgets.say(f"Confirmed by the ability check: {'; '.join(said)}.", "aside")

for kind, items in kinds.items():
    if len(kinds) > 1:
        st.header(f"{kind} items", anchor=False)
    correlations = correlations_of(items, signed=signed)
    pairs = [pair for pair in PAIRS if set(pair) <= set(case.comparison.settings.methods)]
    for pair, column in zip(pairs, st.columns(3), strict=False):
        with column:
            st.subheader(f"{pair_name(pair)}: r = {decimal(correlations[pair].r)}", anchor=False)
            scatter = figures.effect_scatter(case, items, pair, signed=signed)
            widgets.show_items(scatter, f"{kind} {pair} {case_id(case)}")
            if infinite := correlations[pair].infinite:
                st.caption(f"Left out for an infinite Δ: {counted(infinite, 'item')}.")
    with st.container(width=560):
        st.subheader("Correlations", anchor=False)
        widgets.show(figures.correlation_matrix(correlations), f"{kind} correlations")

across.correlations(state.require_review(), signed=signed)
