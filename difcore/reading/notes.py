"""What the user should know about a file that could be read."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from difcore.errors import InputError
from difcore.reading import cells
from difcore.reading.items import Item
from difcore.reading.questions import has_stray_zeros
from difcore.reading.recipe import Recipe
from difcore.reading.shapes import form_column
from difcore.reading.table import Table

_ID = re.compile(r"^id|id$|student|examinee|candidate|person|pupil|respondent", re.IGNORECASE)


def on_files(tables: Sequence[Table], recipe: Recipe) -> Iterator[str]:
    for table in tables:
        if len(table.found.sheets) > 1 and recipe.sheet is None:
            yield f'{table.name} has several sheets; "{table.found.sheet}" was read.'
        if not recipe.long:
            yield from _copied_rows(table)


def _copied_rows(table: Table) -> Iterator[str]:
    """Only an id tells a copy from another examinee with the same answers. Copies stay, since a resample
    has them on purpose."""
    name = max(filter(_ID.search, table.columns), key=lambda n: len(table.columns[n].values), default=None)
    if name is None or not len(table) / 3 <= len((ids := table.columns[name]).values) < len(table):
        return
    first = ids.spread(np.unique(ids.codes, return_index=True)[1])
    copies = np.flatnonzero((first != np.arange(len(table))) & ~ids.spread(ids.holds("")))
    repeats = len(copies)
    for column in table.columns.values():
        copies = copies[column.codes[copies] == column.codes[first[copies]]]
    if 2 * len(copies) > repeats:
        yield (
            f'Rows that repeat an earlier row, with the same "{name}" and answers: {len(copies):,}, such as '
            f"{table.where(copies[0])} (row {table.rows[first[copies[0]]]} again). Each was counted as "
            "another examinee: delete them if they were pasted twice."
        )


def on_unpaired_items(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Iterator[str]:
    for part in () if recipe.item_map else parts:
        lacking = [name for name in names if name not in part.columns]
        if len(lacking) == len(names):
            raise InputError(
                f"{part.name} has none of the items, such as {cells.listing(lacking, most=3)}. Give "
                "the items the same names in all files, or pair them with an item map (--item-map)."
            )
        if lacking:
            yield f"Not in {part.name}, and so not presented there: {cells.listing(lacking, most=50)}."


def on_item_map(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Iterator[str]:
    for part in filter(len, parts) if recipe.item_map else ():
        column = form_column(part, recipe)
        lacking = [name for name in names if name not in part.columns]
        # Booklets lack many items by design.
        if lacking and (column in recipe.groups or 10 * len(lacking) <= len(names)):
            yield (
                f'Not in the item map for "{part.column(column).at(0)}", and so not presented there: '
                f"{cells.listing(lacking, most=50)}."
            )


def on_key_names(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Iterator[str]:
    """Where the key and the data's columns do not pair up."""
    if not recipe.key:
        return
    columns = {name: column for part in parts for name, column in part.columns.items()}
    known = set(map(cells.fold, columns))
    if spare := [name for name, answer in recipe.key.items() if answer and cells.fold(name) not in known]:
        yield f"In the key, but not in the data: {cells.listing(spare, most=50)}."
    if recipe.items or any(part.items for part in parts):
        return
    used = set(map(cells.fold, (*names, *recipe.person_columns, *recipe.leave_out, *recipe.keep_only)))
    families = set(map(_family, names))
    letters = {key for key in map(cells.answer, recipe.key.values()) if key.isalpha()}
    if unkeyed := [
        name
        for name, column in columns.items()
        if cells.fold(name) not in used
        and len(column.values) <= 40
        and (_family(name) in families or len(letters & set(map(cells.answer, column.texts))) > 2)
    ]:
        yield (
            f"Not in the key, and so not analyzed: {cells.listing(unkeyed, most=50)}. If they are items, "
            "add them to the key, or name the items (--items)."
        )


def _family(name: str) -> str:
    return re.sub(r"\d+", "0", cells.fold(name))


def on_scoring(items: Sequence[Item]) -> Iterator[str]:
    keyed = [item for item in items if item.is_keyed]
    if keyed and len(keyed) < len(items):
        rest = [item.name for item in items if not item.is_keyed]
        yield f"Without a key, and taken as scored already: {cells.listing(rest)}."
    if unchosen := [item for item in keyed if not any(item.right)]:
        yield (
            f"No one gave the key's answer to {cells.listing(item.name for item in unchosen)}, which is "
            f"{cells.listing('|'.join(max(item.keys)) for item in unchosen)}. Check the key; to accept "
            "either of two answers, write B|C."
        )
    if has_stray_zeros(items):
        yield "The answer 0 was scored as wrong. If it stands for no answer, declare it as a code."
