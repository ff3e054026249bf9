"""Files with one row for each examinee and item."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.column import Column
from difcore.reading.recipe import NO_ROW, Recipe
from difcore.reading.table import Table


def widen(table: Table, recipe: Recipe) -> Table:
    """One row per examinee. Other columns stay if they have one value for each examinee."""
    ids, names, responses = map(table.column, recipe.long)
    for name, column in zip(recipe.long[:2], (ids, names), strict=True):
        if (blank := column.holds("")).any():
            raise InputError("long_row_incomplete", column=name, **table.where(column.spread(blank).argmax()))
    limits.check(len(names.values), 4 * limits.ITEMS, "items", column=recipe.long[1])
    examinee, first_rows = _number_by_appearance(pc.replace_substring_regex(ids.strings, r"[.,]0+$", ""), ids)
    item, item_rows = _number_by_appearance(pa.array(list(map(cells.fold, names.texts)), pa.string()), names)
    items = [cells.label(names.labels.get(names.at(row), names.at(row))) for row in item_rows]
    limits.check(len(items) * len(first_rows), limits.CELLS, "pairs of examinee and item", file=table.name)

    no_row = len(responses.values)
    grid = np.full(len(items) * len(first_rows), no_row, np.min_scalar_type(no_row))
    places = item * len(first_rows) + examinee
    grid[places] = responses.codes
    if np.count_nonzero(grid != no_row) < len(table):
        order = np.argsort(places, kind="stable")
        twin = int(np.argmax(np.diff(places[order]) == 0))
        first, second = order[twin : twin + 2]
        pair = {"item": names.at(first), "examinee": ids.at(first)}
        raise InputError("long_pair_twice", **pair, **table.where(first), other=table.rows[second])
    by_item = grid.reshape(len(items), len(first_rows))
    _refuse_split_examinees(ids, first_rows, by_item, no_row, table)

    used = set(map(table.find, recipe.long))
    needed = set(map(table.find, recipe.person_columns))
    columns = {}
    for name, column in table.columns.items():
        if name == table.find(recipe.long[0]):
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
    values = pa.concat_arrays([responses.strings, pa.array([NO_ROW], pa.large_string())])
    for name, codes in zip(items, by_item, strict=True):
        if name in columns:
            raise InputError("long_item_is_column", file=table.name, item=name)
        columns[name] = replace(
            Column.of(values, codes), labels=responses.labels, declared=responses.declared
        )
    return replace(table, columns=columns, rows=table.rows[first_rows], items=tuple(items))


def _number_by_appearance(meanings: object, column: Column) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Numbers each row by what its value means, and gives the first row of each number."""
    same = pc.dictionary_encode(meanings)
    value_numbers, rows = np.asarray(same.indices), len(column.codes)
    by_value = np.full(len(value_numbers), rows, np.int32)
    np.minimum.at(by_value, column.codes, np.arange(rows, dtype=np.int32))
    first_rows = np.full(len(same.dictionary), rows, np.int32)
    np.minimum.at(first_rows, value_numbers, by_value)
    order = np.argsort(first_rows)
    return column.spread(np.argsort(order)[value_numbers], np.int32), first_rows[order]


def _refuse_split_examinees(
    ids: Column, first_rows: NDArray[np.int32], grid: NDArray[Any], no_row: int, table: Table
) -> None:
    """Ids may differ in case alone. But if no two such ids share an item, they look like one examinee's."""
    lowered = np.asarray(pc.dictionary_encode(pc.utf8_lower(ids.strings)).indices)[ids.codes[first_rows]]
    order = np.argsort(lowered, kind="stable")
    twins = np.flatnonzero(np.diff(lowered[order]) == 0)
    one, other = order[twins], order[twins + 1]
    if len(twins) and not ((grid[:, one] != no_row) & (grid[:, other] != no_row)).any():
        first, second = first_rows[one[0]], first_rows[other[0]]
        both = {"first": ids.at(first), "second": ids.at(second)}
        raise InputError("long_ids_alike", **both, **table.where(first), other=table.rows[second])


def _one_row_each(
    column: Column, examinee: NDArray[np.int32], first_rows: NDArray[np.int32]
) -> tuple[NDArray[np.int32], int | None]:
    """For each examinee a row that holds their value, and a row that contradicts one, if there is any."""
    filled = ~column.spread(column.holds(""))
    own_rows = first_rows.copy()
    if not filled.all():
        own_rows[examinee[filled]] = np.flatnonzero(filled)
    few = len(column.values) <= limits.GROUPS
    plain = pa.array(list(map(cells.fold, column.texts)), pa.string()) if few else column.strings
    meaning = column.spread(pc.dictionary_encode(plain).indices, column.codes.dtype)
    clashes = filled & (meaning != meaning[own_rows][examinee])
    return own_rows, int(clashes.argmax()) if clashes.any() else None
