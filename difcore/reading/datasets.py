"""Data whose columns have names and types already: SPSS, Stata, Parquet and DataFrames."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.column import Column, from_array, from_arrow
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import Found, Table, make_table


def read_frame(frame: pd.DataFrame) -> Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = (
        from_array(s.to_numpy() if isinstance(s.dtype, np.dtype) else s.array) for _, s in frame.items()
    )
    return make_table("DataFrame", frame.columns.tolist(), columns, np.arange(1, len(frame) + 1), Found())


def read_parquet(source: Source) -> Table:
    from pyarrow import parquet

    try:
        with source.open() as file:
            about = parquet.read_metadata(file)
            limits.check(about.num_rows, limits.PARQUET_ROWS, "rows", file=source.name)
            limits.check(about.num_rows * about.num_columns, limits.CELLS, "cells", file=source.name)
            flat = [
                name for at, name in enumerate(about.schema.names) if about.schema.column(at).path == name
            ]
            table = parquet.ParquetFile(file, read_dictionary=flat).read()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError, UnicodeError) as error:
        raise source.damaged("Parquet") from error
    columns = map(from_arrow, table.columns)
    return make_table(source.name, table.column_names, columns, np.arange(1, len(table) + 1), Found())


def read_labelled(source: Source, recipe: Recipe) -> Table:
    """SPSS and Stata."""
    import pyreadstat

    stata = source.suffix == ".dta"
    read = pyreadstat.read_dta if stata else pyreadstat.read_sav
    try:
        with source.open() as file:
            # Dates stay numbers, since one out of range would stop the reading.
            frame, about = read(
                file, user_missing=True, encoding=recipe.encoding, disable_datetime_conversion=True
            )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            raise InputError("wrong_encoding", file=source.name, encoding=recipe.encoding) from error
        raise source.damaged("a Stata file" if stata else "an SPSS file") from error
    columns = (_labelled(from_array(series.values), name, about) for name, series in frame.items())
    return make_table(source.name, frame.columns.tolist(), columns, np.arange(1, len(frame) + 1), Found())


def _labelled(column: Column, name: str, about: Any) -> Column:
    # Stata's missing values .a to .z arrive as bare letters.
    dotted = {letter: f".{letter}" for letter in about.missing_user_values.get(name, ())}
    if dotted:
        column = Column.of([dotted.get(text, text) for text in column.texts], column.codes)
    declared = set(dotted.values())
    for span in about.missing_ranges.get(name, ()):
        if column.is_numeric:
            inside = (span["lo"] <= column.values) & (column.values <= span["hi"])
            declared.update(map(cells.trim, column.values[inside]))
        else:
            declared.add(cells.trim(span["lo"]))
    labels = about.variable_value_labels.get(name, {}).items()
    labels = {cells.trim(dotted.get(code, code)): cells.label(label) for code, label in labels if label}
    return replace(column, labels=labels, declared=frozenset(declared))
