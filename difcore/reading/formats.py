"""From files of any format to tables."""

from collections.abc import Sequence
from os import PathLike

import pandas as pd

from difcore.errors import InputError
from difcore.reading import datasets
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import Table
from difcore.reading.tidy import without_empty_rows, without_second_header, without_summaries

File = Source | str | PathLike[str]
Data = pd.DataFrame | File | Sequence[File]


def load(data: Data, recipe: Recipe) -> list[Table]:
    """One table for each file, with nothing but responses under the header."""
    if isinstance(data, pd.DataFrame):
        tables = [without_empty_rows(datasets.read_frame(data))]
    else:
        files = [data] if isinstance(data, Source | str | PathLike) else data
        if not isinstance(files, Sequence) or not all(isinstance(f, Source | str | PathLike) for f in files):
            raise InputError("not_data")
        if not files:
            raise InputError("no_file")
        tables = [read_file(file, recipe) for file in files]
    tables = [without_summaries(without_second_header(table)) if len(table) else table for table in tables]
    for table in tables:
        if not len(table) or not table.columns:
            raise InputError("no_responses", file=table.name)
        if table.found.separator:
            from difcore.reading.text import refuse_swallowed_rows

            refuse_swallowed_rows(table)
    return tables


def read_file(file: File, recipe: Recipe) -> Table:
    source = Source.of(file)
    if source.kind == "workbook":
        from difcore.reading.workbook import read_workbook

        table = read_workbook(source, recipe)
    elif source.kind == "labelled":
        table = datasets.read_labelled(source, recipe)
    elif source.kind == "parquet":
        table = datasets.read_parquet(source, recipe)
    else:
        from difcore.reading.text import read_fixed_width, read_separated

        table = (read_fixed_width if recipe.layout else read_separated)(source, recipe)
    return without_empty_rows(table)
