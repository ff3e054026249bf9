"""From each shape of file to one row per examinee and one column per item."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import cells
from difcore.reading.column import Column, Mask
from difcore.reading.groups import labels_of, rows_with
from difcore.reading.long import widen
from difcore.reading.recipe import FILE, Recipe
from difcore.reading.roster import refuse_repeated_ids
from difcore.reading.rows import refuse_unknown_rows, without_other_rows
from difcore.reading.strings import split_strings
from difcore.reading.table import Table


def arrange(tables: Sequence[Table], recipe: Recipe) -> list[Table]:
    """One part for each file, or for each form of an item map, without the rows that the user leaves out."""
    refuse_unknown_rows(tables, recipe)
    tables = [without_other_rows(table, recipe) for table in tables]
    if len(tables) > 1:
        tables = list(map(_with_file_column, tables, file_labels(tables, recipe)))
    for name, values in (*recipe.leave_out.items(), *recipe.keep_only.items(), *recipe.merge.items()):
        for value in values:
            if not any(rows_with(table.column(name), [value]).any() for table in tables):
                found = sorted(set(labels_of(tables[0].column(name))), key=cells.natural_order)
                raise InputError("no_such_value", column=name, value=value, values=found)
    parts = list(_named_alike(_reshape(table, recipe) for table in tables))
    if recipe.id:
        refuse_repeated_ids(parts, recipe.id[0])
    return [form for part in parts for form in _forms(part, recipe)] if recipe.item_map else parts


def file_labels(tables: Sequence[Table], recipe: Recipe) -> Sequence[str]:
    labels = recipe.file_labels or [PurePath(table.name).stem for table in tables]
    if len(labels) != len(tables) or len(set(map(cells.fold, labels)) - {""}) != len(labels):
        raise InputError("files_alike", count=len(tables), labels=labels)
    return labels


def _named_alike(tables: Iterable[Table]) -> Iterator[Table]:
    """Names that differ between the files only in case take the first file's spelling."""
    spelling: dict[str, str] = {}
    for table in tables:
        times = Counter(map(str.casefold, table.columns))
        names = {
            name: spelling.setdefault(name.casefold(), name) if times[name.casefold()] == 1 else name
            for name in table.columns
        }
        yield replace(
            table,
            columns={names[name]: column for name, column in table.columns.items()},
            repeated={names.get(name, name): title for name, title in table.repeated.items()},
            key={names[name]: answer for name, answer in table.key.items()},
            items=tuple(names[name] for name in table.items),
        )


def _with_file_column(table: Table, label: str) -> Table:
    own = {f"{name} (column)" if name.casefold() == FILE else name: c for name, c in table.columns.items()}
    return replace(table, columns={FILE: Column.constant(label, len(table)), **own})


def _reshape(table: Table, recipe: Recipe) -> Table:
    reasons = {}
    # The reasons name no value, since a value may be someone's id.
    for name, values in recipe.leave_out.items():
        reasons[Note("excluded", column=name)] = rows_with(table.column(name), values)
    for name, values in recipe.keep_only.items():
        reasons[Note("not_selected", column=name)] = ~rows_with(table.column(name), values)
    key_rows = _key_rows(table, recipe.key_row)
    if reasons:
        table = table.without({reason: rows & ~key_rows for reason, rows in reasons.items()})
    if recipe.long and len(table):
        table = widen(table, recipe)
    elif recipe.string is not None and len(table):
        table = split_strings(table, recipe)
    if recipe.key_row is None:
        return table
    key_rows = _key_rows(table, recipe.key_row)
    row, *others = np.flatnonzero(key_rows)
    if others:
        raise InputError("two_key_rows", mark=recipe.key_row, **table.where(row), other=table.rows[others[0]])
    key = {name: column.at(row) for name, column in table.columns.items()}
    return replace(table.take(~key_rows), key=key)


def _key_rows(table: Table, mark: str | None) -> Mask:
    rows = np.zeros(len(table), bool)
    if mark is None:
        return rows
    for column in table.columns.values():
        if (holds := column.holds(cells.trim(mark))).any():
            rows |= column.spread(holds)
    if not rows.any():
        raise InputError("no_key_row", file=table.name, mark=mark)
    return rows


def form_column(table: Table, recipe: Recipe) -> str:
    """The column whose values the item map names."""
    return recipe.form or (FILE if FILE in table.columns or not recipe.group else recipe.group[0])


def _forms(table: Table, recipe: Recipe) -> list[Table]:
    """The rows of each form, with its columns renamed to the items that they hold."""
    name = form_column(table, recipe)
    selector = table.column(name)
    items = {item for _, _, item, _ in recipe.item_map}
    forms, unmapped = [], np.ones(len(table), bool)
    for form in dict.fromkeys(cells.fold(entry[0]) for entry in recipe.item_map):
        rows = rows_with(selector, [form]) & unmapped
        if not rows.any():
            continue
        unmapped &= ~rows
        entries = [entry[1:] for entry in recipe.item_map if cells.fold(entry[0]) == form]
        for column, _, _ in entries:
            table.column(column)
        renamed = {table.find(column): item for column, item, _ in entries}
        part = table.take(rows)
        columns = {
            renamed.get(own, own): c for own, c in part.columns.items() if own in renamed or own not in items
        }
        key = {item: key or table.key.get(table.find(column) or "", "") for column, item, key in entries}
        forms.append(replace(part, columns=columns, key=key, items=tuple(key), left_out={}, notes=()))
    named = unmapped & selector.spread([bool(label) for label in labels_of(selector)], bool)
    if named.any():
        row = int(named.argmax())
        raise InputError("form_not_mapped", form=selector.at(row), column=name, **table.where(row))
    # What was left out is counted once, on a part without rows.
    rest = table.only(recipe.person_columns).without({Note("no_form", column=name): unmapped})
    return [*forms, replace(rest.take(np.zeros(len(rest), bool)), items=())]
