"""A study of the user's own design."""

from dataclasses import fields, replace
from functools import partial
from typing import Any

import streamlit as st

from difcore.settings import PRESETS, Settings
from difcore.simulation.own import Scenario
from pages.components import state, widgets
from pages.components.simulation.running import ask, downloads, kept, memory, results_of
from pages.figures import simulation as figures
from pages.review.example import simulated_review
from pages.text import simulation as words
from pages.text.wording import PRESET_NAMES

VARIANTS: dict[str, dict[str, Any]] = {
    "No ability check": {"ability_check": False},
    "Purified until it settles": {"purify": "iterative"},
    "No purification": {"purify": "none"},
    "Purified once": {"purify": "two-step"},
    "At least two methods": {"flag_rule": "two"},
    "All three methods": {"flag_rule": "all"},
    "Non-uniform DIF flags too": {"flag_nonuniform": True},
}


def show() -> None:
    widgets.say("Describe a test and its DIF, and see how often each choice of settings gets an item wrong.")
    columns = st.columns(4) + st.columns(4)
    entered = {}
    for choice, column in zip(fields(Scenario), columns, strict=True):
        with column:
            entered[choice.name] = ask(choice)
    offered = _offered()
    help = "Each is tried on the same simulated tests. A single change starts from Recommended."
    default = [PRESET_NAMES["recommended"], PRESET_NAMES["papers"]]
    options = {name: name for name in (*offered, *memory().get("Settings to compare", ()))}
    names = [
        name
        for name in kept(st.multiselect, "Settings to compare", default, options=options, help=help)
        if name in offered
    ]
    scenario, settings = Scenario(**entered), {name: offered[name] for name in names}
    if not (results := results_of("own", partial(scenario.study, settings), (scenario, *settings.items()))):
        return

    rates = results.rates()
    widgets.say(words.own_sentence(rates, scenario), "lead")
    widgets.show(figures.mistakes(rates), "own mistakes")
    widgets.table(words.own_table(rates))
    st.caption("In brackets is the 95% Monte Carlo interval: how far a figure could move with another seed.")
    with st.container(horizontal=True):
        downloads(rates, results, "simulation")
        help = "Starts a new review from the first simulated test. A review that is open now stays saved."
        if st.button("Open one simulated test", help=help) and state.start(simulated_review(results.study)):
            state.go("flagged")


def _offered() -> dict[str, Settings]:
    offered = {PRESET_NAMES[name]: preset for name, preset in PRESETS.items()}
    offered |= {name: replace(PRESETS["recommended"], **change) for name, change in VARIANTS.items()}
    return offered | ({"The open review's": review.settings} if (review := state.review()) else {})
