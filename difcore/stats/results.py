"""The table of results: one row per item."""

import math
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from difcore.methods import CLASSED, METHODS, MH, MODEL_COLUMNS, SIBTEST, Method
from difcore.notes import Note
from difcore.settings import Settings
from difcore.stats.plan import Pair
from difcore.stats.purification import Pass, Purified
from difcore.stats.rules import FLAGGED, LETTERS, NO_CLASS, NOT_ANALYZED, VERDICTS, B

Row = Mapping[str, Any]


def results_table(items: tuple[str, ...], pair: Pair, purified: Purified, settings: Settings) -> pd.DataFrame:
    """All columns but `note`, which is worded from `item_notes`."""
    counts, ruling = purified.last.counts, purified.last.ruling
    enough = counts.enough(settings)[0]
    found = {name: values[0] for name, values in purified.last.statistics.items()}
    found |= {f"{method}_p_adjusted": p[0] for method, p in ruling.p.items()}

    def statistics(*names: str) -> dict[str, Any]:
        return {name: np.where(enough, found.get(name, np.nan), np.nan) for name in names}

    favored = {0: "", 1: pair.focal, -1: pair.reference}
    columns: dict[str, Any] = {
        "item": list(items),
        **{name: [label] * len(items) for name, label in vars(pair).items()},
        "n_reference": counts.seen[:, 0],
        "n_focal": counts.seen[:, 1],
        "verdict": [VERDICTS[verdict] for verdict in ruling.verdict[0]],
        "favors": [favored[direction] for direction in ruling.direction[0]],
        "in_matching_score": counts.anchor[0],
        **statistics("std_p_dif"),
    }
    for name, method in CLASSED.items():
        columns[f"{name}_class"] = [LETTERS[letter] for letter in ruling.classes[name][0]]
        columns |= statistics(*method.columns)
        if settings.adjust != "none":
            columns |= statistics(f"{name}_p_adjusted")
    columns |= statistics("mh_smd", "mh_smd_se", "sibtest_smd") | {
        "score_range": counts.ranges,
        "severity": ruling.severity[0],
        "flagged_unpurified": purified.flagged_at_first[0],
        **statistics(*MODEL_COLUMNS),
    }
    return pd.DataFrame(columns, copy=False)


def worst_first(row: Row) -> tuple[float, ...]:
    """A sort key: by verdict, highest class, number of methods that flag, severity, then the gap."""
    classes = [LETTERS.index(row[f"{method}_class"]) for method in METHODS]
    gap = 0 if math.isnan(row["std_p_dif"]) else abs(row["std_p_dif"])
    flags = sum(letter >= B for letter in classes)
    return VERDICTS.index(row["verdict"]), -max(classes), -flags, -row["severity"], -gap


def item_notes(items: tuple[str, ...], last: Pass, settings: Settings) -> dict[str, tuple[Note, ...]]:
    """Why a method has no estimate, for the items that have something to say."""
    ruling, notes = last.ruling, {}
    lacking = np.array([ruling.classes[name][0] == NO_CLASS for name in settings.methods])
    for item in np.flatnonzero(lacking.any(axis=0)).tolist():
        if common := _why_none(last, item, settings):
            notes[items[item]] = [common]
        else:
            methods = compress(settings.running, lacking[:, item])
            notes[items[item]] = [_why_not(method, last, item) for method in methods]
    for item in np.flatnonzero((ruling.verdict[0] == FLAGGED) & (ruling.severity[0] == 0)).tolist():
        notes.setdefault(items[item], []).insert(0, Note("nonuniform_alone"))
    return {item: tuple(found) for item, found in notes.items()}


def _why_none(last: Pass, item: int, settings: Settings) -> Note | None:
    """What keeps all the methods from an estimate, if one thing does."""
    seen, fewest = last.counts.seen[item].tolist(), settings.min_group
    if min(seen) < fewest:
        who = "both" if max(seen) < fewest else "reference" if seen[0] < fewest else "focal"
        return Note(f"too_few_{who}", fewest=fewest, n_reference=seen[0], n_focal=seen[1])
    if last.ruling.verdict[0, item] != NOT_ANALYZED:
        return None
    if settings.strict_minimums and last.counts.apart[0]:
        return Note("hardly_overlap")
    if settings.strict_minimums and (size := last.counts.effective[item].min()) < fewest:
        return Note("too_few_effective", fewest=fewest, size=int(size))
    if last.counts.forms[item].max() < 0:
        return Note("item_unmatched")
    if np.isnan(last.statistics["std_p_dif"][0, item]):
        return Note("no_shared_level")
    return Note("item_constant") if last.counts.by_form[0, item].summed((0, 1)).variance == 0 else None


def _why_not(method: Method, last: Pass, item: int) -> Note:
    if method is not SIBTEST:
        return Note("levels_constant" if method is MH else "separation", method=method.title)
    share = last.statistics["sibtest_share_used"][0, item]
    kind = "unreliable" if np.isnan(share) else "used_levels_constant" if share else "no_usable_level"
    return Note(kind, method=method.title)
