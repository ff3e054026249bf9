"""What the user should know about a file that could be read."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import cells
from difcore.reading.items import Item
from difcore.reading.questions import has_stray_zeros
from difcore.reading.recipe import Recipe
from difcore.reading.shapes import form_column
from difcore.reading.table import Table

_ID = re.compile(r"^id|id$|student|examinee|candidate|person|pupil|respondent", re.IGNORECASE)


def on_files(tables: Sequence[Table], recipe: Recipe) -> Iterator[Note]:
    for table in tables:
        if len(table.found.sheets) > 1 and recipe.sheet is None:
            yield Note("sheet_read", file=table.name, sheet=table.found.sheet)
        if not recipe.long:
            yield from _copied_rows(table)


def _copied_rows(table: Table) -> Iterator[Note]:
    """Notes rows that repeat another's id and answers. They stay, since a resample has them on purpose."""
    name = max(filter(_ID.search, table.columns), key=lambda n: len(table.columns[n].values), default=None)
    if name is None or not len(table) / 3 <= len((ids := table.columns[name]).values) < len(table):
        return
    first = ids.spread(np.unique(ids.codes, return_index=True)[1])
    copies = np.flatnonzero((first != np.arange(len(table))) & ~ids.spread(ids.holds("")))
    repeats = len(copies)
    for column in table.columns.values():
        copies = copies[column.codes[copies] == column.codes[first[copies]]]
    if 2 * len(copies) > repeats:
        earlier = int(table.rows[first[copies[0]]])
        yield Note("copied_rows", column=name, count=len(copies), earlier=earlier, **table.where(copies[0]))


def on_unpaired_items(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Iterator[Note]:
    for part in () if recipe.item_map else parts:
        lacking = [name for name in names if name not in part.columns]
        if len(lacking) == len(names):
            raise InputError("file_lacks_items", file=part.name, items=lacking)
        if lacking:
            yield Note("not_in_file", file=part.name, items=lacking)


def refuse_disjoint_files(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> None:
    """Refuses one file per group where no item is in two of them."""
    one_group_each = recipe.group and all(len(part.column(recipe.group[0]).values) == 1 for part in parts)
    if (
        len(parts) > 1
        and one_group_each
        and all(sum(name in own.columns for own in parts) < 2 for name in names)
    ):
        first, second = ([name for name in names if name in part.columns] for part in parts[:2])
        raise InputError(
            "no_common_item", file=parts[0].name, items=first, other=parts[1].name, others=second
        )


def on_item_map(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Iterator[Note]:
    for part in filter(len, parts) if recipe.item_map else ():
        column = form_column(part, recipe)
        lacking = [name for name in names if name not in part.columns]
        # Booklets lack many items by design.
        if lacking and (column in recipe.group or 10 * len(lacking) <= len(names)):
            yield Note("not_in_item_map", form=part.column(column).at(0), items=lacking)


def on_key_names(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Iterator[Note]:
    """Where the key and the data's columns do not pair up."""
    if not recipe.key:
        return
    columns = {name: column for part in parts for name, column in part.columns.items()}
    known = set(map(cells.fold, columns))
    if spare := [name for name, answer in recipe.key.items() if answer and cells.fold(name) not in known]:
        yield Note("only_in_key", names=spare)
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
        yield Note("not_in_key", names=unkeyed)


def _family(name: str) -> str:
    return re.sub(r"\d+", "0", cells.fold(name))


def on_scoring(items: Sequence[Item]) -> Iterator[Note]:
    keyed = [item for item in items if item.is_keyed]
    if keyed and len(keyed) < len(items):
        yield Note("taken_as_scored", items=[item.name for item in items if not item.is_keyed])
    if unchosen := {item.name: "|".join(max(item.keys)) for item in keyed if not any(item.right)}:
        yield Note("key_never_given", items=unchosen, key=unchosen.values())
    if has_stray_zeros(items):
        yield Note("zero_scored_wrong")
