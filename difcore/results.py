"""The table of results: one row per item."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from difcore.plan import Pair
from difcore.purification import Pass, Purified
from difcore.rules import FLAGGED, LETTERS, NOT_ANALYZED, VERDICTS, B
from difcore.settings import METHOD_NAMES, METHODS, Settings

Row = Mapping[str, Any]

STATISTICS = {
    "mh": ("mh_delta", "mh_se", "mh_chi2", "mh_p"),
    "sibtest": ("sibtest_beta", "sibtest_se", "sibtest_p", "sibtest_share_used"),
    "lr": ("lr_delta_r2", "lr_log_odds", "lr_chi2", "lr_p"),
    "lr_nonuniform": ("lr_nonuniform_delta_r2", "lr_nonuniform_chi2", "lr_nonuniform_p"),
}


def results_table(items: tuple[str, ...], pair: Pair, purified: Purified, settings: Settings) -> pd.DataFrame:
    counts, ruling = purified.last.counts, purified.last.ruling
    enough = counts.seen_by(settings.min_group)
    estimates = purified.last.estimates.values()
    found = {name: values[0] for estimate in estimates for name, values in estimate.statistics.items()}
    found |= {f"{method}_p_adjusted": p[0] for method, p in ruling.p.items()}

    def statistics(*names: str) -> dict[str, Any]:
        return {name: np.where(enough, found.get(name, np.nan), np.nan) for name in names}

    columns: dict[str, Any] = {
        "item": list(items),
        **{name: [label] * len(items) for name, label in vars(pair).items()},
        "n_reference": counts.seen[:, 0],
        "n_focal": counts.seen[:, 1],
        "verdict": [VERDICTS[verdict] for verdict in ruling.verdict[0]],
        "favors": [("", pair.focal, pair.reference)[direction] for direction in ruling.direction[0]],
        "note": _notes(purified.last, pair, settings),
        "in_matching_score": counts.anchor[0],
        **statistics("std_p_dif"),
    }
    for method, names in STATISTICS.items():
        columns[f"{method}_class"] = [LETTERS[letter] for letter in ruling.classes[method][0]]
        columns |= statistics(*names, *([f"{method}_p_adjusted"] if settings.adjust != "none" else []))
    columns |= statistics("mh_smd", "mh_smd_se", "sibtest_smd") | {
        "score_range": counts.ranges,
        "severity": ruling.severity[0],
        "flagged_unpurified": purified.flagged_at_first[0],
    }
    return pd.DataFrame(columns, copy=False)


def worst_first(row: Row) -> tuple[float, ...]:
    """A sort key: by verdict, highest class, number of methods that flag, severity, then the gap."""
    classes = [LETTERS.index(row[f"{method}_class"]) for method in METHODS]
    gap = 0 if math.isnan(row["std_p_dif"]) else abs(row["std_p_dif"])
    flags = sum(letter >= B for letter in classes)
    return VERDICTS.index(row["verdict"]), -max(classes), -flags, -row["severity"], -gap


def _notes(last: Pass, pair: Pair, settings: Settings) -> list[str]:
    counts, ruling = last.counts, last.ruling
    notes = [""] * len(counts.ranges)
    lacking = {method: ruling.classes[method][0] == 0 for method in settings.methods}
    for item in np.flatnonzero(np.any(list(lacking.values()), axis=0)).tolist():
        reasons = [
            f"{METHOD_NAMES[method]} has no estimate: {_why_not(method, last, item)}."
            for method in settings.methods
            if lacking[method][item]
        ]
        seen = zip((pair.reference, pair.focal), counts.seen[item], strict=True)
        small = " and ".join(f'"{label}" ({size})' for label, size in seen if size < settings.min_group)
        if small:
            reasons = [f"Fewer than {settings.min_group} examinees saw the item in {small}."]
        elif ruling.verdict[0, item] == NOT_ANALYZED:
            if counts.forms[item].max() < 0:
                reasons = ["Those who saw the item could not be matched across the groups."]
            elif np.isnan(last.estimates["mh"].statistics["std_p_dif"][0, item]):
                reasons = ["No score level holds both groups."]
            elif counts.item_sd[0, item] == 0:
                reasons = ["Everyone has the same score on the item."]
        notes[item] = " ".join(reasons)
    for item in np.flatnonzero((ruling.verdict[0] == FLAGGED) & (ruling.severity[0] == 0)).tolist():
        notes[item] = f"Flagged for non-uniform DIF alone. {notes[item]}".strip()
    return notes


def _why_not(method: str, last: Pass, item: int) -> str:
    if method == "mh":
        return "at each shared score level everyone answered alike"
    if method == "lr":
        return "score and group separate the answers, so the model has no finite fit"
    share = last.estimates["sibtest"].statistics["sibtest_share_used"][0, item]
    if np.isnan(share):
        return "the matching items' reliability is not positive in both groups"
    return (
        "answers do not vary at the score levels it uses"
        if share
        else "no score level has enough of both groups"
    )
