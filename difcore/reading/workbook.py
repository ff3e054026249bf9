"""Excel and OpenDocument workbooks."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from difcore.errors import InputError
from difcore.reading import cells, limits, opendocument
from difcore.reading.column import Column, from_array
from difcore.reading.opendocument import Span
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import HEAD, Found, Table, find_header, make_table

Grid = list[list[Any]]
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
# Real sheets unpack to 10 or 20 times their packed size.
_LARGE, _LIKELY_RATIO, _TOO_LARGE = 200_000_000, 100, 4_000_000_000


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    try:
        with source.open() as file:
            if zipfile.is_zipfile(file):
                _refuse_oversized(file, source)
            file.seek(0)
            yield CalamineWorkbook.from_filelike(file)
    except OverflowError as error:
        raise InputError("time_out_of_range", file=source.name) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError) as error:
        if size := re.search(r"(\d+) cells requested, max (\d+)", str(error)):
            facts = {"cell": "", "cells": int(size[1]), "limit": int(size[2])}
            raise InputError("sheet_too_large", file=source.name, **facts) from error
        raise source.damaged("a workbook") from error


def sheet_names(source: Source) -> list[str]:
    with _opened(source) as book:
        return book.sheet_names


def read_workbook(source: Source, recipe: Recipe) -> Table:
    return grid_table(source.name, *read_grid(source, recipe), recipe)


def read_grid(source: Source, recipe: Recipe) -> tuple[Grid, list[Span], Found]:
    """A sheet's cells from A1 on, and those of them that are merged."""
    is_open = opendocument.is_one(source)
    with _opened(source) as book:
        merges = not is_open and _may_merge(source)
        shown = tuple(s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        wanted = _wanted(book.sheet_names, shown, recipe.sheet, source)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in wanted)
        # A cover sheet holds a line or a column of text, and no table.
        first = next(sheets)
        sheet = next((each for each in chain([first], sheets) if min(each.height, each.width) > 1), first)
        grid = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.height else []
        merged = sheet.merged_cell_ranges if merges else []
        if is_open:
            merged = opendocument.merged_cells(source, sheet.name)
    return grid, merged, Found(sheet=sheet.name, sheets=shown)


def _may_merge(source: Source) -> bool:
    """Asking the reader for merged cells takes half as long again as reading; looking first takes little."""
    with source.open() as file:
        if not zipfile.is_zipfile(file):
            return True
        archive = zipfile.ZipFile(file)
        sheets = (archive.open(name) for name in archive.namelist() if name.endswith(".xml"))
        return any(b"mergeCell" in block for own in sheets for block in iter(partial(own.read, 1 << 20), b""))


def grid_table(name: str, grid: Grid, merged: list[Span], found: Found, recipe: Recipe) -> Table:
    """A cell that is merged downwards holds for each of its rows."""
    header_row, header = find_header(grid[: HEAD + (recipe.header_row or 0)], recipe, name)
    for (top, column), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1] if top >= header_row else ():
            row[column : column + 1] = grid[top][column : column + 1]
    body = list(chain.from_iterable(grid[header_row:]))
    columns = (_column(body[at :: len(header)]) for at in range(len(header)))
    rows = np.arange(header_row, len(grid)) + 1
    return make_table(name, header, columns, rows, replace(found, header_row=header_row))


def _column(values: list[Any]) -> Column:
    # Most columns hold numbers alone, which are far quicker to code as an array of numbers.
    if len(values) and type(values[0]) in (int, float):
        with suppress(struct.error):
            return from_array(np.frombuffer(struct.pack(f"{len(values)}d", *values)))
    return from_array(np.array([v.value if isinstance(v, CellError) else v for v in values], object))


def _wanted(names: list[str], shown: tuple[str, ...], chosen: str | None, source: Source) -> list[str]:
    if chosen is None:
        return list(shown) or names
    if wanted := [name for name in names if cells.fold(name) == cells.fold(chosen)]:
        return wanted
    raise InputError("no_such_sheet", file=source.name, sheet=chosen, sheets=names)


def _refuse_oversized(file: BinaryIO, source: Source) -> None:
    """Looks before unpacking, since running out of memory in the reader would end the whole program."""
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(_TOO_LARGE, max(_LARGE, _LIKELY_RATIO * source.size)):
            raise InputError("unpacks_too_far", file=source.name, gigabytes=unpacked / 1e9)
        for sheet in (part for part in archive.infolist() if part.filename.startswith("xl/worksheets/")):
            with archive.open(sheet) as part:
                last = _LAST_CELL.search(part.read(4096))
            width = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1])) if last else 0
            # A filled cell takes several bytes, so more cells than bytes are emptiness before a stray one.
            limit = min(limits.WORKBOOK_CELLS, max(limits.SPARSE_CELLS, sheet.file_size))
            if last and (size := width * int(last[2])) > limit:
                cell = (last[1] + last[2]).decode()
                raise InputError("sheet_too_large", file=source.name, cell=cell, cells=size, limit=limit)
