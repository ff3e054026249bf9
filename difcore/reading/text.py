"""Text files: separated values, and fixed-width records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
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
_HEAD_CHARACTERS = 2_000_000
_LINE_END = re.compile(r"\r\n|\r|\n")


def read_separated(source: Source, recipe: Recipe) -> Table:
    text, encoding = _decode(source, recipe.encoding)
    start, quoted = text[:_HEAD_CHARACTERS], '"' in text
    del text  # the parser reads the file anew, so that a large one is not in memory twice
    separator = _separator(start, recipe)
    head, ends = _head(start, separator, max(HEAD, (recipe.header_row or 0) + 1), source)
    header_row = find_header(head, recipe.header_row, source.name)
    header = _fit(head[header_row - 1], head[header_row:])
    limits.check(len(header), limits.COLUMNS, "columns", source.name)
    arrays, rows = _parse(source, encoding, separator, ends[header_row - 1], len(header), quoted)
    found = Found(encoding, separator, header_row)
    return make_table(source.name, header, _columns(arrays), rows, found)


def read_fixed_width(source: Source, recipe: Recipe) -> Table:
    text, encoding = _decode(source, recipe.encoding)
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
            f"Line {rows[short][0]} of {source.name} has {lengths[short][0]} characters, and the layout "
            f"needs {end}. Mend the line or the layout, or skip title lines with --header-row."
        )
    fields = (pc.utf8_slice_codeunits(lines, at - 1, at - 1 + width) for _, at, width in recipe.layout)
    columns = (from_arrow(pa.chunked_array([field])) for field in fields)
    return make_table(source.name, [name for name, _, _ in recipe.layout], columns, rows, Found(encoding))


def _decode(source: Source, encoding: str | None) -> tuple[str, str]:
    with source.open() as file:
        data = file.read()
    if encoding is None:
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    else:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise _wrong_encoding(source, encoding) from error
    if "\0" in text:
        raise InputError(
            f"{source.name} is not plain text. If it is a workbook or a data set, end its name in .xlsx, "
            ".xls, .sav, .dta or .parquet. If it is text, give its encoding (--encoding), such as utf-16le."
        )
    return text, encoding


def _wrong_encoding(source: Source, encoding: str) -> InputError:
    return InputError(
        f'{source.name} cannot be read in the encoding "{encoding}". '
        "Give another (--encoding), such as utf-8, utf-16 or cp1252."
    )


def _separator(start: str, recipe: Recipe) -> str:
    if recipe.separator is not None:
        separator = SEPARATORS.get(recipe.separator, recipe.separator).replace("\\t", "\t")
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise InputError(
                f'"{recipe.separator}" cannot be the separator. '
                f"Give one character, or one of {', '.join(SEPARATORS)}."
            )
        return separator
    from clevercsv.detect import Detector

    skipped = (recipe.header_row or 1) - 1
    lines = [line for line in _LINE_END.split(start, skipped + HEAD)[skipped : skipped + HEAD] if line]
    # Detection is slow, and a few lines of a wide file are enough.
    enough = max(6, 8_000 // max(map(len, lines), default=1))
    sample = "\n".join(line[:20_000] for line in lines[:enough])
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"]) if sample else None
    return (dialect.delimiter if dialect else None) or ","


def _head(start: str, separator: str, count: int, source: Source) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(row, reader.line_num) for row in islice(reader, count)]
    except csv.Error as error:
        raise InputError(
            f"{source.name} has a cell that never ends, near line {reader.line_num}. Look for a quotation "
            "mark that is not closed, or give the separator (--separator)."
        ) from error
    return [row for row, _ in rows], [line for _, line in rows]


def _fit(header: list[str], body: list[list[str]]) -> list[str]:
    """The header at the data's width, where the two differ only in separators at the ends of lines."""
    body = [row for row in body if any(map(cells.trim, row))]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else len(header)
    spare = [*header[width:], *(cell for row in body if len(row) == width for cell in row[len(header) :])]
    return header if any(map(cells.trim, spare)) else (header + [""] * width)[:width]


def _parse(
    source: Source, encoding: str, separator: str, skip: int, width: int, quoted: bool
) -> tuple[list[Any], Any]:
    """Each column's chunks, and the rows' line numbers."""
    ragged: list[Any] = []

    def is_data(row: Any) -> bool:
        text = cells.trim(row.text.replace(separator, " ").replace('"', ""))
        return bool(text) and not SUMMARY.match(text)

    def on_ragged(row: Any) -> str:
        ragged.append(row)
        return "error" if is_data(row) else "skip"

    def parse(threads: bool) -> Any:
        ragged.clear()
        names = list(map(str, range(width)))
        with source.open() as file:
            return pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(
                    use_threads=threads,
                    block_size=max(1 << 21, width << 14),
                    skip_rows=skip,
                    column_names=names,
                    encoding=encoding,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                    invalid_row_handler=on_ragged,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
                ),
            )

    try:
        try:
            table = parse(threads=True)
        except pa.ArrowInvalid:
            if not ragged:
                raise
        if ragged:
            table = parse(threads=False)  # only a single thread knows line numbers
    except UnicodeError as error:
        raise _wrong_encoding(source, encoding) from error
    except pa.ArrowInvalid as error:
        if not ragged:
            raise InputError(
                f"{source.name} has no rows under its header that can be read. "
                "Check the header row, and look for a quotation mark that is not closed."
            ) from error
        row = ragged[-1]
        raise InputError(
            f"Line {row.number} of {source.name} has {row.actual_columns} "
            f"cell{'s' * (row.actual_columns != 1)} where the header has {width}. Mend or remove that line, "
            "or check the separator (--separator) and the header row (--header-row)."
        ) from error
    lines = np.arange(table.num_rows + len(ragged)) + skip + 1
    return table.columns, np.delete(lines, [row.number - skip - 1 for row in ragged])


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
            raise InputError(
                f'In {table.where(column.spread(swallowed).argmax())}, the cell in "{name}" runs on into '
                "the next rows. Close or remove its quotation mark."
            )
