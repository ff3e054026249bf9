"""How the bytes become a table, and the table one row per examinee."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from difcore.errors import InputError
from difcore.reading import side
from difcore.reading.propose import Shape
from difcore.reading.recipe import Recipe
from difcore.reading.table import Table
from difcore.reading.text import SEPARATORS
from difcore.reading.workbook import sheet_names
from pages.components import widgets
from pages.components.loading import job as jobs
from pages.components.loading.job import Job
from pages.style.text import counted, markdown_safe

PREVIEW_ROWS, PREVIEW_COLUMNS = 7, 300
ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1256", "gb18030", "big5", "cp932", "cp949"]
SHAPES = {
    "wide": "One column for each item",
    "long": "Long: one row for each examinee and item",
    "string": "One column holds the whole response string",
}


def pick(job: Job, label: str, options: Sequence[Any], default: Any, **more: Any) -> Any:
    """A selectbox that starts at `default` if that is among the options, and else empty."""
    index = options.index(default) if default in options else None
    return st.selectbox(label, options, index, **job.widget(label, index is not None and default), **more)


def optional(job: Job, label: str, options: Sequence[Any], default: Any, none: str, **more: Any) -> Any:
    """A selectbox whose first option is to choose nothing."""
    chosen = default if default in options else None
    return pick(
        job, label, [None, *options], chosen, format_func=lambda o: none if o is None else str(o), **more
    )


def file_format(job: Job) -> Recipe:
    before, kinds = job.before, {file.kind for file in job.files}
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        if "workbook" in kinds:
            book = next(file for file in job.files if file.kind == "workbook")
            sheets = job.once("Opening the workbook", None, lambda: sheet_names(book))
            chosen["sheet"] = optional(job, "Sheet", sheets, before.sheet, "Automatic")
        if "text" in kinds:
            chosen["encoding"] = optional(job, "Encoding", ENCODINGS, before.encoding, "Automatic")
            chosen["separator"] = optional(job, "Separator", list(SEPARATORS), before.separator, "Automatic")
        if kinds & {"text", "workbook"}:
            chosen["header_row"] = st.number_input(
                "Header row", 1, value=before.header_row, placeholder="Automatic", **job.widget("header")
            )
    if "text" in kinds and st.checkbox(
        "Fixed-width, by a layout", bool(before.layout), **job.widget("fixed")
    ):
        layout = jobs.side_file(
            job, "The layout, with the columns name, start and width", "layout", side.read_layout
        )
        chosen["layout"] = layout or before.layout
    return Recipe(**chosen)


def shape(job: Job, table: Table, proposed: Shape, recipe: Recipe) -> Recipe:
    names = list(table.columns)
    usual = "long" if proposed.long else "string" if proposed.string else "wide"
    kind = pick(job, "Shape", list(SHAPES), usual, format_func=SHAPES.get)
    if kind == "wide":
        return recipe
    roles = {"Response string": proposed.string}
    if kind == "long":
        roles = dict(zip(("Examinee", "Item", "Response"), proposed.long or ("", "", ""), strict=True))
    with st.container(horizontal=True):
        chosen = tuple(
            pick(job, role, names, name, placeholder="Choose a column") for role, name in roles.items()
        )
    if None in chosen:
        raise InputError(f"Choose the column for: {', '.join(roles).lower()}.")
    return replace(recipe, long=chosen) if kind == "long" else replace(recipe, string=chosen[0])


def file_labels(job: Job, recipe: Recipe) -> Recipe:
    """A corrected file may have another name, and may come in another order. So the user confirms each."""
    if len(job.files) < 2:
        return recipe
    same_files = job.test and job.test.source.name == job.file_names
    earlier, labels = job.before.file_labels if same_files else (), []
    with st.container(horizontal=True):
        for position, file in enumerate(job.files):
            stem = PurePath(file.name).stem
            known = [label for label in job.before.file_labels if label.casefold() in stem.casefold()]
            default = earlier[position] if earlier else max(known, key=len, default=stem)
            label = markdown_safe(f"Group in {file.name}")
            labels.append(st.text_input(label, default, **job.widget("label", position)).strip())
    return replace(recipe, file_labels=tuple(labels))


def item_map(job: Job, table: Table, recipe: Recipe) -> Recipe:
    before = job.before
    if not st.checkbox("Versions differ in item order or key", bool(before.item_map), **job.widget("mapped")):
        return recipe
    label = "The item map, with the columns group or form, column, item and key"
    entries, form = jobs.side_file(job, label, "item map", side.read_item_map) or (
        before.item_map,
        before.form,
    )
    if not entries:
        return recipe
    names = ["file"] * (len(job.files) > 1) + list(table.columns)
    default = table.find(form) if form else next(iter(before.groups), "file")
    form = pick(
        job, "The column that tells the versions apart", names, default, placeholder="Choose a column"
    )
    if form is None:
        raise InputError("Choose the column that tells the item map's versions apart.")
    return replace(recipe, item_map=entries, form=form)


def preview(job: Job, tables: Sequence[Table]) -> None:
    table = tables[0]
    if len(tables) > 1:
        table = tables[pick(job, "Preview of", range(len(tables)), 0, format_func=lambda at: tables[at].name)]
    rows = range(min(len(table), PREVIEW_ROWS))
    shown = list(table.columns.items())[:PREVIEW_COLUMNS]
    cells = {name: [column.at(row) for row in rows] for name, column in shown}
    if len(table.columns) == 1:
        widgets.say(
            "There is only one column. Give the separator, or a fixed-width layout, below.", "caution"
        )
    found = table.found
    separator = next((name for name, sign in SEPARATORS.items() if sign == found.separator), found.separator)
    how = {
        "Sheet": found.sheet,
        "Encoding": found.encoding,
        "Separator": separator,
        "Header row": found.header_row,
    }
    size = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"
    widgets.say(" · ".join([size, *(f"{name}: {value}" for name, value in how.items() if value)]), "aside")
    st.dataframe(pd.DataFrame(cells, index=table.rows[: len(rows)]))


def raw_preview(job: Job) -> None:
    """The first lines as they stand, for a file that can't be read yet."""
    file = job.files[0]
    if file.kind in ("text", "workbook"):
        widgets.say("If the file is sound, see How the file is read, below.", "aside")
    if file.kind == "text" and isinstance(file.content, bytes):
        lines = file.content[:20_000].decode(errors="replace").replace("\0", "").splitlines()[:10]
        st.code("\n".join(line[:300] for line in lines), language=None, line_numbers=True)
