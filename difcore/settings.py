"""The rules by which items are flagged. Each setting carries the label and help that users see."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from difcore.choices import check, choice
from difcore.errors import InputError
from difcore.methods import LR, METHOD_NAMES, METHODS, NONUNIFORM, Method
from difcore.notes import Choice


def _cutoff(default: float, label: str, help: str) -> Any:
    return choice(default, label, help, bounds=(0.001, 100.0))


@dataclass(frozen=True)
class Settings:
    """The defaults are the preset `recommended`."""

    methods: tuple[str, ...] = choice(
        tuple(METHODS), "Methods", "The methods that give each item a letter.", choices=METHOD_NAMES
    )
    flag_rule: Literal["any", "two", "all", "mh", "sibtest", "lr"] = choice(
        "any",
        "Flag an item on the word of",
        "Asking for more methods gives fewer false flags, and misses more.",
        choices={"any": "Any method", "two": "At least two methods", "all": "All methods", **METHOD_NAMES},
    )
    purify: Literal["model", "iterative", "two-step", "none"] = choice(
        "model",
        "Purification",
        "Takes items with DIF out of the score on which examinees are matched.",
        choices={
            "model": "By the ability model",
            "iterative": "Until it settles",
            "two-step": "Once",
            "none": "None",
        },
    )
    ability_check: bool = choice(
        True, "Ability check", "A flag stands only if a gap in ability does not explain it."
    )
    alpha: float = choice(
        0.05, "Significance level", "A method gives B or C only where p is below this.", bounds=(1e-6, 0.5)
    )
    adjust: Literal["none", "holm", "bh"] = choice(
        "none",
        "Adjust p for many items",
        "Allows for the number of items tested; flags fewer.",
        choices={"none": "No adjustment", "holm": "Holm", "bh": "Benjamini-Hochberg"},
    )
    min_group: int = choice(
        30, "Smallest group", "An item that fewer of a group saw is not analyzed.", bounds=(2, 1_000_000)
    )
    strict_minimums: bool = choice(
        True,
        "Refuse weak comparisons",
        "Not analyzed where scores hardly overlap, or weights leave a group too small.",
    )
    pool_scores: bool = choice(
        True, "Pool scores on long tests", "Above 200 items, matches on bands of scores, which is far faster."
    )
    flag_nonuniform: bool = choice(
        False, "Non-uniform DIF flags too", "Also flags an item whose gap changes with the score."
    )
    mh_b: float = _cutoff(1.0, "Δ for B", "Moderate DIF starts at this size.")
    mh_c: float = _cutoff(1.5, "Δ for C", "Large DIF starts at this size.")
    mh_strict_c: bool = choice(
        False, "ETS's stricter C", "C also needs Δ to be significantly above the cut-off for B."
    )
    sibtest_b: float = _cutoff(0.059, "β for B", "Moderate DIF starts at this size.")
    sibtest_c: float = _cutoff(0.088, "β for C", "Large DIF starts at this size.")
    sibtest_min_cell: int = choice(
        2, "Smallest cell", "A score level counts if each group has this many there.", bounds=(2, 1_000_000)
    )
    sibtest_drop_constant: bool = choice(
        False, "Drop constant levels", "Leaves out levels at which all of one group answered alike."
    )
    sibtest_weights: Literal["both", "focal"] = choice(
        "both",
        "Weigh levels by",
        "Whose numbers say how much each score level counts.",
        choices={"both": "Both groups", "focal": "The focal group"},
    )
    sibtest_variance: Literal["pooled", "separate"] = choice(
        "pooled",
        "Variance",
        "Separate variances, as published, flag too much when one group is small.",
        choices={"pooled": "Pooled", "separate": "Separate"},
    )
    lr_b: float = _cutoff(0.035, "ΔR² for B", "Moderate DIF starts at this size.")
    lr_c: float = _cutoff(0.070, "ΔR² for C", "Large DIF starts at this size.")
    lr_balance_groups: bool = choice(
        True, "Balance the groups", "Keeps ΔR² from shrinking when one group is much larger."
    )
    lr_min_log_odds: float = choice(
        0.24, "Smallest log odds ratio", "A smaller gap stays at A, whatever its ΔR².", bounds=(0.0, 100.0)
    )
    smd_b: float = _cutoff(0.17, "Gap in SDs for B", "For Mantel's test and SIBTEST on partial-credit items.")
    smd_c: float = _cutoff(0.25, "Gap in SDs for C", "For Mantel's test and SIBTEST on partial-credit items.")
    ordinal_lr_b: float = _cutoff(0.02, "McFadden's ΔR² for B", "For partial-credit items; there is no C.")

    def __post_init__(self) -> None:
        methods = [self.methods] if isinstance(self.methods, str) else self.methods
        if not methods or not set(methods) <= set(METHODS):
            raise InputError("no_methods", allowed=METHODS)
        object.__setattr__(self, "methods", tuple(method for method in METHODS if method in methods))
        check(self)
        for method, partial_credit in product(METHODS.values(), (False, True)):
            b, c = self.cutoffs(method, partial_credit)
            if c < b:
                raise InputError(
                    "c_below_b", choice=Choice(method.effect(partial_credit).cutoffs[1]), b=b, c=c
                )
        if self.flag_rule == "two" and len(self.methods) < 2:
            raise InputError("rule_needs_two_methods")
        if self.flag_rule in METHODS and self.flag_rule not in self.methods:
            raise InputError("rule_names_unused_method", method=METHOD_NAMES[self.flag_rule])

    @property
    def running(self) -> tuple[Method, ...]:
        """The methods that are switched on."""
        return tuple(METHODS[name] for name in self.methods)

    @property
    def classed(self) -> tuple[Method, ...]:
        """All that give a class: the methods, and with logistic regression its non-uniform test."""
        return (*self.running, NONUNIFORM) if LR in self.running else self.running

    @property
    def uses_model(self) -> bool:
        return self.ability_check or self.purify == "model"

    def cutoffs(self, method: Method, partial_credit: bool = False) -> tuple[float, float]:
        """Where B and C start for a method's effect size. Without a class C, that is at infinity."""
        b, *c = (getattr(self, name) for name in method.effect(partial_credit).cutoffs)
        return b, min(c, default=math.inf)


# Switches off what this product adds to the published procedures' matching and verdicts.
AS_PUBLISHED: dict[str, Any] = {"ability_check": False, "strict_minimums": False, "pool_scores": False}
PRESETS = {
    "recommended": Settings(),
    "papers": Settings(
        purify="none",
        sibtest_variance="separate",
        lr_balance_groups=False,
        lr_min_log_odds=0.0,
        **AS_PUBLISHED,
    ),
    "ets": Settings(methods=("mh",), purify="two-step", mh_strict_c=True, **AS_PUBLISHED),
}


def preset_of(settings: Settings) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == settings), None)
