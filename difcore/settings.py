"""The rules by which items are flagged. Each setting carries the label and help that users see."""

import math
from dataclasses import Field, dataclass, field, fields
from numbers import Real
from typing import Any, Literal

from difcore.errors import InputError

METHOD_NAMES = {"mh": "Mantel-Haenszel", "sibtest": "SIBTEST", "lr": "Logistic regression"}
METHODS = tuple(METHOD_NAMES)


def choice(default: Any, label: str, help: str, **allowed: Any) -> Any:
    """`allowed` is `choices` (each value with its label), or `bounds` (lowest, highest), or nothing."""
    return field(default=default, metadata={"label": label, "help": help, **allowed})


def _cutoff(default: float, label: str, help: str) -> Any:
    return choice(default, label, help, bounds=(0.001, 100.0))


@dataclass(frozen=True)
class Settings:
    """The defaults are the preset `recommended`."""

    methods: tuple[str, ...] = choice(
        METHODS, "Methods", "The methods that give each item a letter.", choices=METHOD_NAMES
    )
    flag_rule: Literal["any", "two", "all", "mh", "sibtest", "lr"] = choice(
        "any",
        "Flag an item on the word of",
        "Asking for more methods gives fewer false flags, and misses more.",
        choices={"any": "Any method", "two": "At least two methods", "all": "All methods", **METHOD_NAMES},
    )
    purify: Literal["iterative", "two-step", "none"] = choice(
        "iterative",
        "Purification",
        "Takes flagged items out of the score on which examinees are matched.",
        choices={"iterative": "Until it settles", "two-step": "Once", "none": "None"},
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
            raise InputError(f"Choose one or more of the methods {', '.join(METHODS)}.")
        object.__setattr__(self, "methods", tuple(method for method in METHODS if method in methods))
        for setting in fields(self)[1:]:
            check(setting, getattr(self, setting.name))
        for prefix in ("mh", "sibtest", "lr", "smd"):
            b, c = getattr(self, f"{prefix}_b"), getattr(self, f"{prefix}_c")
            if c < b:
                raise InputError(
                    f"The cut-off for C ({prefix}_c, {c:g}) must not be below that for B ({b:g})."
                )
        if self.flag_rule == "two" and len(self.methods) < 2:
            raise InputError("Flagging by two methods needs two methods. Add one, or change the flag rule.")
        if self.flag_rule in METHODS and self.flag_rule not in self.methods:
            name = METHOD_NAMES[self.flag_rule]
            raise InputError(f"{name} flags the items but is switched off. Add it, or change the flag rule.")

    def cutoffs(self, method: str, *, partial_credit: bool = False) -> tuple[float, float]:
        """Where B and C start for a method's effect size."""
        if partial_credit:
            return (self.ordinal_lr_b, math.inf) if method.startswith("lr") else (self.smd_b, self.smd_c)
        others = {"mh": (self.mh_b, self.mh_c), "sibtest": (self.sibtest_b, self.sibtest_c)}
        return others.get(method, (self.lr_b, self.lr_c))


def check(field: Field[Any], value: Any) -> None:
    """Refuses a value that a field made by `choice` does not allow."""
    about, default = field.metadata, field.default
    if "choices" in about:
        valid, wanted = value in tuple(about["choices"]), f"one of {', '.join(about['choices'])}"
    elif "bounds" in about:
        low, high = about["bounds"]
        valid = (
            isinstance(value, Real)
            and low <= value <= high
            and (value == round(value) or isinstance(default, float))
        )
        wanted = f"a {'whole ' if isinstance(default, int) else ''}number from {low:,} to {high:,}"
    else:
        valid, wanted = value in (True, False), "True or False"
    if not valid:
        raise InputError(f"{about['label']} ({field.name}) must be {wanted}, not {value!r}.")


PRESETS = {
    "recommended": Settings(),
    "papers": Settings(
        purify="none", sibtest_variance="separate", lr_balance_groups=False, lr_min_log_odds=0.0
    ),
    "ets": Settings(methods=("mh",), purify="two-step", mh_strict_c=True),
}


def preset_of(settings: Settings) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == settings), None)
