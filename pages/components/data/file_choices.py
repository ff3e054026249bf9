"""How the bytes become a table, and the table one row per examinee."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from difcore.reading import side
from difcore.reading.recipe import FILE, Recipe
from difcore.reading.roster import join
from difcore.reading.table import Table
from difcore.reading.text import SEPARATORS
from difcore.reading.workbook import sheet_names
from pages.components import widgets
from pages.components.data import job as jobs
from pages.components.data.job import Job
from pages.loading.files import Shape, propose_ids
from pages.review.errors import DASHBOARD, LABELS, ReviewError
from pages.text.plain import markdown_safe, told_apart

ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1256", "gb18030", "big5", "cp932", "cp949"]
SHAPES = {
    "wide": "One column for each item",
    "long": LABELS["long"],
    "string": "One column holds the whole response string",
}


def pick(job: Job, label: str, options: Mapping[Any, str] | Sequence[str], default: Any, **more: Any) -> Any:
    """A selectbox that starts at `default` if that is among the options, and else empty."""
    labels = widgets.short(options, 44) if isinstance(options, Mapping) else told_apart(options, 36)
    index = list(labels).index(default) if default in labels else None
    return st.selectbox(
        label,
        labels,
        index,
        labels.__getitem__,
        **job.widget(label, index is not None and default, default is None),
        **more,
    )


def optional(job: Job, choice: str, options: Sequence[str], none: str) -> Any:
    """A selectbox for one field of the recipe, whose first option is to choose nothing."""
    earlier = getattr(job.before, choice)
    labels = {None: none} | {option: option for option in options}
    return pick(job, LABELS[choice], labels, earlier if earlier in options else None)


def file_format(job: Job, in_view: DeltaGenerator) -> Recipe:
    """`in_view` takes the choice of sheet, where there is one to make."""
    before, kinds = job.before, {file.kind for file in job.files}
    chosen: dict[str, Any] = {}
    if book := next((file for file in job.files if file.kind == "workbook"), None):
        sheets = job.once("Opening the workbook", None, lambda: sheet_names(book))
        if len(sheets) > 1:
            with in_view:
                first = f"The first table among its {len(sheets)} sheets"
                chosen["sheet"] = optional(job, "sheet", sheets, first)
    with st.container(horizontal=True):
        chosen["encoding"] = optional(job, "encoding", ENCODINGS, "Automatic")
        if "text" in kinds:
            chosen["separator"] = optional(job, "separator", list(SEPARATORS), "Automatic")
        if kinds & {"text", "workbook"}:
            look = {"value": before.header_row, "placeholder": "Automatic", **job.widget("header")}
            chosen["header_row"] = st.number_input(LABELS["header_row"], 1, **look)
    if kinds & {"text", "workbook"}:
        likely = job.entered.get("lacks header", False)
        with in_view if likely else st.container():
            chosen["no_header"] = st.checkbox(LABELS["no_header"], likely, **job.widget("no header", likely))
    recipe = Recipe(**chosen)
    if "text" in kinds and st.checkbox(LABELS["layout"], bool(before.layout), **job.widget("fixed")):
        label = "The layout, with the columns name, start and width"
        return replace(
            recipe, layout=jobs.side_file(job, label, "layout", side.read_layout, recipe) or before.layout
        )
    return recipe


def _columns(job: Job, roles: Mapping[str, tuple[Table, str | None]]) -> tuple[str, ...]:
    """Asks for a column of a table for each role."""
    with st.container(horizontal=True):
        chosen = tuple(
            pick(job, role, list(table.columns), name, placeholder="Choose a column")
            for role, (table, name) in roles.items()
        )
    if None in chosen:
        raise ReviewError("choose_columns", roles=map(str.lower, roles))
    return chosen


def shape(job: Job, table: Table, proposed: Shape, recipe: Recipe) -> Recipe:
    kind = pick(job, "Shape", SHAPES, "long" if proposed.long else "string" if proposed.string else "wide")
    if kind == "string":
        return replace(recipe, string=_columns(job, {LABELS["string"]: (table, proposed.string)})[0])
    if kind == "wide":
        return recipe
    *within, examinee, item, response = proposed.long or (None,) * 3
    long = _columns(
        job, {"Examinee": (table, examinee), "Item": (table, item), "Response": (table, response)}
    )
    others = {None: "(They do not)"} | {name: name for name in table.columns if name not in long}
    restart = pick(job, "Ids start again in each", others, next(iter(within), None))
    return replace(recipe, long=(restart, *long) if restart else long)


def second_file(job: Job, tables: list[Table], recipe: Recipe) -> tuple[list[Table], Recipe]:
    """The tables with the columns of a second file, if the groups are there."""
    wanted = "groups" in job.beside or bool(job.before.groups)
    if not st.checkbox(LABELS["groups"], wanted, **job.widget("second file")):
        return tables, recipe
    roster = jobs.side_file(
        job, "A table with each examinee's id and group", "groups", side.read_beside, recipe
    )
    if roster is None:
        raise ReviewError("upload_groups")
    likely = job.once("Comparing ids", recipe, lambda: propose_ids(tables[0], roster))
    own, theirs = (job.before.id[0], job.before.id[-1]) if job.before.id else likely
    ids = _columns(
        job,
        {"Id column of the responses": (tables[0], own), "Id column of the second file": (roster, theirs)},
    )
    recipe = replace(recipe, groups=roster.name, id=tuple(dict.fromkeys(ids)))
    joined, unmatched = job.once("Joining the files", recipe, lambda: join(tables, roster, recipe))
    widgets.say(" ".join(map(DASHBOARD.words, unmatched)), "caution")
    return joined, recipe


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
    entries, form = jobs.side_file(job, label, "item map", side.read_item_map, recipe) or (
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
