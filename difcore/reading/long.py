"""Files with one row for each examinee and item."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.column import Column, Mask
from difcore.reading.recipe import NO_ROW, Recipe
from difcore.reading.table import Table


def widen(table: Table, recipe: Recipe) -> Table:
    """One row per examinee. Other columns stay if they have one value for each examinee."""
    *id_names, item_name, response_name = recipe.long
    ids, names, responses = map(table.column, (id_names[-1], item_name, response_name))
    for name, column in ((id_names[-1], ids), (item_name, names)):
        if (blank := column.holds("")).any():
            raise InputError("long_row_incomplete", column=name, **table.where(column.spread(blank).argmax()))
    limits.check(len(names.values), 4 * limits.ITEMS, "items", column=item_name)
    item, item_rows = _by_appearance(_meanings(names))
    items = [cells.label(names.labels.get(names.at(row), names.at(row))) for row in item_rows]
    examinee, first_rows = _examinees(table, id_names)
    limits.check(len(items) * len(first_rows), limits.CELLS, "pairs of examinee and item", file=table.name)

    no_row = len(responses.values)
    grid = np.full(len(items) * len(first_rows), no_row, np.min_scalar_type(no_row))
    places = np.multiply(item, len(first_rows), dtype=np.int32)
    places += examinee
    grid[places] = responses.codes
    if repeats := len(table) - np.count_nonzero(grid != no_row):
        # Where many pairs recur, the ids may start again in each group.
        if 20 * repeats > len(table) and (
            groups := [name for name in recipe.group if name not in recipe.long]
        ):
            with suppress(InputError):
                return widen(table, replace(recipe, long=(groups[0], *recipe.long)))
        order = np.argsort(places, kind="stable")
        twin = int(np.argmax(np.diff(places[order]) == 0))
        first, second = order[twin : twin + 2]
        pair = {"item": names.at(first), "examinee": ids.at(first)}
        raise InputError("long_pair_twice", **pair, **table.where(first), other=table.rows[second])
    by_item = grid.reshape(len(items), len(first_rows))
    _refuse_split_examinees(table, id_names, first_rows, by_item != no_row)

    used = set(map(table.find, recipe.long))
    needed = set(map(table.find, recipe.person_columns))
    columns = {}
    for name, column in table.columns.items():
        if name in map(table.find, id_names):
            columns[name] = column.take(first_rows)
        elif name not in used and (name in needed or not needed):
            own_rows, clash = _one_row_each(column, examinee, first_rows)
            if clash is None:
                columns[name] = column.take(own_rows)
            elif name in needed:
                other = own_rows[examinee[clash]]
                facts = {"column": name, "value": column.at(other), "other_value": column.at(clash)}
                facts |= {"examinee": ids.at(clash)}
                raise InputError("long_values_clash", **facts, **table.where(other), other=table.rows[clash])
    for name, codes in zip(items, by_item, strict=True):
        if name in columns:
            raise InputError("long_item_is_column", file=table.name, item=name)
        columns[name] = responses.or_else(NO_ROW, codes)
    return replace(table, columns=columns, rows=table.rows[first_rows], items=tuple(items))


def _meanings(column: Column) -> NDArray[Any]:
    """A number for each row, which is the same where values differ only in spelling."""
    few = len(column.values) <= 4 * limits.ITEMS
    return _numbered(
        column, pa.array(list(map(cells.fold, column.texts)), pa.string()) if few else column.strings
    )


def _numbered(column: Column, spellings: Any) -> NDArray[Any]:
    same = pc.dictionary_encode(spellings)
    unchanged = len(same.dictionary) == len(column.values)
    return column.codes if unchanged else column.spread(same.indices, column.codes.dtype)


def _examinees(table: Table, id_names: Sequence[str]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    *within, ids = map(table.column, id_names)
    numbers = _numbered(ids, pc.replace_substring_regex(ids.strings, r"(\.0+|,00?)$", ""))
    for column in within:
        numbers = pd.factorize(numbers.astype(np.int64) * len(column.values) + _meanings(column))[0]
    return _by_appearance(numbers)


def _by_appearance(numbers: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """Renumbers the rows in order of first appearance, and gives the first row of each number."""
    first_rows = np.full(int(numbers.max()) + 1, len(numbers), np.int32)
    np.minimum.at(first_rows, numbers, np.arange(len(numbers), dtype=np.int32))
    order = np.argsort(first_rows)
    in_order = (np.diff(order) > 0).all()
    return numbers if in_order else np.argsort(order).astype(numbers.dtype).take(numbers), first_rows[order]


def _refuse_split_examinees(
    table: Table, id_names: Sequence[str], first_rows: NDArray[np.int32], seen: Mask
) -> None:
    """Ids may differ in case alone. But if no two such ids share an item, they look like one examinee's."""
    *within, ids = map(table.column, id_names)
    lowered = np.asarray(pc.dictionary_encode(pc.utf8_lower(ids.strings)).indices)[ids.codes[first_rows]]
    keys = np.array([lowered, *(_meanings(column)[first_rows] for column in within)])
    order = np.lexsort(keys)
    twins = np.flatnonzero(~np.diff(keys[:, order]).any(axis=0))
    one, other = order[twins], order[twins + 1]
    if len(twins) and not (seen[:, one] & seen[:, other]).any():
        first, second = first_rows[one[0]], first_rows[other[0]]
        both = {"first": ids.at(first), "second": ids.at(second)}
        raise InputError("long_ids_alike", **both, **table.where(first), other=table.rows[second])


def _one_row_each(
    column: Column, examinee: NDArray[np.int32], first_rows: NDArray[np.int32]
) -> tuple[NDArray[np.int32], int | None]:
    """For each examinee a row that holds their value, and a row that contradicts one, if there is any."""
    own_rows, meaning, blank = first_rows.copy(), _meanings(column), column.holds("")
    filled = ~column.spread(blank) if blank.any() else True
    if blank.any():
        own_rows[examinee[filled]] = np.flatnonzero(filled)
    clashes = filled & (meaning != meaning[own_rows].take(examinee))
    return own_rows, int(clashes.argmax()) if clashes.any() else None
