"""One column that holds each examinee's whole response string, as scanners write it."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import limits
from difcore.reading.column import Column
from difcore.reading.recipe import Recipe
from difcore.reading.table import Table

_SPACE = ord(" ")


def split_strings(table: Table, recipe: Recipe) -> Table:
    """One item for each position. The key names them, or they are Item1, Item2 and so on."""
    name = str(recipe.string)
    column = table.column(name)
    strings = pa.array(column.texts, pa.large_string()) if column.is_numeric else column.values
    filled = np.asarray(pc.utf8_length(pc.utf8_rtrim_whitespace(strings)))
    width = max(int(filled.max()), 1)
    limits.check(width, limits.ITEMS, "items", column=name)
    _refuse_numbers(column, strings, filled, name, table)

    padded = pc.utf8_rpad(pc.utf8_slice_codeunits(strings, 0, width), width)
    text = pc.binary_join(pa.LargeListArray.from_arrays([0, len(padded)], padded), pa.scalar("", padded.type))
    whole = text[0].as_py()
    encoding, dtype = ("ascii", "u1") if whole.isascii() else ("utf-32-le", "<u4")
    grid: NDArray[np.uint32] = np.frombuffer(whole.encode(encoding), dtype).reshape(len(strings), width)
    expected = len(recipe.key) or len(recipe.key_in_order)
    # Spaces before every string are padding, unless the key counts them.
    while grid.shape[1] > max(expected, 1) and (grid[:, 0] == _SPACE).all():
        grid, filled = grid[:, 1:], filled - 1
    _refuse_shifted(column, grid, filled, expected, name, table)

    notes = []
    short = (filled > 0) & (np.asarray(pc.utf8_length(strings)) < width)
    if short.any():
        first = table.where(column.spread(short).argmax())
        notes.append(Note("short_strings", column=name, count=int(column.counts[short].sum()), **first))
    items = [f"Item{position}" for position in range(1, grid.shape[1] + 1)]
    if recipe.key and not set(recipe.key) <= set(items):
        if len(recipe.key) != len(items):
            raise InputError("strings_and_key", column=name, positions=len(items), keys=len(recipe.key))
        items = _in_order(list(recipe.key))
        if items != list(recipe.key):
            notes.append(Note("key_reordered", names=items))
    columns = {own: c for own, c in table.columns.items() if c is not column and own not in items}
    for item, characters in zip(items, grid.T, strict=True):
        alphabet = [chr(code) for code in range(int(characters.max()) + 1)]
        columns[item] = Column.of(alphabet, column.spread(characters))
    return replace(table, columns=columns, items=tuple(items), notes=(*table.notes, *notes))


def _in_order(names: list[str]) -> list[str]:
    """Q1, Q10, Q11, Q2 is what sorting as text leaves, and no test's order. Any other order stands."""
    if names != sorted(names) or len({re.sub(r"\d+", "0", name) for name in names}) > 1:
        return names
    return sorted(names, key=lambda name: [int(digits) for digits in re.findall(r"\d+", name)])


def _refuse_numbers(
    column: Column, strings: object, filled: NDArray[np.int64], name: str, table: Table
) -> None:
    """A spreadsheet takes a string of digits for a number: it drops the leading zeros, and rounds."""
    rounded = np.asarray(pc.match_substring_regex(strings, r"^\s*\d([.,]\d+)?[eE]\+\d+\s*$"))
    digits = np.asarray(pc.match_substring_regex(strings, r"^(0|[1-9]\d*)?$"))
    short = (filled > 0) & (filled < filled.max())
    if digits.all() and filled.max() > 15 and column.is_numeric and column.values.dtype.kind == "f":
        rounded = filled > 15
    zeros_occur = pc.any(pc.match_substring(strings, "0")).as_py()
    if rounded.any() or (digits.all() and short.any() and zeros_occur):
        row = int(column.spread(rounded if rounded.any() else short).argmax())
        raise InputError("strings_as_numbers", column=name, value=column.at(row), **table.where(row))


def _refuse_shifted(
    column: Column,
    grid: NDArray[np.uint32],
    filled: NDArray[np.int64],
    expected: int,
    name: str,
    table: Table,
) -> None:
    """A string of the wrong length may hold its answers in the wrong positions."""
    width = grid.shape[1]
    longest = filled == width
    if width != expected and column.counts[longest].sum() < 0.1 * column.counts[filled > 0].sum():
        raise InputError(
            "string_too_long", column=name, width=width, **table.where(column.spread(longest).argmax())
        )
    blank = (grid[:, :2] == _SPACE) & (filled > 0)[:, None]
    if width > 2 and not longest.all() and not blank[:, 0].any() and column.counts[blank[:, 1]].sum() >= 10:
        raise InputError("strings_stripped", column=name, **table.where(column.spread(~longest).argmax()))
