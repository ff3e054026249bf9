"""The widgets of the Settings page, made from each setting's own label, help and allowed values."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from difcore.methods import METHOD_NAMES
from difcore.settings import AS_PUBLISHED, PRESETS, Settings, preset_of
from pages.components import state, widgets
from pages.review.analyses import analyzed
from pages.review.cases import Case
from pages.review.model import Review
from pages.text.wording import PRESET_NAMES, VERDICT_WORDS

MOST_ROWS = 12
COMMON = ("methods", "flag_rule", "purify", "alpha", "ability_check")
PARTIAL_CREDIT = "Partial-credit items"
SECTIONS = METHOD_NAMES | {"smd": PARTIAL_CREDIT, "ordinal": PARTIAL_CREDIT}  # by a setting's first word
PRESET_HELP = {
    "recommended": "All three methods, with the ability check and safeguards for unequal groups.",
    "papers": "All three methods exactly as the two papers ran them, without purification.",
    "ets": "Mantel-Haenszel alone, purified once, with ETS's stricter rule for C.",
    None: "Your own settings. Choose a preset to go back to it.",
}
ABOUT = {setting.name: setting.metadata for setting in fields(Settings)}


def lock_notice(review: Review) -> bool:
    """Says why the settings can't be changed, if so, and offers to unlock them."""
    if review.is_copy:
        st.info("This is a reviewer's copy, so its settings are fixed.", icon=":material/lock:")
    elif review.locked:
        st.info("The settings are locked, because decisions were made under them.", icon=":material/lock:")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            reason = st.text_input("Why unlock them? This goes in the minutes.", key=state.key("unlock"))
            if st.button("Unlock") and state.change(lambda stored: stored.unlock(reason.strip())):
                st.rerun()
    return review.is_copy or review.locked


def presets(settings: Settings, *, disabled: bool) -> None:
    current = preset_of(settings)
    widgets.bound(
        st.segmented_control,
        "Preset",
        current,
        lambda name: _apply(**vars(PRESETS[name])) if name else None,
        options=PRESET_NAMES,
        disabled=disabled,
    )
    st.caption(PRESET_HELP[current])


def offer_check(settings: Settings, *, disabled: bool) -> None:
    """For settings without the check, as those of a review of format 1 are. The presets are so on purpose."""
    if settings.ability_check or preset_of(settings):
        return
    st.info("The ability check is off. Where the groups differ in ability, clean items may be flagged.")
    changes = {name: getattr(Settings, name) for name in ("purify", *AS_PUBLISHED)}
    st.button("Switch the check on", on_click=partial(_apply, **changes), disabled=disabled)


def common(settings: Settings, *, disabled: bool) -> None:
    _setting(COMMON[0], settings, disabled)
    _grid(COMMON[1:], settings, disabled)


def folded(settings: Settings, *, disabled: bool) -> None:
    sections: dict[str, list[str]] = {}
    for name in ABOUT:
        if name not in COMMON:
            sections.setdefault(SECTIONS.get(name.split("_")[0], "More rules"), []).append(name)
    if not any(case.comparison.layout.ranges.max() > 1 for case in state.cases()):
        del sections[PARTIAL_CREDIT]
    for title, names in sections.items():
        with st.expander(title):
            _grid(names, settings, disabled)


def tally(cases: Sequence[Case]) -> None:
    """Many comparisons are summed by test."""
    by_test = len(cases) > MOST_ROWS and cases[0].test is not cases[-1].test
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        found[case.test.name if by_test else case.title].update(
            row["verdict"] for row in case.comparison.rows.values()
        )
    rows = [[name, *(counts[verdict] for verdict in VERDICT_WORDS)] for name, counts in found.items()]
    widgets.table(
        pd.DataFrame(
            rows, columns=["Test, over its comparisons" if by_test else "Comparison", *VERDICT_WORDS.values()]
        )
    )


def pending(review: Review) -> Settings:
    """The settings with the changes that are not applied yet. Leaving the page drops those."""
    return replace(review.settings, **st.session_state.get(_pending_key(), {}))


def carry_out(review: Review) -> None:
    """Analyses every test under the pending settings, and only then saves them."""
    key = _pending_key()
    if not (changes := st.session_state.get(key)):
        return

    def edit(stored: Review) -> Review:
        return stored.with_settings(replace(stored.settings, **changes))

    def analyze_and_save() -> None:
        with widgets.progress_bar("Analyzing…", on_click=st.session_state.pop, args=[key, None]) as progress:
            analyzed(edit(review), progress)
            progress(1.0)  # the last chance to cancel
        state.change(edit)

    state.at_control("settings", analyze_and_save)()
    del st.session_state[key]
    st.rerun()


def _pending_key() -> str:
    return state.key("pending settings", str(st.session_state.visits))


def _apply(**changes: Any) -> None:
    replace(pending(state.require_review()), **changes)  # refuses what is not allowed
    st.session_state[_pending_key()] = st.session_state.get(_pending_key(), {}) | changes


def _grid(names: Sequence[str], settings: Settings, disabled: bool) -> None:
    for name, column in zip(names, widgets.grid(len(names), 2), strict=True):
        with column:
            _setting(name, settings, disabled)


def _setting(name: str, settings: Settings, disabled: bool) -> None:
    about, value = ABOUT[name], getattr(settings, name)
    widget: Any = st.toggle
    options: dict[str, Any] = {}
    if "choices" in about:
        widget, options = st.selectbox, {"options": about["choices"]}
        if isinstance(value, tuple):
            widget, value, options = st.pills, list(value), options | {"selection_mode": "multi"}
    elif "bounds" in about:
        widget, options = st.number_input, {}  # the browser would refuse a value out of bounds without a word
        if isinstance(getattr(Settings, name), float):
            value, options = float(value), options | {"format": "%g", "step": 0.1 if value >= 0.5 else 0.005}

    def apply(entered: Any) -> None:
        # Stepping leaves 0.055000000000000004.
        _apply(**{name: round(entered, 9) if isinstance(entered, float) else entered})

    with st.container(gap="xxsmall"):
        widgets.bound(widget, about["label"], value, apply, name, disabled=disabled, **options)
        st.caption(about["help"])
