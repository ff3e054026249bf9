"""How the bytes become a table, and the table one row per examinee."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from difcore.reading import side
from difcore.reading.recipe import FILE, Recipe
from difcore.reading.table import Table
from difcore.reading.text import SEPARATORS
from difcore.reading.workbook import sheet_names
from pages.components import widgets
from pages.components.data import job as jobs
from pages.components.data.job import Job
from pages.loading.propose import Shape
from pages.review.errors import LABELS, ReviewError
from pages.text.plain import counted, markdown_safe, told_apart

PREVIEW_ROWS, PREVIEW_COLUMNS = 7, 300
ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1256", "gb18030", "big5", "cp932", "cp949"]
SHAPES = {
    "wide": "One column for each item",
    "long": LABELS["long"],
    "string": "One column holds the whole response string",
}


def pick(job: Job, label: str, options: Mapping[Any, str] | Sequence[str], default: Any, **more: Any) -> Any:
    """A selectbox that starts at `default` if that is among the options, and else empty."""
    labels = widgets.short(options) if isinstance(options, Mapping) else told_apart(options, 36)
    index = list(labels).index(default) if default in labels else None
    return st.selectbox(
        label, labels, index, labels.__getitem__, **job.widget(label, index is not None and default), **more
    )


def optional(job: Job, choice: str, options: Sequence[str], none: str) -> Any:
    """A selectbox for one field of the recipe, whose first option is to choose nothing."""
    earlier = getattr(job.before, choice)
    labels = {None: none} | {option: option for option in options}
    return pick(job, LABELS[choice], labels, earlier if earlier in options else None)


def file_format(job: Job) -> Recipe:
    before, kinds = job.before, {file.kind for file in job.files}
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True):
        if "workbook" in kinds:
            book = next(file for file in job.files if file.kind == "workbook")
            sheets = job.once("Opening the workbook", None, lambda: sheet_names(book))
            chosen["sheet"] = optional(job, "sheet", sheets, "Automatic")
        if "text" in kinds:
            chosen["encoding"] = optional(job, "encoding", ENCODINGS, "Automatic")
            chosen["separator"] = optional(job, "separator", list(SEPARATORS), "Automatic")
        if kinds & {"text", "workbook"}:
            chosen["header_row"] = st.number_input(
                LABELS["header_row"],
                1,
                value=before.header_row,
                placeholder="Automatic",
                **job.widget("header"),
            )
    if "text" in kinds and st.checkbox(LABELS["layout"], bool(before.layout), **job.widget("fixed")):
        layout = jobs.side_file(
            job, "The layout, with the columns name, start and width", "layout", side.read_layout
        )
        chosen["layout"] = layout or before.layout
    return Recipe(**chosen)


def shape(job: Job, table: Table, proposed: Shape, recipe: Recipe) -> Recipe:
    names = list(table.columns)
    usual = "long" if proposed.long else "string" if proposed.string else "wide"
    kind = pick(job, "Shape", SHAPES, usual)
    if kind == "wide":
        return recipe
    roles = {LABELS["string"]: proposed.string}
    if kind == "long":
        roles = dict(zip(("Examinee", "Item", "Response"), proposed.long or ("", "", ""), strict=True))
    with st.container(horizontal=True):
        chosen = tuple(
            pick(job, role, names, name, placeholder="Choose a column") for role, name in roles.items()
        )
    if None in chosen:
        raise ReviewError("choose_columns", roles=map(str.lower, roles))
    return replace(recipe, long=chosen) if kind == "long" else replace(recipe, string=chosen[0])


def file_labels(job: Job, recipe: Recipe) -> Recipe:
    """Asks for each file's group, since a corrected file may have another name or place."""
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
    if not st.checkbox(LABELS["item_map"], bool(before.item_map), **job.widget("mapped")):
        return recipe
    label = "The item map, with the columns group or form, column, item and key"
    entries, form = jobs.side_file(job, label, "item map", side.read_item_map) or (
        before.item_map,
        before.form,
    )
    if not entries:
        return recipe
    names = [FILE, *table.columns] if len(job.files) > 1 else list(table.columns)
    default = table.find(form) if form else next(iter(before.group), "file")
    form = pick(job, LABELS["form"], names, default, placeholder="Choose a column")
    if form is None:
        raise ReviewError("choose_form")
    return replace(recipe, item_map=entries, form=form)


def preview(job: Job, tables: Sequence[Table]) -> None:
    table = tables[0]
    if len(tables) > 1:
        table = tables[pick(job, "Preview of", {at: each.name for at, each in enumerate(tables)}, 0)]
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
        LABELS[name]: value
        for name, value in (vars(found) | {"separator": separator}).items()
        if name in LABELS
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
