"""From files of any format to tables."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

import pandas as pd

from difcore.errors import InputError
from difcore.reading import datasets
from difcore.reading.recipe import Recipe
from difcore.reading.rows import suspects_in, without_empty_rows
from difcore.reading.source import Source
from difcore.reading.table import Table

File = Source | str | PathLike[str]
Data = pd.DataFrame | File | Sequence[File]


def load(data: Data, recipe: Recipe) -> list[Table]:
    """One table of responses for each file."""
    if isinstance(data, pd.DataFrame):
        return [_filled(without_empty_rows(datasets.read_frame(data)))]
    files = [data] if isinstance(data, Source | str | PathLike) else data
    if not isinstance(files, Sequence) or not all(isinstance(f, Source | str | PathLike) for f in files):
        raise InputError("not_data")
    if not files:
        raise InputError("no_file")
    tables = [_filled(read_file(file, recipe)) for file in files]
    return [replace(table, suspects=suspects_in(table)) for table in tables]


def read_file(file: File, recipe: Recipe) -> Table:
    source = Source.of(file).unpacked()
    source.refuse_other_kinds()
    if source.kind == "workbook":
        from difcore.reading.workbook import read_workbook

        table = read_workbook(source, recipe)
    elif source.kind == "labelled":
        table = datasets.read_labelled(source, recipe)
    elif source.kind == "parquet":
        table = datasets.read_parquet(source)
    else:
        from difcore.reading.text import read_fixed_width, read_separated

        table = (read_fixed_width if recipe.layout else read_separated)(source, recipe)
    return without_empty_rows(table)


def _filled(table: Table) -> Table:
    if len(table.ragged) > 9 * len(table):  # no table to speak of
        table.refuse_ragged(table.columns)
    if not len(table) or not table.columns:
        raise InputError("no_responses", file=table.name)
    if table.found.separator:
        from difcore.reading.text import refuse_swallowed_rows

        refuse_swallowed_rows(table)
    return table
