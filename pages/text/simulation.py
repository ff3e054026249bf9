"""The simulations' results, in plain words and readable tables."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from difcore.methods import METHOD_NAMES, METHODS, NONUNIFORM
from difcore.notes import Note
from difcore.simulation.outcome import VERDICT
from difcore.simulation.own import Scenario
from difcore.simulation.questions import PURIFICATIONS, RULES
from difcore.simulation.trust import Trust
from difcore.stats.agreement import REGIONS
from pages.language import _, ngettext
from pages.review.errors import DASHBOARD
from pages.text.numbers import DASH, decimal, percent
from pages.text.plain import listed

METHOD_WORDS = METHOD_NAMES | {NONUNIFORM.name: "Non-uniform test", VERDICT: "Final flags"}
RATES = {
    "power": ("Power", "The share of the items with DIF that a method catches."),
    "type_1_error": ("Type I error", "The share of the items without DIF that a method flags all the same."),
}
TITLES = {
    "test": "Test",
    "settings": "Settings",
    "direction": "Direction",
    "dif": "Kind of DIF",
    "dif_percent": "Items with DIF (%)",
    "n_per_group": "Per group",
    "purify": "Purification",
    "method": "Flags of",
    "methods": "Methods",
    "flagged_by": "Flagged by",
    "items_per_test": "Items per test",
    "share_with_dif": "Truly have DIF",
    "type_1_error": "Clean items flagged",
    "power": "DIF items caught",
    "wrong_calls": "Wrong calls per test",
    "matching": "Matching",
    "correlation": "Correlation",
}
BARS = "A thin bar is the 95% Monte Carlo interval: how far a figure could move with another seed."


def trust_sentence(trust: Trust | Note) -> str:
    if isinstance(trust, Note):
        return f"{DASHBOARD.words(trust)} " + _(
            "The simulation does not model tests of that kind, so it gives no figure for false flags or "
            "missed DIF."
        )
    tests = _("In simulated tests like this one")
    if trust.capped:
        tests += " " + _(
            "(with groups cut to {reference} and {focal})", reference=trust.sizes[0], focal=trust.sizes[1]
        )
    caught = _(
        "Moderate DIF is caught {moderate} of the time, and large DIF {large}.",
        moderate=chance(trust.moderate),
        large=chance(trust.large),
    )
    return f"{tests}, {_false_flags(trust)}. {caught} {_size_needed(trust)}"


def trust_figures(trust: Trust) -> list[tuple[str, str, str]]:
    """Each figure's label, value and meaning."""
    return [
        (
            "False flags",
            f"about {round(trust.false_flags)}" if round(trust.false_flags) else "usually none",
            f"How many of {trust.items} items without DIF get flagged all the same.",
        ),
        ("Moderate DIF caught", chance(trust.moderate), "An item that is half an SD harder for one group."),
        ("Large DIF caught", chance(trust.large), "An item that is a whole SD harder for one group."),
        (
            "Group size needed",
            _sizes_needed(trust),
            "In each group, to catch moderate DIF four times in five.",
        ),
    ]


def trust_basis(trust: Trust) -> str:
    return (
        f"The simulated tests have groups of {trust.sizes[0]:,} and {trust.sizes[1]:,}, a gap in ability of "
        f"{abs(trust.ability_gap):.1f} SD, and items, booklets and weights like yours. An SD is the "
        "usual spread of ability: half an SD parts the average examinee from one who outdoes 69 in 100. "
        "Real tests are less tidy than simulated ones, so take the figures as a guide."
    )


def chance(power: float) -> str:
    """The power to the nearest 5%, which is as much as the check can tell."""
    if not 0.025 < power < 0.975:
        return _("over {share:.0%}", share=0.95) if power > 0.5 else _("under {share:.0%}", share=0.05)
    return _("about {share:.0%}", share=round(power * 20) / 20)


def _false_flags(trust: Trust) -> str:
    if count := round(trust.false_flags):
        return ngettext(
            "about {n} of the {items} items is falsely flagged when no item has DIF",
            "about {n} of the {items} items are falsely flagged when no item has DIF",
            count,
            items=trust.items,
        )
    return _("usually none of the {items} items is falsely flagged when no item has DIF", items=trust.items)


def _sizes_needed(trust: Trust) -> str:
    fewest, most = trust.size_needed
    if fewest is None:
        return _("over {most}", most=trust.largest_tried)
    if fewest == most:
        return _("{most} or fewer", most=most)
    if most:
        return _("{fewest} to {most}", fewest=fewest, most=most)
    return _("{fewest} to over {most}", fewest=fewest, most=trust.largest_tried)


def _size_needed(trust: Trust) -> str:
    said = _(
        "Catching moderate DIF about four times in five takes {size} examinees in each group.",
        size=_sizes_needed(trust),
    )
    slowly = _("On this test moderate DIF lies close to the cut-offs, so more examinees help only slowly.")
    return said if trust.size_needed[1] else f"{said} {slowly}"


def paper_table(table: pd.DataFrame, rate: str) -> pd.DataFrame:
    """A row for each condition, with our rate and the paper's for each method."""
    by_method = {each.short: table[table["method"] == name].reset_index() for name, each in METHODS.items()}
    first = next(iter(by_method.values()))
    columns = {
        "Moderate + large items": [
            f"{a} + {b}" for a, b in zip(first["moderate"], first["large"], strict=True)
        ],
        "Per group": [f"{size:,}" for size in first["n_per_group"]],
        "Gap (SD)": [decimal(mean, 1) for mean in first["focal_mean"]],
    }
    for name, rows in by_method.items():
        columns[f"{name}, ours"] = _with_intervals(rows, rate)
        columns[f"{name}, paper"] = [percent(value, 1) for value in rows[f"{rate}_published"]]
    return pd.DataFrame(columns)


def question_table(table: pd.DataFrame) -> pd.DataFrame:
    """An open question's results, with titles and names for people."""
    regions = {"+".join(region): listed([METHODS[name].short for name in region]) for region in REGIONS}
    names: dict[str, Mapping[Any, str]] = {
        "method": METHOD_WORDS,
        "methods": regions,
        "purify": PURIFICATIONS,
        "flagged_by": {key: f"Region: {name}" for key, name in regions.items()}
        | {key: f"Rule: {name}" for key, name in RULES.items()},
    }
    columns: dict[str, Any] = {}
    for name in table.columns.intersection(list(TITLES)):
        if name in ("type_1_error", "power", "share_with_dif"):
            columns[TITLES[name]] = _with_intervals(table, name)
        elif table[name].dtype == float:
            columns[TITLES[name]] = table[name].map(percent if name == "matching" else decimal)
        else:
            columns[TITLES[name]] = table[name].map(names.get(name, str))
    return pd.DataFrame(columns)


def own_table(rates: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Settings": rates["settings"].mask(rates["settings"].duplicated(), ""),
        "Flags of": rates["method"].map(METHOD_WORDS),
        "False flags (Type I error)": _with_intervals(rates, "type_1_error"),
        "DIF items caught (power)": _with_intervals(rates, "power"),
        "Wrong calls per test": rates["wrong_calls"].map(decimal),
    }
    return pd.DataFrame(columns)


def own_sentence(rates: pd.DataFrame, scenario: Scenario) -> str:
    verdicts = rates[rates["method"] == VERDICT]
    best = verdicts.sort_values("wrong_calls", kind="stable").iloc[0]
    others = verdicts.drop(best.name)
    clear_lead = len(others) and (others["wrong_calls_low"] > best["wrong_calls_high"]).all()
    return (
        f"On tests of {scenario.length} items, {scenario.dif_items} with DIF, "
        f"the settings “{best['settings']}” "
        f"make{' the fewest wrong calls:' if clear_lead else ''} {best['false_flags']:.1f} false flags and "
        f"{best['missed']:.1f} misses per test."
    ) + (" This run can't tell that from the next best." if len(others) and not clear_lead else "")


def _with_intervals(rows: pd.DataFrame, rate: str) -> list[str]:
    return [
        DASH if math.isnan(value) else f"{percent(value, 1)} ({100 * low:.1f}–{100 * high:.1f})"
        for value, low, high in rows[[rate, f"{rate}_low", f"{rate}_high"]].to_numpy()
    ]
