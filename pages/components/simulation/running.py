"""Runs a study with a progress bar, and keeps its last results while the tab is open."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from difcore.errors import InputError
from difcore.simulation.study import Results, Study, run
from pages.components import widgets


def kept(key: str) -> dict[str, Any]:
    """Options for a widget that remembers its value while another part or page is open."""
    return {"key": f"simulation {key}", "persist_state": "session"}


def results_of(name: str, make: Callable[[int, int], Study], choices: Hashable = None) -> Results | None:
    """Results are shown only while the replications, seed and `choices` are those that gave them."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "How many tests to simulate for each condition. More give steadier figures."
        replications = st.number_input(
            "Replications", value=100, step=50, help=help, width=150, **kept("count")
        )
        help = "The same seed always gives the same result."
        seed = st.number_input("Seed", value=1, help=help, width=150, **kept("seed"))
        try:
            study = make(replications, seed)
        except InputError:
            st.button("Run the study", disabled=True)
            raise
        start = st.button("Run the study", type="primary")

    finished = st.session_state.setdefault("simulation results", {})
    asked, status = (choices, replications, seed), st.empty()
    if start:
        with status.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0, "Simulating…")
            st.button("Cancel")  # any click reruns the page, which ends the run at its next progress
        finished[name] = asked, run(study, lambda done: bar.progress(done, f"Simulating… {done:.0%}"))
        status.empty()
    was_asked, results = finished.get(name, (None, None))
    if results and was_asked != asked:
        widgets.say("The choices have changed since the last run. Run the study again.", "aside")
    return results if was_asked == asked else None
