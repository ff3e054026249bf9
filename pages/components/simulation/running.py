"""Runs a study with a progress bar, and keeps its last results while the tab is open."""

from collections.abc import Callable, Hashable
from dataclasses import Field, fields
from typing import Any

import streamlit as st

from difcore.errors import InputError
from difcore.simulation.study import Results, Study, run
from pages.components import widgets

STEPS = {
    "n_reference": 50,
    "n_focal": 50,
    "focal_mean": 0.25,
    "dif_percent": 5,
    "dif_size": 0.25,
    "replications": 50,
}


def kept(key: str) -> dict[str, Any]:
    """Options for a widget that remembers its value while another part or page is open."""
    return {"key": f"simulation {key}", "persist_state": "session"}


def ask(choice: Field[Any], **look: Any) -> Any:
    """The control for one of a study's choices."""
    about = choice.metadata
    options = {"help": about["help"], **kept(choice.name), **look}
    if "choices" in about:
        return st.selectbox(about["label"], about["choices"], format_func=about["choices"].get, **options)
    default: Any = choice.default
    return st.number_input(about["label"], value=default, step=STEPS.get(choice.name, 1), **options)


def results_of(name: str, make: Callable[[int, int], Study], choices: Hashable = None) -> Results | None:
    """The last run's results, while the replications, seed and `choices` are those that gave them."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        replications, seed = (ask(each, width=150) for each in fields(Study) if each.metadata)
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
