"""Runs a study with a progress bar. Its choices and results outlast a refresh, in the server's memory."""

import uuid
from collections.abc import Callable, Hashable
from dataclasses import Field, fields
from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from difcore.errors import InputError
from difcore.simulation.study import Results, Study, run
from pages.components import state, widgets

STEPS = {
    "n_reference": 50,
    "n_focal": 50,
    "focal_mean": 0.25,
    "dif_percent": 5,
    "dif_size": 0.25,
    "replications": 50,
}


@lru_cache(maxsize=20)
def _memory_of(study: str) -> dict[Any, Any]:
    return {}


def memory() -> dict[Any, Any]:
    if not state.place().study:
        state.move(study=uuid.uuid4().hex[:10])
    return _memory_of(state.place().study)


def kept(widget: Callable[..., Any], label: str, default: Any, **more: Any) -> Any:
    """Shows a widget whose value is remembered, and returns that."""
    remembered = memory()
    widgets.bound(
        widget,
        label,
        remembered.setdefault(label, default),
        lambda value: remembered.update({label: value}),
        **more,
    )
    return remembered[label]


def ask(choice: Field[Any], **look: Any) -> Any:
    """The control for one of a study's choices."""
    about = choice.metadata
    if "choices" in about:
        return kept(
            st.selectbox, about["label"], choice.default, options=about["choices"], help=about["help"]
        )
    step = STEPS.get(choice.name, 1)
    return kept(st.number_input, about["label"], choice.default, step=step, help=about["help"], **look)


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

    finished, asked = memory(), (choices, replications, seed)
    if start:
        with widgets.progress_bar("Simulating…") as progress:
            finished["results", name] = asked, run(study, progress)
    was_asked, results = finished.get(("results", name), (None, None))
    if results and was_asked != asked:
        widgets.say("The choices have changed since the last run. Run the study again.", "aside")
    return results if was_asked == asked else None


def downloads(table: pd.DataFrame, results: Results, name: str) -> None:
    """The table's downloads, with the seed and the replications."""
    recorded = table.assign(seed=results.study.seed, replications=results.study.replications)
    widgets.downloads(lambda: {"Results": recorded}, name, f"seed {results.study.seed}")
