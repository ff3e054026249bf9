"""Columns of measurements: weights, outside scores, and ages to cut."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.reading import cells
from difcore.reading.column import Column, Mask
from difcore.reading.table import Table

_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_COMMA_GROUPED = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
_DOT_GROUPED = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"


def numbers(table: Table, name: str) -> NDArray[np.float64]:
    """Each row's number, or NaN where it has none. Any other text is refused."""
    column = table.column(name)
    values = column.values.astype(float) if column.is_numeric else _parse(column, name, table)
    if column.declared:
        values[[text in column.declared for text in column.texts]] = np.nan
    if np.isinf(values).any():
        raise _not_a_number(column, np.isinf(values), name, table)
    return column.spread(values)


def _parse(column: Column, name: str, table: Table) -> NDArray[np.float64]:
    written = pc.replace_substring(pc.utf8_normalize(column.strings, "NFKC"), "−", "-")
    written = pc.replace_substring_regex(written, r"(\d)[ '’](\d{3})", r"\1\2")
    commas, dots = (np.asarray(pc.match_substring(written, mark)) for mark in ",.")
    by_commas, by_dots = (_matches(written, pattern) for pattern in (_COMMA_GROUPED, _DOT_GROUPED))
    decimal_dot = (dots & ~by_dots & _matches(written, r"\d")).any()
    if commas.any() and (commas <= by_commas).all() and (decimal_dot or dots.any()):
        written = pc.replace_substring(written, ",", "")
    elif commas.any():
        written = pc.if_else(by_dots & (not decimal_dot), pc.replace_substring(written, ".", ""), written)
        written = pc.replace_substring(written, ",", ".")

    plain = _matches(written, _PLAIN)
    odd = np.zeros(len(plain), bool)
    for position in np.flatnonzero(~plain):
        if not cells.is_mark(cells.answer(written[position].as_py())):
            odd[position] = True
            raise _not_a_number(column, odd, name, table)
    values = np.array(pc.if_else(plain, written, None).cast(pa.float64()))

    # 987 beside 1,234 or 1.234: nothing in the column says whether the mark sets off thousands or decimals.
    marked, bare = plain & (commas | dots), plain & ~commas & ~dots
    unsure = marked.any() and bare.any() and (marked <= (by_commas ^ by_dots) & (commas ^ dots)).all()
    if unsure and np.median(values[bare]) > 20 * np.median(np.abs(values[marked])):
        row = column.spread(marked).argmax()
        raise InputError("thousands_or_decimals", column=name, value=column.at(row), **table.where(row))
    return values


def _matches(strings: object, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(strings, pattern))


def _not_a_number(column: Column, odd: Mask, name: str, table: Table) -> InputError:
    row = int(column.spread(odd).argmax())
    return InputError("cell_not_a_number", column=name, value=[column.at(row)], **table.where(row))
