"""A column as its few distinct values and a code for each row, so that each value is interpreted once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from difcore.reading import cells

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`, and every value occurs. SPSS and Stata add `labels` to values,
    and have some `declared` missing."""

    values: Any  # NumPy numbers, or Arrow strings with their spaces still on
    codes: NDArray[np.unsignedinteger[Any]]
    labels: Mapping[str, str] = field(default_factory=dict)
    declared: frozenset[str] = frozenset()

    @classmethod
    def of(cls, values: Any, codes: NDArray[Any]) -> Self:
        """A column of any values and codes; values that no row holds are dropped."""
        values = pa.array(values, pa.large_string()) if isinstance(values, list) else values
        column = cls(values, codes.astype(np.min_scalar_type(max(len(values) - 1, 0)), copy=False))
        return column._without_unused()

    @classmethod
    def constant(cls, text: str, rows: int) -> Self:
        return cls.of([text], np.zeros(rows, np.uint8))

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.values, np.ndarray)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The values as trimmed text."""
        return tuple(map(cells.trim, self.values.tolist()))

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        if len(self.values) > 8:
            return np.bincount(self.codes, minlength=len(self.values))
        # Far quicker than bincount, which first widens every code.
        return np.array([np.count_nonzero(self.codes == code) for code in range(len(self.values))], np.intp)

    @property
    def strings(self) -> Any:
        """The values as trimmed Arrow strings, for columns with too many to visit in Python."""
        values = pa.array(self.values, from_pandas=True) if self.is_numeric else self.values
        if pa.types.is_floating(values.type):
            with suppress(pa.ArrowInvalid):  # a long id would get an exponent
                values = values.cast(pa.int64())
        return pc.utf8_trim(values.cast(pa.large_string()).fill_null(""), " \t\r\n\xa0\u200b\ufeff\x1a")

    def holds(self, text: str) -> Mask:
        """For each value, whether it is this text, in any case."""
        if self.is_numeric:
            return np.zeros(len(self.values), bool) if text else np.isnan(self.values)
        return np.asarray(pc.equal(pc.utf8_lower(self.strings), text.lower()))

    def at(self, row: int | np.integer) -> str:
        value = self.values[int(self.codes[row])]
        return cells.trim(value if self.is_numeric else value.as_py())

    def spread(self, per_value: ArrayLike, dtype: Any = None) -> NDArray[Any]:
        """One entry for each row, from one for each value."""
        return np.asarray(per_value, dtype).take(self.codes)

    def take(self, rows: NDArray[Any]) -> Self:
        return replace(self, codes=self.codes[rows])._without_unused()

    def or_else(self, text: str, codes: NDArray[Any]) -> "Column":
        """A column of these codes, in which the one past the last stands for `text`."""
        values = pa.concat_arrays([self.strings, pa.array([text], pa.large_string())])
        return replace(Column.of(values, codes), labels=self.labels, declared=self.declared)

    def or_blank(self, rows: NDArray[Any]) -> "Column":
        """These rows' values. A negative position gives an empty cell."""
        return self.or_else("", np.append(self.codes, len(self.values))[rows])

    def _without_unused(self) -> Self:
        if self.counts.all():
            return self
        used = self.counts > 0
        values = self.values[used] if self.is_numeric else self.values.filter(used)
        positions = np.maximum(np.cumsum(used) - 1, 0)
        return replace(self, values=values, codes=self.spread(positions, np.min_scalar_type(positions[-1])))


def stack(columns: Sequence[Column]) -> Column:
    """One column under another. Each keeps its own values, so the result's values may repeat."""
    if len(columns) == 1:
        return columns[0]
    starts = np.cumsum([0, *(len(column.values) for column in columns)])
    dtype = np.min_scalar_type(starts[-1])
    codes = [column.codes.astype(dtype) + dtype.type(at) for column, at in zip(columns, starts, strict=False)]
    return Column(
        pa.concat_arrays([column.strings for column in columns]),
        np.concatenate(codes),
        {code: label for column in columns for code, label in column.labels.items()},
        frozenset().union(*(column.declared for column in columns)),
    )


def from_array(array: Any) -> Column:
    """The column of a NumPy or pandas array."""
    if isinstance(array, np.ndarray) and len(array) and (column := _from_small_numbers(array)):
        return column
    try:
        codes, values = pd.factorize(array, use_na_sentinel=False)
    except (TypeError, NotImplementedError):  # lists and the like, in a column that is seldom used
        codes, values = pd.factorize(np.array(list(map(str, array)), object))
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return Column(values, codes.astype(np.min_scalar_type(len(values))))
    if isinstance(values.dtype, pd.StringDtype):
        return Column.of(pa.array(values.to_numpy(na_value=""), pa.large_string()), codes)
    blank = pd.isna(values)
    return Column.of(["" if no else cells.as_text(v) for v, no in zip(values, blank, strict=True)], codes)


def _from_small_numbers(array: NDArray[Any]) -> Column | None:
    """The column of small whole numbers, which are their own codes; None for any other array."""
    if array.dtype.kind in "iu" and 0 <= (top := int(np.bitwise_or.reduce(array))) < 256:
        return Column(np.arange(top + 1), array.astype(np.uint8))._without_unused()
    if array.dtype.kind == "f" and np.fmin.reduce(array) >= 0 and (most := np.fmax.reduce(array)) < 254:
        filled = np.fmin(array, int(most) + 1)
        if ((codes := filled.astype(np.uint8)) == filled).all():
            return Column(np.append(np.arange(int(most) + 1), np.nan), codes)._without_unused()
    return None


def from_arrow(array: Any) -> Column:
    """The column of an Arrow ChunkedArray."""
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        return from_array(array.to_numpy())
    if array.type == pa.binary(1) and len(array):
        return _from_characters(array.combine_chunks())
    if isinstance(array.type, pa.BaseExtensionType):  # such as UUIDs
        array = pa.chunked_array([chunk.storage for chunk in array.chunks], array.type.storage_type)
    if pa.types.is_nested(array.type) or pa.types.is_null(array.type):
        return Column.constant("", len(array))
    coded = array.dictionary_encode().combine_chunks()
    values, codes = _as_strings(coded.dictionary), coded.indices
    if codes.null_count:
        codes = codes.cast(pa.int32()).fill_null(len(values))
        values = pa.concat_arrays([values, pa.array([""], values.type)])
    return Column.of(values, codes.to_numpy())


def _as_strings(values: Any) -> Any:
    try:
        return values.cast(pa.large_string()).fill_null("")
    except pa.ArrowInvalid:  # bytes that are no text, or a date past all calendars
        return pa.array([f"(value {at + 1})" for at in range(len(values))], pa.large_string())


def _from_characters(array: Any) -> Column:
    """The column of single bytes, which are their own codes."""
    codes = np.frombuffer(array.buffers()[1], np.uint8, len(array), array.offset)
    if array.null_count:
        # An empty cell takes the code just past the others.
        blank = np.asarray(array.is_null()).view(np.uint8)
        end = int((codes * (1 - blank)).max()) + 1
        codes = codes * (1 - blank) + blank * np.uint8(end % 256)
    else:
        end = int(codes.max()) + 1
    first, blanks = int(codes.min()), [""] if array.null_count else []
    return Column.of([*map(chr, range(first, end)), *blanks], codes - np.uint8(first))
