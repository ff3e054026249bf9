"""Excel workbooks."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.column import Column, from_array
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import HEAD, Found, Table, find_header, make_table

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
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError) as error:
        raise source.damaged("an Excel workbook") from error


def sheet_names(source: Source) -> list[str]:
    with _opened(source) as book:
        return book.sheet_names


def read_workbook(source: Source, recipe: Recipe) -> Table:
    with _opened(source) as book:
        shown = tuple(s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        wanted = _wanted(book.sheet_names, shown, recipe.sheet, source)
        # A cover sheet holds a line or a column of text, and no table.
        get = partial(book.get_sheet_by_name, load_merged_cells=False)
        tables = (s for s in map(get, wanted) if min(s.height, s.width) > 1)
        sheet = next(tables, None) or get(wanted[0])
        grid = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.height else []
    head = grid[: max(HEAD, recipe.header_row or 0)]
    header_row = find_header(head, recipe.header_row, source.name)
    header = grid[header_row - 1]
    count = len(grid) - header_row
    body = list(chain.from_iterable(grid[header_row:]))
    found = Found(header_row=header_row, sheet=sheet.name, sheets=shown)
    columns = (_column(body[at :: len(header)]) for at in range(len(header)))
    return make_table(source.name, header, columns, np.arange(count) + header_row + 1, found)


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
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            width = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1])) if last else 0
            if last and width * int(last[2]) > limits.WORKBOOK_CELLS:
                cell = (last[1] + last[2]).decode()
                raise InputError("sheet_too_large", file=source.name, cell=cell, limit=limits.WORKBOOK_CELLS)
