"""Text files: separated values, and fixed-width records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import median
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import cells, limits
from difcore.reading.column import Column, from_arrow
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import HEAD, Found, Ragged, Table, find_header, make_table

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_RECOGNIZED = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_BLOCK = 1 << 21
_CHARACTER, _CODED = pa.binary(1), pa.dictionary(pa.int32(), pa.string())
_LINE_END = re.compile(r"\r\n|\r|\n")


def read_separated(source: Source, recipe: Recipe) -> Table:
    data, encoding = _as_utf8(source, recipe)
    separator = _separator(data, recipe)
    if separator == " " and _is_aligned(data):
        data = _single_spaced(data)
    head, ends = _head(data, separator, max(HEAD, (recipe.header_row or 0) + 1), source)
    header_row, header = find_header(head, recipe, source.name)
    skip = [0, *ends][header_row]
    header, notes = _fit(header, head[header_row:], quoted=data.startswith(b'"'))
    limits.check(len(header), limits.COLUMNS, "columns", file=source.name)
    body = [row for row in head[header_row:] if len(row) == len(header)]
    types = [_quickest_type([row[at] for row in body]) for at in range(len(header))]
    try:
        arrays, skipped = _parse(data, skip, separator, types)
    except pa.ArrowInvalid as error:
        kind = "wrong_encoding" if "UTF8" in str(error) else "no_readable_rows"
        raise InputError(kind, file=source.name, encoding=encoding) from error
    del data
    rows = np.arange(skip + 1, skip + 1 + len(arrays[0]) + len(skipped))
    if skipped:
        rows = np.delete(rows, [row.number - skip - 1 for row in skipped])
    table = make_table(source.name, header, _columns(arrays), rows, Found(encoding, separator, header_row))
    names = list(map(cells.label, header))
    return replace(table, notes=notes, ragged=tuple(_ragged(row, separator, names) for row in skipped))


def read_fixed_width(source: Source, recipe: Recipe) -> Table:
    data, encoding = _as_utf8(source, recipe)
    skipped = recipe.header_row or 0
    lines = pa.array(_LINE_END.split(data.decode(errors="replace"))[skipped:], pa.large_string())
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


def encoding_of(data: bytes) -> str:
    blocks = (data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK))
    telling = next((block for block in blocks if not block.isascii()), b"")
    return (
        chardet.detect(telling, max_bytes=_BLOCK, include_encodings=_RECOGNIZED)["encoding"] or ""
    ).lower()


def _as_utf8(source: Source, recipe: Recipe) -> tuple[bytes, str]:
    data = source.read()
    if not (encoding := recipe.encoding or encoding_of(data)):
        raise InputError("not_text", file=source.name)
    try:
        if recipe.encoding or encoding != "utf-8":
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, UnicodeError) as error:
        raise InputError("wrong_encoding", file=source.name, encoding=encoding) from error
    if b"\0" in data[:_BLOCK]:
        raise InputError("not_text", file=source.name)
    return data, encoding


def _separator(data: bytes, recipe: Recipe) -> str:
    if recipe.separator is not None:
        separator = SEPARATORS.get(recipe.separator, recipe.separator).replace("\\t", "\t")
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise InputError("bad_separator", separator=recipe.separator, names=SEPARATORS)
        return separator
    sniffer = csv.Sniffer()
    sniffer.preferred = list("\t;|, ")  # commas and spaces also occur within cells
    with suppress(csv.Error):  # a single column has none
        return sniffer.sniff(_table_lines(data, recipe), "".join(sniffer.preferred)).delimiter
    return ","


def _table_lines(data: bytes, recipe: Recipe) -> str:
    """The first lines without quoted text, titles and short rows, all of which mislead the sniffer."""
    lines = re.sub(rb""""[^"]*"|'""", b"x", data[: _BLOCK // 8]).splitlines()[(recipe.header_row or 1) - 1 :]
    marks = [len(re.findall(rb"[,;\t|]", line)) for line in lines[:200]]
    fewest = 0.4 * median(marks or [0])
    return b"\n".join(line for line, own in zip(lines, marks, strict=False) if own >= fewest).decode(
        "latin-1"
    )


def _is_aligned(data: bytes) -> bool:
    """Whether runs of spaces line the columns up. Otherwise two spaces enclose an empty cell."""
    lines = [line for line in data[:_BLOCK].splitlines()[:HEAD] if line.strip()]
    as_runs, one_by_one = ([len(line.split(mark)) for line in lines] for mark in (None, b" "))
    return as_runs != one_by_one and len(set(as_runs)) <= len(set(one_by_one))


def _single_spaced(data: bytes) -> bytes:
    return b"\n".join(b" ".join(line.split()) for line in data.splitlines())


def _head(data: bytes, separator: str, count: int, source: Source) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the line on which each ends."""
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", errors="replace", newline="")
    reader = csv.reader(lines, delimiter=separator)
    try:
        rows = [(row, reader.line_num) for row in islice(reader, count)]
    except csv.Error as error:
        raise InputError("endless_cell", file=source.name, line=reader.line_num) from error
    return [row for row, _ in rows], [line for _, line in rows]


def _fit(header: list[str], body: list[list[str]], *, quoted: bool) -> tuple[list[str], tuple[Note, ...]]:
    """The header at the data's width, where they differ by separators at the lines' ends, or by row names."""
    body = [row for row in body if any(map(cells.trim, row))]
    width = Counter(map(len, body)).most_common(1)[0][0] if body else len(header)
    spare = [*header[width:], *(cell for row in body if len(row) == width for cell in row[len(header) :])]
    if not any(map(cells.trim, spare)):
        return (header + [""] * width)[:width], ()
    firsts = [row[0] for row in body]
    as_from_r = (
        len(set(firsts)) == len(body) if quoted else firsts == [str(at + 1) for at in range(len(body))]
    )
    return (["", *header], (Note("row_names"),)) if as_from_r and width == len(header) + 1 else (header, ())


def _quickest_type(first_cells: list[str]) -> Any:
    """Single characters parse twice as fast as text, in a quarter of the memory. Ids seldom recur within
    a block, so coding them block by block would be work done twice."""
    if all(len(cell.encode()) <= 1 for cell in first_cells):
        return _CHARACTER
    return pa.string() if len(set(first_cells)) == len(first_cells) else _CODED


def _parse(data: bytes, skip: int, separator: str, types: list[Any], threads: bool = True) -> tuple[Any, Any]:
    """Each column's chunks, and the rows of another width."""
    skipped: list[Any] = []

    def set_aside(row: Any) -> str:
        skipped.append(row)
        return "skip"

    named = {str(at): own for at, own in enumerate(types)}
    reading = pyarrow.csv.ReadOptions(
        use_threads=threads,
        block_size=max(_BLOCK, len(types) << 13),
        skip_rows=skip,
        column_names=list(named),
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=b'"' in data,
        ignore_empty_lines=False,
        invalid_row_handler=set_aside,
    )
    converting = pyarrow.csv.ConvertOptions(column_types=named, null_values=[""])
    try:
        arrays = pyarrow.csv.read_csv(pa.BufferReader(data), reading, parsing, converting).columns
    except pa.ArrowInvalid:
        if (roomy := [_CODED if own == _CHARACTER else own for own in types]) == types:
            raise
        return _parse(data, skip, separator, roomy)
    # Only a single thread knows line numbers.
    return _parse(data, skip, separator, types, threads=False) if skipped and threads else (arrays, skipped)


def _ragged(row: Any, separator: str, names: list[str]) -> Ragged:
    texts = map(cells.trim, next(csv.reader([row.text[:100_000]], delimiter=separator), []))
    filled = {name: text for name, text in zip(names, texts, strict=False) if text}
    # An open quotation mark or another separator can put whole examinees into one cell.
    if "\n" in row.text or any(row.text.count(other) >= len(names) - 1 > 2 for other in ",;\t|"):
        filled = dict.fromkeys(names, "") | filled
    return Ragged(row.number, row.actual_columns, len(names), filled)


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
        if column.is_numeric or not pc.any(pc.match_substring_regex(column.values, several)).as_py():
            continue
        swallowed = np.asarray(pc.match_substring_regex(column.values, whole_row)) | np.asarray(
            pc.equal(pc.count_substring(column.values, table.found.separator), len(table.columns) - 1)
        )
        if swallowed.any():
            raise InputError("cell_runs_on", column=name, **table.where(column.spread(swallowed).argmax()))
