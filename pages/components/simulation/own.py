"""A study of the user's own design."""

from dataclasses import Field, fields, replace
from functools import partial
from typing import Any

import streamlit as st

from difcore.settings import PRESETS, Settings
from difcore.simulation.own import Scenario, review_of
from pages.components import state, widgets
from pages.components.simulation.running import kept, results_of
from pages.figures import simulation as figures
from pages.style import simulation as words
from pages.style.wording import PRESET_NAMES

STEPS = {"n_reference": 50, "n_focal": 50, "focal_mean": 0.25, "dif_percent": 5, "dif_size": 0.25}
VARIANTS: dict[str, dict[str, Any]] = {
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
            entered[choice.name] = _ask(choice)
    offered = _offered()
    names = st.multiselect(
        "Settings to compare",
        list(offered),
        [PRESET_NAMES["recommended"], PRESET_NAMES["papers"]],
        help="Each is tried on the same simulated tests. A single change starts from Recommended.",
        **kept("settings"),
    )
    scenario, settings = Scenario(**entered), {name: offered[name] for name in names}
    if not (results := results_of("own", partial(scenario.study, settings), (scenario, *settings.items()))):
        return

    rates = results.rates()
    widgets.say(words.own_sentence(rates, scenario), "lead")
    widgets.show(figures.mistakes(rates), "own mistakes")
    widgets.table(words.own_table(rates))
    st.caption("In brackets is the 95% Monte Carlo interval: how far a figure could move with another seed.")
    with st.container(horizontal=True):
        widgets.downloads("simulation", lambda: {"Rates": rates})
        help = "Starts a new review from the first simulated test. A review that is open now stays saved."
        if st.button("Open one simulated test", help=help) and state.start(review_of(results.study)):
            state.go("flagged")


def _ask(choice: Field[Any]) -> Any:
    about = choice.metadata
    options = {"help": about["help"], **kept(choice.name)}
    if "choices" in about:
        return st.selectbox(
            about["label"], list(about["choices"]), format_func=about["choices"].get, **options
        )
    default: Any = choice.default
    return st.number_input(about["label"], value=default, step=STEPS.get(choice.name, 1), **options)


def _offered() -> dict[str, Settings]:
    offered = {PRESET_NAMES[name]: preset for name, preset in PRESETS.items()}
    offered |= {name: replace(PRESETS["recommended"], **change) for name, change in VARIANTS.items()}
    return offered | ({"The open review's": review.settings} if (review := state.review()) else {})
