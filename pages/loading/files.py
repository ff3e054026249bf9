"""What a file is, and how it is laid out, by what its cells hold."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations, product
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from difcore.errors import InputError
from difcore.reading import cells, side
from difcore.reading.column import Column
from difcore.reading.roster import ids_in
from difcore.reading.rows import KEY_MARK
from difcore.reading.source import Source
from difcore.reading.table import Table
from pages.loading.items import holds_numbers, item_like

_FEWEST_ITEMS = 4  # a table with fewer columns that could be items is no wide table of responses
_SAYS_NOTHING = re.compile(r"(19|20)\d\d|keys?|answers?|responses?|results?|data")
_SMALL = 50_000_000


@dataclass(frozen=True)
class Shape:
    """At most one of these is set; neither, for one column per item."""

    long: tuple[str, ...] = ()
    string: str | None = None


def propose_roles(files: Sequence[Source]) -> dict[str, Source]:
    """The "key" and the "groups" among files that came together, as long as one is left for the responses."""
    roles, largest = {}, max(file.size for file in files)
    for file in (file for file in files if file.size < _SMALL):
        with suppress(InputError):
            table = side.read_beside(file)
            if file.size < largest / 2 and _is_key(table):
                roles[file] = "key"
            elif (
                _ids(table)
                and len(item_like(table.columns)) < _FEWEST_ITEMS
                and propose_shape(table) == Shape()
            ):
                roles[file] = "groups"
    alone = {role: file for file, role in roles.items() if list(roles.values()).count(role) == 1}
    return alone if len(alone) < len(files) else {role: file for role, file in alone.items() if role == "key"}


def _is_key(table: Table) -> bool:
    with suppress(InputError):
        return bool(side.read_key(table))
    return False


def _ids(table: Table) -> list[str]:
    return [name for name, column in table.columns.items() if len(column.values) > 0.9 * len(table)]


def propose_ids(table: Table, roster: Table) -> tuple[str | None, str | None]:
    """The two columns whose values agree most. Row numbers agree too, so they come last."""

    def agreement(own: str, theirs: str) -> tuple[bool, bool, float]:
        share = float(np.asarray(pc.is_in(ids_in(table, own)[:300], known[theirs], skip_nulls=True)).mean())
        return share > 0.5, not (_counts_rows(table, own) and _counts_rows(roster, theirs)), share

    known = {name: ids_in(roster, name) for name in _ids(roster)[:5] if name not in roster.repeated}
    varied = [
        name for name, own in table.columns.items() if len(own.values) > 20 and name not in table.repeated
    ]
    pairs = list(product(varied[:8], known))
    return max(pairs, key=lambda pair: agreement(*pair)) if pairs else (None, None)


def _counts_rows(table: Table, name: str) -> bool:
    return all(table.columns[name].at(row) == str(row + 1) for row in range(min(len(table), 10)))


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


def _gist(name: str) -> tuple[object, ...]:
    """What a file's name says of its test and its role: equal for Math 6 key and math06_2027_key."""
    words = re.findall(r"\d+|[^\W\d_]+", PurePath(name).stem.casefold())
    own = (word.lstrip("0") for word in words if not _SAYS_NOTHING.fullmatch(word))
    return bool({"key", "keys"} & {*words}), *own


def propose_matches(wanted: Sequence[str], present: Sequence[str]) -> dict[str, str]:
    """For each wanted name, the one present that says the same. Another grade's file is no match."""
    if len(wanted) == len(present) == 1:
        return {wanted[0]: present[0]}
    found = {}
    for likeness in (_gist, lambda name: PurePath(name).name):
        for name in wanted:
            rivals, same = (
                [each for each in own if likeness(each) == likeness(name)] for own in (wanted, present)
            )
            if len(rivals) == len(same) == 1:
                found[name] = same[0]
    return found


def propose_keys(files: Sequence[Source]) -> tuple[dict[Source, Source | None], list[Source]]:
    """For files that are a test each: each one's key, if one is named after it; and the keys left over."""
    keys = {}
    for file in (file for file in files if file.size < max(each.size for each in files) / 2):
        with suppress(InputError):
            if _is_key(side.read_beside(file)):
                keys[file.name] = file
    tests = [file for file in files if file not in keys.values()]
    wanted = {file: f"{PurePath(file.name).stem} key.csv" for file in tests}
    named = propose_matches(list(wanted.values()), list(keys))
    own = {file: keys.get(named.get(name, "")) for file, name in wanted.items()}
    return own, [key for key in keys.values() if key not in own.values()]
