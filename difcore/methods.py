"""Each method's description. The settings, the results and every page loop over these."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Effect:
    """An effect size: its column, its symbol, the settings of its cut-offs, and the decimals to show."""

    column: str
    symbol: str
    cutoffs: tuple[str, ...]
    places: int = 3


@dataclass(frozen=True, eq=False)
class Method:
    """One way to class items. `columns` are its statistics in the results, with their labels.

    An item is easier for the focal group where `sign` times the column `direction` is positive.
    Without a `direction`, the effect size itself has that sign.
    """

    name: str
    title: str
    short: str
    columns: Mapping[str, str]
    right_wrong: Effect
    partial_credit: Effect
    sign: int = 1
    direction: str = ""

    def effect(self, partial_credit: bool) -> Effect:
        return self.partial_credit if partial_credit else self.right_wrong


MH = Method(
    "mh",
    "Mantel-Haenszel",
    "MH",
    {"mh_delta": "Δ", "mh_se": "SE", "mh_chi2": "χ²", "mh_p": "p"},
    Effect("mh_delta", "Δ", ("mh_b", "mh_c"), places=2),
    Effect("mh_smd", "Gap in SDs", ("smd_b", "smd_c")),
)
SIBTEST = Method(
    "sibtest",
    "SIBTEST",
    "SIBTEST",
    {"sibtest_beta": "β", "sibtest_se": "SE", "sibtest_p": "p", "sibtest_share_used": "share used"},
    Effect("sibtest_beta", "β", ("sibtest_b", "sibtest_c")),
    Effect("sibtest_smd", "β in SDs", ("smd_b", "smd_c")),
    sign=-1,
)
LR = Method(
    "lr",
    "Logistic regression",
    "LR",
    {"lr_delta_r2": "ΔR²", "lr_log_odds": "log odds ratio", "lr_chi2": "χ²", "lr_p": "p"},
    Effect("lr_delta_r2", "ΔR²", ("lr_b", "lr_c")),
    Effect("lr_delta_r2", "McFadden's ΔR²", ("ordinal_lr_b",)),
    direction="lr_log_odds",
)
# Logistic regression's second test. It gets a class, but is no method of its own.
NONUNIFORM = Method(
    "lr_nonuniform",
    "Non-uniform DIF",
    "Non-uniform",
    {"lr_nonuniform_delta_r2": "ΔR²", "lr_nonuniform_chi2": "χ²", "lr_nonuniform_p": "p"},
    Effect("lr_nonuniform_delta_r2", "ΔR²", LR.right_wrong.cutoffs),
    Effect("lr_nonuniform_delta_r2", "McFadden's ΔR²", LR.partial_credit.cutoffs),
)

# The ability model is no method: it gives no class, and flags nothing.
MODEL_COLUMNS = {"model_gap": "Model's gap", "model_se": "Model's SE", "model_p": "Model's p"}

METHODS = {method.name: method for method in (MH, SIBTEST, LR)}
CLASSED = {**METHODS, NONUNIFORM.name: NONUNIFORM}
METHOD_NAMES = {name: method.title for name, method in METHODS.items()}
