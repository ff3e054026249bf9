"""Which columns are items, which rows count, and how examinees are weighted and matched."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import streamlit as st

from difcore.reading.names import select
from difcore.reading.recipe import Recipe
from pages.components import widgets
from pages.components.data.file_choices import optional, pick
from pages.components.data.job import Job
from pages.loading.columns import Columns
from pages.loading.items import stem
from pages.review.errors import LABELS, ReviewError
from pages.text.plain import counted, listed, markdown_safe

MOST_CHIPS = 45


def items(job: Job, names: Sequence[str], columns: Columns, recipe: Recipe) -> Recipe:
    known = set(names)
    earlier = job.test.source.items if job.test else ()
    default = [name for name in earlier if name in known] or list(columns.items)
    summary = st.container(gap=None)
    with st.expander("Change the items", expanded=not default):
        choice = st.container()
        typed = st.toggle("Type them", len(default) > MOST_CHIPS, **job.widget("typed", names))
    if typed:
        spec = choice.text_input(
            LABELS["items"],
            _as_ranges(default, names),
            help="Names, patterns such as Item\\*, and ranges such as Q1:Q40, with commas between them.",
            **job.widget("spec", names),
        )
        chosen = select(spec, names, recipe.person_columns)
    else:
        chosen = choice.multiselect(
            LABELS["items"], default=default, **widgets.among(names, 18), **job.widget("items", names)
        )
        chosen = select([name for name in chosen if name not in recipe.person_columns], names)
    used = {*chosen, *recipe.person_columns}
    unused = [name for name in names if name not in used]
    with summary:
        widgets.say(f"{counted(len(chosen), 'item')}: {_as_families(chosen)}" if chosen else "No items")
        widgets.say(f"Not used: {listed(unused, 6)}." if unused else "", "aside")
    # The review keeps no unused column's name, so a new item looks like one that was left out before.
    if passed_over := [name for name in columns.possible if name not in used]:
        why = "Not among the earlier items, so left out" if earlier else "Left out"
        widgets.say(f"{why}: {listed(passed_over, 6)}. Add any that is an item.", "caution")
    if gone := [name for name in earlier if name not in known]:
        widgets.say(f"In the earlier data, but not in this file: {listed(gone)}.", "caution")
    bundles = job.test.plan.bundles if job.test else {}
    if shrunk := [name for name, own in bundles.items() if not set(own) <= set(chosen)]:
        widgets.say(
            f"Bundles that would lose items, or be deleted if none is left: {listed(shrunk)}.", "caution"
        )
    if not chosen:
        raise ReviewError("no_items")
    return replace(recipe, items=tuple(chosen))


def _as_families(chosen: Sequence[str]) -> str:
    """The items in a line, such as Q1 … Q40, Essay. The box of chips hides the last ones."""
    runs = [list(run) for _, run in groupby(chosen, stem)]
    parts = [part for run in runs for part in (run if len(run) < 4 else [f"{run[0]} … {run[-1]}"])]
    return ", ".join(parts if len(parts) < 9 else [*parts[:4], "…", *parts[-3:]])


def _as_ranges(chosen: Sequence[str], names: Sequence[str]) -> str:
    runs = [list(run) for inside, run in groupby(names, set(chosen).__contains__) if inside]
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]}:{run[-1]}" for run in runs)


def rows(job: Job, filters: Mapping[str, Sequence[str]], recipe: Recipe) -> Recipe:
    before = job.before
    earlier = {**before.leave_out, **before.keep_only}
    columns = st.multiselect(
        "Leave out rows by the value of",
        list(filters),
        [name for name in earlier if name in filters],
        placeholder="Choose columns, such as one that marks absentees",
        **job.widget("filters", list(filters)),
    )
    chosen: dict[str, dict[str, tuple[str, ...]]] = {"leave_out": {}, "keep_only": {}}
    for name in columns:
        action, values = st.columns([1, 3], vertical_alignment="bottom")
        how = action.selectbox(
            markdown_safe(f"By {name}"),
            list(chosen),
            int(name in before.keep_only),
            format_func=LABELS.__getitem__,
            **job.widget("how", name),
        )
        if picked := values.multiselect(
            markdown_safe(f"Values of {name}"),
            filters[name],
            [value for value in earlier.get(name, ()) if value in filters[name]],
            format_func=lambda value: value or "(empty)",
            **job.widget("values", name, filters[name]),
        ):
            chosen[how][name] = tuple(picked)
    return replace(recipe, leave_out=chosen["leave_out"], keep_only=chosen["keep_only"])


def per_row(job: Job, choice: str, likely: Sequence[str], options: Sequence[str], waiting: list[str]) -> Any:
    """The column of weights or of counts. A likely one must be answered for: a weight may be kilograms."""
    if not likely:
        return optional(job, choice, options, "None")
    labels = {**{name: name for name in (*likely, *options)}, "": "None: every row counts the same"}
    earlier = (getattr(job.before, choice) or "") if job.test else None
    chosen = pick(job, LABELS[choice], labels, earlier, placeholder=f"Choose {likely[0]}, or None")
    if chosen is None:
        waiting.append(f"Say under “{LABELS[choice]}” whether to use {listed(likely, 2)}.")
    return chosen or None


def outside_score(job: Job, measures: Sequence[str], recipe: Recipe, waiting: list[str]) -> Recipe:
    before = job.before
    match = optional(job, "match", measures, "Their score on the items")
    if match is None:
        return recipe
    reliability = st.number_input(
        LABELS["match_reliability"],
        0.01,
        1.0,
        before.match_reliability,
        placeholder="Such as 0.85; 1 takes the score as it is",
        **job.widget("reliability"),
    )
    if not reliability:
        waiting.append(f'Give the reliability of "{match}", under More options.')
    return replace(recipe, match=match, match_reliability=reliability or 1.0)
