"""The papers' open questions: for each a study, a table of its results and the sentence that they support."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from difcore.methods import CLASSED, METHODS, NONUNIFORM
from difcore.settings import PRESETS, Settings
from difcore.simulation import ability
from difcore.simulation.gierl import LENGTH, paper_design
from difcore.simulation.model import Design
from difcore.simulation.outcome import Calls, share
from difcore.simulation.study import Condition, Results, Study
from difcore.stats.agreement import PAIRS, REGIONS, agreement, correlation
from difcore.stats.arrays import Bools
from difcore.stats.rules import flagged_by

SIZES = (250, 500, 1000)
FOCAL_MEAN = -0.5
PURIFICATIONS = {
    "none": "no purification",
    "two-step": "two-step",
    "iterative": "iterative",
    "model": "by the ability model",
}
RULES = {"any": "any method", "two": "at least two", "all": "all three"}
POOLED = "all"


@dataclass(frozen=True)
class Question:
    title: str
    setup: str
    conditions: tuple[Condition, ...]
    settings: Mapping[str, Settings]
    table: Callable[[Results], pd.DataFrame]
    sentence: Callable[[pd.DataFrame], str]

    def study(self, replications: int = 100, seed: int = 1) -> Study:
        return Study(self.conditions, self.settings, replications, seed)


def _design(percent: int, size: int) -> Design:
    """The paper's test in which three quarters of the DIF is moderate."""
    quarter = LENGTH * percent // 400
    return paper_design(3 * quarter, quarter, size, FOCAL_MEAN)


def _by_amount_and_size(*percents: int) -> tuple[Condition, ...]:
    return tuple(
        Condition({"dif_percent": percent, "n_per_group": size}, _design(percent, size))
        for percent, size in product(percents, SIZES)
    )


def _purification_table(results: Results) -> pd.DataFrame:
    return results.verdict_rates().rename(columns={"settings": "purify"})


def _purification_sentence(table: pd.DataFrame) -> str:
    def calls(direction: str, *percents: int) -> "pd.Series[float]":
        rows = table[(table["direction"] == direction) & table["dif_percent"].isin(percents)]
        return rows.groupby("purify")["wrong_calls"].mean()

    some, most, balanced = calls("one-sided", 20, 40), calls("one-sided", 60), calls("balanced", 20, 40, 60)
    return (
        f"Averaged over one-sided DIF in 20% and 40% of the items, a test of {LENGTH} gets "
        f"{some['none']:.1f} wrong calls without purification, {some['two-step']:.1f} with two-step, "
        f"{some['iterative']:.1f} with iterative and {some['model']:.1f} by the ability model. At 60% the "
        f"best of them makes {most.min():.1f}. Averaged over balanced DIF, the model takes wrong calls "
        f"from {balanced['none']:.1f} to {balanced['model']:.1f}."
    )


def _nonuniform_table(results: Results) -> pd.DataFrame:
    rows = []
    for condition, outcomes in zip(results.study.conditions, results.outcomes, strict=True):
        (outcome,), middle = outcomes.values(), condition.design.b == 0
        kinds = {"crossing in the middle": middle, "crossing off-center": ~middle}
        for kind, items in kinds.items() if condition.design.crossing else [("uniform", middle | ~middle)]:
            rows += [
                {"dif": kind, **condition.labels, "method": method}
                | share("type_1_error", outcome.flags(method), ~outcome.has_dif)
                | share("power", outcome.flags(method), outcome.has_dif & items)
                for method in CLASSED
            ]
    return pd.DataFrame(rows)


def _nonuniform_sentence(table: pd.DataFrame) -> str:
    power = table[table["n_per_group"] == SIZES[-1]].set_index(["dif", "method"])["power"]

    def usual(kind: str) -> str:
        return _span(power.loc[kind].loc[list(METHODS)], ".0%")

    return (
        f"With {SIZES[-1]:,} per group, the three methods catch {usual('uniform')} of uniform DIF. Of "
        f"non-uniform DIF as large they catch {usual('crossing off-center')} where the groups' curves cross "
        f"off-center, and {usual('crossing in the middle')} where they cross in the middle. Logistic "
        f"regression's non-uniform test catches {power['crossing off-center', NONUNIFORM.name]:.0%} where "
        f"they cross off-center, and {power['crossing in the middle', NONUNIFORM.name]:.0%} in the middle."
    )


def _agreement_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **labels,
            "methods": "+".join(pair),
            "matching": matching.value,
            "correlation": correlation(*(outcome.effects[method] for method in pair)).r,
        }
        for labels, _, outcome in results
        for pair, matching in zip(PAIRS, agreement(outcome.classes).matching.values(), strict=True)
    )


def _agreement_sentence(table: pd.DataFrame) -> str:
    def ends(factor: str, measure: str, form: str) -> str:
        means = table.groupby(factor)[measure].mean()
        return f"from {means.iloc[0]:{form}} to {means.iloc[-1]:{form}}"

    return (
        "These figures are averages over the three pairs of methods and the other conditions. "
        f"As the groups grow from {SIZES[0]} to {SIZES[-1]:,}, the share of flags that two methods have in "
        f"common goes {ends('n_per_group', 'matching', '.0%')}, and the correlation of their effect sizes "
        f"{ends('n_per_group', 'correlation', '.2f')}. As DIF spreads from 20% to 60% of the items, these "
        f"go {ends('dif_percent', 'matching', '.0%')} and {ends('dif_percent', 'correlation', '.2f')}."
    )


def _selections(outcome: Calls) -> Iterator[tuple[str, Bools]]:
    """The items in each region of the Venn diagram, then those that each rule flags."""
    for region, items in agreement(outcome.classes).regions.items():
        yield "+".join(region), items
    for rule in ("any", "two", "all"):  # purification is the same under every rule, so one run serves all
        yield rule, flagged_by(outcome.classes, Settings(flag_rule=rule)) & outcome.confirmed


def _regions_table(results: Results) -> pd.DataFrame:
    rows = []
    for size in (*SIZES, POOLED):
        outcome = Calls.pooled(
            [each for labels, _, each in results if size in (labels["n_per_group"], POOLED)]
        )
        for name, items in _selections(outcome):
            row = {"n_per_group": size, "flagged_by": name, "items_per_test": items.sum(axis=1).mean()}
            rates = outcome.rates(items) if name in RULES else {}
            calls = {key: value for key, value in rates.items() if not key.startswith(("type_1", "power"))}
            rows.append(row | share("share_with_dif", outcome.has_dif, items) | calls)
    return pd.DataFrame(rows)


def _regions_sentence(table: pd.DataFrame) -> str:
    truly = table[table["n_per_group"] == POOLED].set_index("flagged_by")["share_with_dif"]

    def real(methods: int) -> str:
        return _span(truly.loc[["+".join(region) for region in REGIONS if len(region) == methods]], ".0%")

    def best(size: int) -> str:
        """Names the best rule, and any that the run cannot tell from it."""
        rows = table[(table["n_per_group"] == size) & table["flagged_by"].isin(RULES)]
        tied = rows[~(rows["wrong_calls_low"].fillna(rows["wrong_calls"]) > rows["wrong_calls"].min())]
        names = [f"“{RULES[rule]}”" for rule in tied["flagged_by"]]
        return "none stands out" if len(names) == len(RULES) else f"it is {' or '.join(names)}"

    return (
        "Over all group sizes and amounts of DIF together: "
        f"of the items that all three methods flag, {real(3)} truly have DIF; of those that just two flag, "
        f"{real(2)}; of those that just one flags, {real(1)}. Which flag rule makes the fewest wrong calls? "
        f"At {SIZES[0]} per group {best(SIZES[0])}; at {SIZES[1]} {best(SIZES[1])}; "
        f"at {SIZES[2]:,} {best(SIZES[2])}."
    )


def _span(values: "pd.Series[float]", form: str) -> str:
    if values.isna().all():
        return "an unknown share"
    low, high = (format(end, form) for end in (np.nanmin(values), np.nanmax(values)))
    return low if low == high else f"{low.removesuffix('%')}–{high}"


QUESTIONS = {
    "ability-check": Question(
        "Does the ability check help?",
        "On a short test, a wide gap in ability makes clean items look like DIF. The ability check confirms "
        "a flag only if a model of ability sees it too. Without it, the anchor is purified until it settles.",
        ability.CONDITIONS,
        ability.SETTINGS,
        Results.verdict_rates,
        ability.sentence,
    ),
    "purification": Question(
        "Does purification matter?",
        "Purification takes flagged items out of the score on which examinees are matched. Balanced DIF "
        "favours each group on half of its items; one-sided DIF always favours the same group. 500 examinees "
        "per group, and no ability check.",
        tuple(
            Condition({"direction": direction, "dif_percent": percent}, turn(_design(percent, 500)))
            for direction, turn in (("balanced", replace), ("one-sided", Design.one_sided))
            for percent in (20, 40, 60)
        ),
        {
            purify: Settings(purify=purify, ability_check=False)
            for purify in ("none", "two-step", "iterative", "model")
        },
        _purification_table,
        _purification_sentence,
    ),
    "non-uniform": Question(
        "How do the methods fare with non-uniform DIF?",
        "Non-uniform DIF favours one group among weak examinees and the other among strong ones, so the "
        "groups' curves cross. A fifth of the items have DIF, with the same area between the curves as in "
        "the paper.",
        tuple(
            Condition({"n_per_group": size}, replace(_design(20, size), crossing=crossing))
            for crossing, size in product((False, True), SIZES)
        ),
        {"recommended": PRESETS["recommended"]},
        _nonuniform_table,
        _nonuniform_sentence,
    ),
    "agreement": Question(
        "How does agreement move with group size and the amount of DIF?",
        "The matching percentage is the share of two methods' flags that both raise. The correlation says "
        "whether they agree on each item's size of DIF. Balanced DIF, analyzed as in the papers.",
        _by_amount_and_size(20, 40, 60),
        {"papers": PRESETS["papers"]},
        _agreement_table,
        _agreement_sentence,
    ),
    "regions": Question(
        "Which flags are real, and which flag rule is best?",
        "Each region of the Venn diagram holds the items that exactly those methods flag. A wrong call is a "
        "false flag or a miss. Balanced DIF in 20% or 40% of the items; where DIF is rarer, fewer flags "
        "are real.",
        _by_amount_and_size(20, 40),
        {"recommended": PRESETS["recommended"]},
        _regions_table,
        _regions_sentence,
    ),
}
