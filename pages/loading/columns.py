"""What each column is likely to be, for the user to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from difcore.reading import cells
from difcore.reading.column import Column
from difcore.reading.groups import labels_of
from difcore.reading.recipe import FILE
from difcore.reading.table import Table
from pages.loading import names as named
from pages.loading.items import holds_numbers, likely_items, possible_items

_MOST_GROUPS = 60


@dataclass(frozen=True)
class Columns:
    """`categories` are the other columns of few values, likeliest group first, and `group` is that one if
    its name says so. `measures` are the other columns of numbers. `weights` are those of them that
    are named like sampling weights, and `counts` may be numbers of examinees.
    `possible` are the items and whatever else could be one.
    Ids and names are in none of these."""

    items: tuple[str, ...]
    group: str | None
    categories: tuple[str, ...]
    measures: tuple[str, ...]
    weights: tuple[str, ...]
    counts: tuple[str, ...]
    possible: tuple[str, ...]


def propose_columns(parts: Sequence[Table]) -> Columns:
    """The likely items and groups, in tables with one row per examinee."""
    columns: dict[str, Column] = {}
    for part in sorted(parts, key=len):
        columns |= part.columns
    names = list(dict.fromkeys(name for part in parts for name in part.columns))
    columns = {name: columns[name] for name in names}
    given = list(dict.fromkeys(name for part in parts for name in part.items))
    possible = given or possible_items(
        {name: own for name, own in columns.items() if name not in parts[0].joined}
    )
    items = given or likely_items(possible, names)
    chosen = set(items)
    others = [name for name in names if name not in chosen and not _is_personal(name, columns[name])]
    shared = [name for name in others if all(name in part.columns for part in parts)]

    def variety(name: str) -> int:
        if len(columns[name].values) > 4 * _MOST_GROUPS:
            return len(columns[name].values)
        return len({cells.fold(text) for part in parts for text in part.columns[name].texts} - {""})

    categories = [
        name for name in shared if 2 - named.has(named.GROUP, name) <= variety(name) <= _MOST_GROUPS
    ]
    categories.sort(key=lambda name: (name != FILE, not named.has(named.GROUP, name), variety(name) < 2))
    constant = [name for name in shared if variety(name) == 1]  # perhaps the groups, with one missing
    sure = categories and (
        (len(categories) == 1 and not constant)
        or categories[0] == FILE
        or named.has(named.GROUP, categories[0])
    )
    measures = [name for name in shared if holds_numbers(columns[name])]
    weights = tuple(name for name in measures if named.has(named.WEIGHT, name))
    anonymous = len(others) + len(items) == len(names)
    counts = tuple(
        name
        for name in measures
        if named.COUNT.fullmatch(name) or (anonymous and _holds_counts(name, columns[name]))
    )
    group = categories[0] if sure else None
    return Columns(tuple(items), group, tuple(categories), tuple(measures), weights, counts, tuple(possible))


def propose_filters(tables: Sequence[Table]) -> dict[str, list[str]]:
    """The columns by which rows can be left out, with their values. No id is among them."""
    filters = {}
    for name in tables[0].columns:
        columns = [table.columns[name] for table in tables if name in table.columns]
        few = all(len(column.values) <= _MOST_GROUPS and not _is_personal(name, column) for column in columns)
        if few and len(columns) == len(tables):
            values = {cells.fold(label): label for column in columns for label in labels_of(column)}
            filters[name] = sorted(values.values(), key=cells.natural_order)
    return filters


def _holds_counts(name: str, column: Column) -> bool:
    """Most patterns of responses occur once."""
    commonest = cells.answer(column.texts[int(column.counts.argmax())])
    return named.has(named.COUNT, name) or (
        commonest == "1" and len(column.values) > 5 and not column.holds("0").any()
    )


def _is_personal(name: str, column: Column) -> bool:
    rows, values = len(column.codes), len(column.values)
    if (
        named.has(named.PERSON, name)
        and not named.has(named.GROUP, name)
        and values > min(rows / 3, _MOST_GROUPS)
    ):
        return True
    whole = not pc.any(pc.match_substring_regex(column.strings[:200], r"^-?\d*[.,]\d+$")).as_py()
    return values > 3 and values > 0.9 * rows and whole
