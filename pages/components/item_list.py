"""The items of a comparison as the user's place filters and sorts them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from difcore.methods import CLASSED, MODEL_COLUMNS, NONUNIFORM
from difcore.stats.classification import highest_class
from difcore.stats.results import Row
from pages.components.place import Place, short_id
from pages.language import _
from pages.review.cases import Case
from pages.text.plain import told_apart
from pages.text.wording import VERDICT_WORDS, direction_unclear, note, verdict_words

UNFILTERED: dict[str, Any] = {
    "name": "",
    "verdicts": (),
    "classes": (),
    "flagged_by": (),
    "easier_for": (),
    "status": (),
}
STATUSES = {"operational": "Operational", "field": "Field test"}
GAP = "Gap per 100"
STATISTICS = {
    "std_p_dif": "Standardized gap",
    "score_range": "Score range",
    "severity": "Severity",
    "in_matching_score": "In matching score",
    "flagged_unpurified": "Flagged without purification",
}


def filters(case: Case) -> dict[str, tuple[str, Mapping[str, str]]]:
    """The label and the options of each filter, by its field of `Place`."""
    return {
        "verdicts": ("Verdict", VERDICT_WORDS),
        "classes": ("Highest class", {letter: letter for letter in "CBA"}),
        "flagged_by": ("Flagged by", {each.name: each.title for each in case.comparison.settings.classed}),
        "easier_for": ("Easier for", {_side(case, label): name for label, name in _easier_for(case).items()}),
        "status": ("Status", STATUSES if case.comparison.field_test else {}),
    }


def chosen(case: Case, place: Place) -> dict[str, list[str]]:
    """Each filter's values, without any that this case does not offer."""
    return {
        name: [value for value in getattr(place, name) if value in options]
        for name, (label, options) in filters(case).items()
    }


def listed_items(case: Case, place: Place) -> list[str]:
    """Worst first, unless the place sorts them."""
    wanted = {name: set(values) for name, values in chosen(case, place).items() if values}
    items = [
        item
        for item, row in case.comparison.rows.items()
        if place.name.casefold() in item.casefold()
        and all(values & _traits(case, row)[name] for name, values in wanted.items())
    ]
    title = place.sort.removeprefix("-")
    if not title or title not in (table := table_of(case, items, full=True)):
        return items
    ranks = {"Item": case.comparison.positions, "Verdict": {item: at for at, item in enumerate(items)}}
    column = table["Item"].map(ranks[title]) if title in ranks else table[title]
    return [items[at] for at in column.sort_values(ascending=title == place.sort, kind="stable").index]


def order_in_words(case: Case, items: Sequence[str], place: Place) -> str:
    title = place.sort.removeprefix("-")
    return (
        _("by {column}", column=title)
        if title and title in table_of(case, items, full=True)
        else _("worst first")
    )


def table_of(case: Case, items: Sequence[str], *, full: bool) -> pd.DataFrame:
    """The table's columns by title, without those that say nothing."""
    comparison, sides = case.comparison, _easier_for(case)
    table = pd.DataFrame([_plain(case, comparison.rows[item], sides) for item in items])
    if table.empty:
        return table
    silent = [name for name in ("Status", "Note", NONUNIFORM.short) if not table[name].any()]
    if not full and (comparison.layout.seen == comparison.layout.seen[0]).all():
        silent.append("Seen by")
    table = table.drop(columns=silent)
    if not full:
        return table
    titles: dict[str, str] = {}
    for method in comparison.settings.classed:
        effect = method.partial_credit
        own = {effect.column: effect.symbol, f"{effect.column}_se": "SE in SDs", **method.columns}
        own[f"{method.name}_p_adjusted"] = "adjusted p"
        titles |= {column: f"{method.short} {label}" for column, label in own.items()}
    titles |= MODEL_COLUMNS | STATISTICS
    rows = comparison.table.iloc[[comparison.positions[item] for item in items]].reset_index(drop=True)
    return table.join(rows.filter(list(titles)).dropna(axis=1, how="all").rename(columns=titles))


def _side(case: Case, label: str) -> str:
    """A group's id, so that a filter on it does not pass to another comparison's group."""
    return short_id(case.pair.group, label) if label else "unclear"


def _easier_for(case: Case) -> dict[str, str]:
    short = told_apart(case.names, 24)
    names = {label: short[case.name_of(label)] for label in (case.pair.reference, case.pair.focal)}
    return names | {"": "Direction unclear"}


def _traits(case: Case, row: Row) -> dict[str, set[str]]:
    return {
        "verdicts": {row["verdict"]},
        "status": {"field" if row["item"] in case.comparison.field_test else "operational"},
        "classes": {highest_class(row)},
        "flagged_by": {name for name in CLASSED if row[f"{name}_class"] > "A"},
        "easier_for": {_side(case, row["favors"])} if row["verdict"] == "flagged" else set(),
    }


def _plain(case: Case, row: Row, sides: Mapping[str, str]) -> dict[str, Any]:
    unclear = direction_unclear(row)
    return {
        "Item": row["item"],
        "Status": STATUSES["field"] if row["item"] in case.comparison.field_test else "",
        "Verdict": verdict_words(row),
        **{method.short: row[f"{method.name}_class"] for method in case.comparison.settings.running},
        "Easier for": sides[row["favors"]] if row["verdict"] == "flagged" else "",
        GAP: math.nan if unclear else 100 * abs(row["std_p_dif"]),
        NONUNIFORM.short: row[f"{NONUNIFORM.name}_class"].strip("A"),
        "Seen by": (row["n_reference"], row["n_focal"]),
        "Note": note(case, row["item"]),
    }
