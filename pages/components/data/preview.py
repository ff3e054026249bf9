"""The file's first and last rows, each of which the user can tick in or out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from difcore.reading.recipe import Recipe
from difcore.reading.rows import edges, other_rows
from difcore.reading.table import Table
from difcore.reading.text import SEPARATORS
from pages.components import widgets
from pages.components.data.file_choices import pick
from pages.components.data.job import Job
from pages.components.place import short_id
from pages.review.errors import DASHBOARD, LABELS
from pages.text.plain import counted, listed

MOST_COLUMNS = 300


def row_choices(job: Job, recipe: Recipe) -> Recipe:
    """The rows that are ticked, and those that are typed. Row numbers don't carry over to another file."""
    before = job.before if job.purpose == "reread" else Recipe()
    # Another sheet or header has other rows.
    by_format = job.entered.setdefault(
        "ticks by format", {repr(recipe): dict.fromkeys(before.keep_rows, True)}
    )
    ticks = job.entered["ticks"] = by_format.setdefault(repr(recipe), {})
    typed = st.text_input(
        LABELS["skip_rows"],
        ", ".join(before.skip_rows),
        placeholder="Their numbers, such as 7, 12",
        **job.widget("rows"),
    )
    named = [entry for entry in re.split(r"\s*[,;]\s*|(?<=\d)\s+(?=\d)", typed.strip()) if entry]
    skipped = [entry for entry in dict.fromkeys([*named, *ticks]) if not ticks.get(entry)]
    return replace(recipe, skip_rows=tuple(skipped), keep_rows=tuple(filter(ticks.get, ticks)))


def left_out(tables: Sequence[Table], recipe: Recipe) -> None:
    rows = [
        f"row {row}{f' of {table.name}' if len(tables) > 1 else ''} ({DASHBOARD.words(reason)})"
        for table in tables
        for row, reason in sorted(other_rows(table, recipe).items())
    ]
    if rows:
        widgets.say(f"Left out: {listed(rows, 6)}. To keep a row, tick it in the preview.", "caution")


def show(job: Job, tables: Sequence[Table], recipe: Recipe) -> None:
    table = tables[0]
    if len(tables) > 1:
        table = tables[pick(job, "Preview of", {at: each.name for at, each in enumerate(tables)}, 0)]
    if len(table.columns) == 1:
        widgets.say(
            "There is only one column. Give the separator, or a fixed-width layout, below.", "caution"
        )
    widgets.say(_how(table), "aside")
    numbers, out = table.rows[edges(table)].tolist(), other_rows(table, recipe)
    shown = list(table.columns.items())[:MOST_COLUMNS]
    cells = {name: [column.at(row) for row in edges(table)] for name, column in shown}
    # The table's own names are trimmed, so a space keeps this one apart.
    frame = pd.DataFrame({"Use ": [row not in out for row in numbers], **cells}, index=numbers)

    key = f"preview-{short_id(job.id, table.name, repr(table.found), repr(numbers), *cells)}"

    def ticked() -> None:
        for at, edited in st.session_state[key]["edited_rows"].items():
            row = f"{table.name}:{numbers[at]}" if len(job.files) > 1 else str(numbers[at])
            job.entered["ticks"][row] = edited["Use "]

    look: dict[str, Any] = {"row_height": 25, "height": 25 * len(frame) + 38}
    st.data_editor(frame, key=key, disabled=["_index", *cells], on_change=ticked, **look)


def _how(table: Table) -> str:
    separator = next((name for name, sign in SEPARATORS.items() if sign == table.found.separator), None)
    found = vars(table.found) | {"separator": separator or table.found.separator}
    how = [f"{LABELS[name]}: {value}" for name, value in found.items() if name in LABELS and value]
    return " · ".join([f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}", *how])


def raw(job: Job) -> None:
    """The first lines as they stand, for a file that can't be read yet."""
    start = job.files[0].read()[:20_000] if job.files[0].size else b""
    if job.files[0].kind == "text" and b"\0" not in start and not start.startswith(b"%PDF"):
        widgets.say("If the file is sound, see How the file is read, below.", "aside")
        lines = start.decode(errors="replace").splitlines()[:10]
        st.code("\n".join(line[:300] for line in lines), language=None, line_numbers=True)
