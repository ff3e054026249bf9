"""Text files: separated values, and fixed-width records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.column import Column, from_arrow
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import HEAD, Found, Table, find_header, make_table
from difcore.reading.tidy import SUMMARY

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_BLOCK = 1 << 21
_CHARACTER, _CODED = pa.binary(1), pa.dictionary(pa.int32(), pa.string())
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class _Dialect:
    encoding: str
    separator: str
    quoted: bool
    skip: int  # the lines before the data


def read_separated(source: Source, recipe: Recipe) -> Table:
    telling, quoted = _telling_blocks(source)
    text, encoding = _decode(telling, recipe.encoding, source)
    start = text[:_BLOCK]
    del telling, text
    separator = _separator(start, recipe)
    head, ends = _head(start, separator, max(HEAD, (recipe.header_row or 0) + 1), source)
    header_row = find_header(head, recipe.header_row, source.name)
    header = _fit(head[header_row - 1], head[header_row:])
    limits.check(len(header), limits.COLUMNS, "columns", file=source.name)
    dialect = _Dialect(encoding, separator, quoted, ends[header_row - 1])
    body = [row for row in head[header_row:] if len(row) == len(header)]
    arrays, rows = _parse(
        source, dialect, [_quickest_type([row[at] for row in body]) for at in range(len(header))]
    )
    return make_table(source.name, header, _columns(arrays), rows, Found(encoding, separator, header_row))


def read_fixed_width(source: Source, recipe: Recipe) -> Table:
    with source.open() as file:
        text, encoding = _decode(file.read(), recipe.encoding, source)
    skipped = recipe.header_row or 0
    lines = pa.array(_LINE_END.split(text)[skipped:], pa.large_string())
    rows = np.arange(len(lines)) + skipped + 1
    end = max(start + width - 1 for _, start, width in recipe.layout)
    lengths = np.asarray(pc.utf8_length(lines))
    filled = np.asarray(pc.utf8_length(pc.utf8_rtrim(lines, " \t\x1a")))
    short = (lengths < end) & (filled > 0)
    # Some programs cut the blanks off every line. Where others keep theirs, a short line has lost more.
    if short.any() and ((filled < lengths)[filled > 0].any() or lengths.max() < end - 1):
        raise InputError(
            "short_line", line=rows[short][0], file=source.name, found=lengths[short][0], wanted=end
        )
    fields = (pc.utf8_slice_codeunits(lines, at - 1, at - 1 + width) for _, at, width in recipe.layout)
    columns = (from_arrow(pa.chunked_array([field])) for field in fields)
    return make_table(source.name, [name for name, _, _ in recipe.layout], columns, rows, Found(encoding))


def _telling_blocks(source: Source) -> tuple[bytes, bool]:
    """The file's start and all of it that is not plain ASCII, and whether it has a quotation mark.
    Decoding the rest would tell nothing, and hold a large file in memory several times over."""
    blocks: list[bytes] = []
    quoted = False
    with source.open() as file:
        while block := file.read(_BLOCK) + file.readline():
            quoted = quoted or b'"' in block
            if not blocks or not block.isascii() or b"\0" in block:
                blocks.append(block)
    return b"".join(blocks), quoted


def _decode(data: bytes, encoding: str | None, source: Source) -> tuple[str, str]:
    if encoding is None:
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    else:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError("wrong_encoding", file=source.name, encoding=encoding) from error
    if "\0" in text:
        raise InputError("not_text", file=source.name)
    return text, encoding


def _separator(start: str, recipe: Recipe) -> str:
    if recipe.separator is not None:
        separator = SEPARATORS.get(recipe.separator, recipe.separator).replace("\\t", "\t")
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise InputError("bad_separator", separator=recipe.separator, names=SEPARATORS)
        return separator
    from clevercsv.detect import Detector

    skipped = (recipe.header_row or 1) - 1
    lines = [
        line[:20_000] for line in _LINE_END.split(start, skipped + HEAD)[skipped : skipped + HEAD] if line
    ]
    # Detection is slow, and a few lines of a wide file are enough.
    sample = [line for line, end in zip(lines, accumulate(map(len, lines)), strict=True) if end <= 60_000]
    dialect = Detector().detect("\n".join(sample), delimiters=list(",;\t|"))
    return (dialect and dialect.delimiter) or ","  # a single column has none


def _head(start: str, separator: str, count: int, source: Source) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
    try:
        rows = [(row, reader.line_num) for row in islice(reader, count)]
    except csv.Error as error:
        raise InputError("endless_cell", file=source.name, line=reader.line_num) from error
    return [row for row, _ in rows], [line for _, line in rows]


def _fit(header: list[str], body: list[list[str]]) -> list[str]:
    """The header at the data's width, where the two differ only in separators at the ends of lines."""
    body = [row for row in body if any(map(cells.trim, row))]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else len(header)
    spare = [*header[width:], *(cell for row in body if len(row) == width for cell in row[len(header) :])]
    return header if any(map(cells.trim, spare)) else (header + [""] * width)[:width]


def _quickest_type(first_cells: list[str]) -> Any:
    """Single characters parse twice as fast as text, in a quarter of the memory. Ids seldom recur within
    a block, so coding them block by block would be work done twice."""
    if all(len(cell.encode()) <= 1 for cell in first_cells):
        return _CHARACTER
    return pa.string() if len(set(first_cells)) == len(first_cells) else _CODED


def _parse(source: Source, dialect: _Dialect, types: list[Any]) -> tuple[list[Any], Any]:
    """Each column's chunks, and the rows' line numbers."""
    ragged: list[Any] = []
    with suppress(pa.ArrowInvalid):
        table = _read_csv(source, dialect, types, ragged, threads=True)
        if not ragged:
            return table.columns, np.arange(table.num_rows) + dialect.skip + 1
    roomy = [_CODED if own == _CHARACTER else own for own in types]
    if not ragged and roomy != types:
        return _parse(source, dialect, roomy)
    ragged.clear()
    try:
        # Only a single thread knows line numbers.
        table = _read_csv(source, dialect, roomy, ragged, threads=False)
    except pa.ArrowInvalid as error:
        if not ragged:
            raise InputError("no_readable_rows", file=source.name) from error
        facts = {"line": ragged[-1].number, "file": source.name, "wanted": len(types)}
        found = ragged[-1].actual_columns
        raise InputError("ragged_line", **facts, found=found, several=found != 1) from error
    lines = np.arange(table.num_rows + len(ragged)) + dialect.skip + 1
    return table.columns, np.delete(lines, [row.number - dialect.skip - 1 for row in ragged])


def _read_csv(source: Source, dialect: _Dialect, types: list[Any], ragged: list[Any], threads: bool) -> Any:
    """Adds the rows of another width to `ragged`, and stops at the first that holds data."""

    def on_ragged(row: Any) -> str:
        ragged.append(row)
        text = cells.trim(row.text.replace(dialect.separator, " ").replace('"', ""))
        return "error" if text and not SUMMARY.match(text) else "skip"

    named = {str(at): own for at, own in enumerate(types)}
    reading = pyarrow.csv.ReadOptions(
        use_threads=threads,
        block_size=max(_BLOCK, len(types) << 13),
        skip_rows=dialect.skip,
        column_names=list(named),
        encoding=dialect.encoding,
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.separator,
        newlines_in_values=dialect.quoted,
        ignore_empty_lines=False,
        invalid_row_handler=on_ragged,
    )
    try:
        with source.open() as file:
            converting = pyarrow.csv.ConvertOptions(column_types=named, null_values=[""])
            return pyarrow.csv.read_csv(file, reading, parsing, converting)
    except UnicodeError as error:
        raise InputError("wrong_encoding", file=source.name, encoding=dialect.encoding) from error


def _columns(arrays: list[Any]) -> Iterator[Column]:
    """Lets go of each parsed column as soon as its compact form exists."""
    while arrays:
        yield from_arrow(arrays.pop(0))
    pa.default_memory_pool().release_unused()


def refuse_swallowed_rows(table: Table) -> None:
    """A quotation mark that is never closed takes the following rows into one cell, and no parser objects."""
    if table.found.separator is None or len(table.columns) < 2:
        return
    separator = f"\\x{ord(table.found.separator):02x}"
    whole_row = rf"[\r\n]([^\r\n{separator}]*{separator}){{{min(len(table.columns) - 1, 100)}}}"
    several = rf"[\r\n][^\r\n]*{separator}"
    for name, column in table.columns.items():
        if not pc.any(pc.match_substring_regex(column.values, several)).as_py():
            continue
        swallowed = np.asarray(pc.match_substring_regex(column.values, whole_row)) | np.asarray(
            pc.equal(pc.count_substring(column.values, table.found.separator), len(table.columns) - 1)
        )
        if swallowed.any():
            raise InputError("cell_runs_on", column=name, **table.where(column.spread(swallowed).argmax()))
