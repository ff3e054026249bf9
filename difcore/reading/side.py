"""Small tables that come with the responses: keys, layouts, item maps and item information."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.datasets import read_frame
from difcore.reading.formats import File, read_file
from difcore.reading.recipe import Recipe
from difcore.reading.rows import SUMMARY, without_empty_rows
from difcore.reading.source import Source
from difcore.reading.table import Table

Side = File | pd.DataFrame | Table
_SIDE_CELLS = 2_000_000


def read_side_table(file: Side, encoding: str | None = None) -> dict[str, list[str]]:
    """Each column's cells under its name, as trimmed text with its line breaks kept."""
    table = _table(file, encoding)
    return {name: _cells(table, name) for name in table.columns}


def read_key(file: Side, encoding: str | None = None) -> dict[str, str] | tuple[str, ...]:
    """The key by item, from the columns item and key or from one row; or in order, from a lone string."""
    table = _table(file, encoding)
    item = _find(table, "item", "question", "name", "item id", "item_id", "itemid", "item name")
    key = _find(table, "key", "answer", "correct answer", "answer key", "correct", "correct response")
    if item and key:
        answers: dict[str, str] = {}
        for name, answer in zip(map(cells.label, _cells(table, item)), _cells(table, key), strict=True):
            if name and cells.answer(answers.setdefault(name, answer)) != cells.answer(answer):
                raise InputError("two_keys", file=table.name, item=name, first=answers[name], second=answer)
        if answers:
            return answers
    elif not len(table):
        return parse_key(" ".join(table.repeated.get(name, name) for name in table.columns))
    elif len(table.columns) == len(table) == 1:
        return parse_key(_cells(table, *table.columns)[0])
    elif len(table) == 1:
        return {name: _cells(table, name)[0] for name in table.columns}
    raise InputError("not_a_key", file=table.name, columns=table.columns)


def parse_key(typed: str) -> tuple[str, ...]:
    """A key in the items' order: ABDC, or with commas or spaces, as in A, BD, B|C."""
    answers = re.split(r"\s*[,;]\s*|\s+", re.sub(r"\s*\|\s*", "|", typed.strip()))
    return tuple(answers if len(answers) > 1 else re.findall(r".(?:\|.)*", answers[0]))


def read_layout(file: Side, encoding: str | None = None) -> tuple[tuple[str, int, int], ...]:
    table = _without_total(_table(file, encoding))
    fields = []
    for row, (name, *places) in enumerate(_rows(table, "a layout", ["name", "start", "width"])):
        start, width = (cells.number(cells.answer(place)) or 0.0 for place in places)
        if not all(1 <= value <= 1e6 and value.is_integer() for value in (start, width)):
            raise InputError("bad_field", name=name, start=places[0], width=places[1], **table.where(row))
        fields.append((name, int(start), int(width)))
    return tuple(fields)


def _without_total(layout: Table) -> Table:
    """A last row that adds up the widths is no field. A field that holds a total score is."""
    if len(layout) < 2 or not all(map(layout.find, ("name", "width"))):
        return layout
    *widths, last = (cells.number(cells.answer(width)) or 0 for width in _cells(layout, "width"))
    if SUMMARY.match(_cells(layout, "name")[-1]) and not 0 < last < sum(widths):
        return layout.take(layout.rows != layout.rows[-1])
    return layout


def read_item_map(
    file: Side, encoding: str | None = None
) -> tuple[tuple[tuple[str, str, str, str], ...], str | None]:
    """The entries, and the name of the data's column of forms unless it is the group's or the file's."""
    table = _table(file, encoding)
    known = {table.find(name) for name in ("column", "item", "key")}
    others = [name for name in table.columns if name not in known]
    selector = _find(table, "form", "group", "file") or (others[0] if len(others) == 1 else "form")
    rows = _rows(table, "an item map", [selector, "column", "item"])
    keys = _cells(table, "key") if table.find("key") else [""] * len(rows)
    entries = tuple(
        (f, column, cells.label(item), key) for (f, column, item), key in zip(rows, keys, strict=True)
    )
    seen = set()
    for row, (form, column, item, _) in enumerate(entries):
        for kind, name in (("column", column), ("item", item)):
            if (pair := (cells.fold(form), kind, cells.fold(name))) in seen:
                raise InputError("mapped_twice", form=form, role=kind, name=name, **table.where(row))
            seen.add(pair)
    return entries, None if selector.casefold() in ("group", "file") else selector


def read_bundles(
    file: Side, column: str = "bundle", encoding: str | None = None
) -> Mapping[str, tuple[str, ...]]:
    """The items that share each value of a column of item information."""
    table = _table(file, encoding)
    names: dict[str, str] = {}
    bundles: dict[str, list[str]] = {}
    for item, bundle in zip(_cells(table, "item"), _cells(table, column), strict=True):
        if item and bundle:
            name = names.setdefault(cells.fold(bundle), cells.label(bundle))
            bundles.setdefault(name, []).append(cells.label(item))
    return {name: tuple(items) for name, items in bundles.items()}


def read_beside(file: Side, encoding: str | None = None) -> Table:
    """`encoding` is the responses'. It does not apply to a file in Unicode, which says so itself."""
    if isinstance(file, pd.DataFrame | Table):
        return without_empty_rows(file if isinstance(file, Table) else read_frame(file))
    from difcore.reading.text import encoding_of

    source = Source.of(file).unpacked()
    unicode = encoding and encoding_of(source.read()).startswith("utf")
    return read_file(source, Recipe(encoding=None if unicode else encoding))


def _table(file: Side, encoding: str | None) -> Table:
    table = read_beside(file, encoding)
    limits.check(len(table) * len(table.columns), _SIDE_CELLS, "cells", file=table.name)
    whole = tuple(row for row in table.ragged if not SUMMARY.match(next(iter(row.filled.values()))))
    replace(table, ragged=whole).refuse_ragged(table.columns)
    return table


def _find(table: Table, *names: str) -> str | None:
    return next(filter(None, map(table.find, names)), None)


def _cells(table: Table, name: str) -> list[str]:
    column = table.column(name)
    texts = [text.replace("\r\n", "\n") for text in column.texts]
    return [texts[code] for code in column.codes.tolist()]


def _rows(table: Table, kind: str, names: Sequence[str]) -> list[tuple[str, ...]]:
    if not len(table) or not all(map(table.find, names)):
        raise InputError("not_a_side_table", file=table.name, table=kind, columns=names)
    rows = list(zip(*(_cells(table, name) for name in names), strict=True))
    for position, row in enumerate(rows):
        if not all(row):
            raise InputError("side_cell_empty", column=names[row.index("")], **table.where(position))
    return rows
