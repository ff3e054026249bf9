"""What a file is, and how it is laid out, by what its cells hold."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from difcore.errors import InputError
from difcore.reading import cells, side
from difcore.reading.column import Column
from difcore.reading.rows import KEY_MARK
from difcore.reading.source import Source
from difcore.reading.table import Table
from pages.loading.items import holds_numbers, item_like

_FEWEST_ITEMS = 4  # a table with fewer columns that could be items is no wide table of responses
_SMALL = 50_000_000


@dataclass(frozen=True)
class Shape:
    """At most one of these is set; neither, for one column per item."""

    long: tuple[str, ...] = ()
    string: str | None = None


def propose_roles(files: Sequence[Source]) -> dict[str, Source]:
    """The "key" and the "groups" among files that came together. The largest holds responses."""
    *smaller, largest = sorted(files, key=lambda file: file.size)
    roles = {}
    for file in (file for file in smaller if file.size < _SMALL):
        with suppress(InputError):
            table = side.read_beside(file)
            if file.size < largest.size / 2 and _is_key(table):
                roles["key"] = file
            elif (
                _ids(table)
                and len(item_like(table.columns)) < _FEWEST_ITEMS
                and propose_shape(table) == Shape()
            ):
                roles["groups"] = file
    return roles


def _is_key(table: Table) -> bool:
    with suppress(InputError):
        return bool(side.read_key(table))
    return False


def _ids(table: Table) -> list[str]:
    return [name for name, column in table.columns.items() if len(column.values) > 0.9 * len(table)]


def propose_ids(table: Table, roster: Table) -> tuple[str | None, str | None]:
    """The columns by which the two can be joined: one that both have, or else the first of ids in each."""
    theirs = _ids(roster)
    shared = next((name for name in theirs if table.find(name)), None)
    return (
        (table.find(shared), shared) if shared else (next(iter(_ids(table)), None), next(iter(theirs), None))
    )


def lacks_header(table: Table) -> bool:
    """Whether most columns' names are values that they also hold."""
    named = ((table.repeated.get(name, name), column) for name, column in table.columns.items())
    return 2 * sum(len(own.values) < 80 and name in own.texts for name, own in named) > len(table.columns)


def propose_key_row(table: Table) -> str | None:
    """The text that marks a key among the first rows or the last."""
    rows = [*range(min(3, len(table))), len(table) - 1]
    texts = (column.at(row) for column in table.columns.values() if not column.is_numeric for row in rows)
    return next(filter(KEY_MARK.fullmatch, texts), None)


def propose_shape(table: Table) -> Shape:
    if len(item_like(table.columns)) >= 2 * _FEWEST_ITEMS:
        return Shape()
    string = next((name for name, column in table.columns.items() if _holds_strings(column)), None)
    return Shape(string=string) if string else Shape(long=_long(table))


def _holds_strings(column: Column) -> bool:
    if len(column.values) < min(20, len(column.codes) / 2):
        return False
    strings = [cells.as_text(value) for value in column.values[:300].tolist()]
    length, times = Counter(map(len, strings)).most_common(1)[0]
    first = {text[:1] for text in strings}
    alphabet = Counter("".join(strings).upper())
    few = sum(count for _, count in alphabet.most_common(6)) > 0.9 * alphabet.total()
    return length >= 5 and times > len(strings) / 2 and few and len(first) > 1


def _long(table: Table) -> tuple[str, ...]:
    """Examinee and item are the columns whose pairs fill a grid once. The response varies within both."""
    sizes = {
        name: len(own.values) for name, own in table.columns.items() if 1 < len(own.values) <= len(table) / 2
    }
    by_size, found = sorted(sizes, key=sizes.__getitem__, reverse=True), []
    for examinee in by_size[:3]:
        rows = np.flatnonzero(table.columns[examinee].codes < 100)[:50_000]
        some = pd.DataFrame({name: table.columns[name].codes[rows] for name in list(sizes)[:30]})
        smaller = [name for name in some.columns if sizes[name] < sizes[examinee] and examinee in some]
        # The second kind of key is for ids that start again in each group.
        restarting = [
            (group, item) for group, item in permutations(smaller[:8], 2) if sizes[group] < sizes[item]
        ]
        for *within, item in [*zip(smaller), *restarting]:
            grid = some[[*within, examinee, item]]
            filled = len(some) / math.prod(grid.nunique().tolist())
            if filled > 0.1 and grid.duplicated().mean() < min(0.05, filled / 10):
                responses = _responses(some, [*within, examinee], item, table)
                found += [
                    ((not within, filled, not holds_numbers(table.columns[item])), (*grid.columns, r))
                    for r in responses[:1]
                ]
    return max(found, key=lambda each: each[0], default=(0, ()))[1]


def _responses(some: pd.DataFrame, examinee: list[str], item: str, table: Table) -> list[str]:
    """The columns of few values that belong to neither examinee nor item; scores first."""
    varies = [some.groupby(by).nunique().mean() > 1.2 for by in (examinee, item)]
    names = [
        name for name in some.columns if all(own.get(name) for own in varies) and some[name].nunique() <= 80
    ]
    return sorted(names, key=lambda name: (not holds_numbers(table.columns[name]), some[name].nunique()))
