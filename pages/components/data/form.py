"""From uploaded files to a test, one choice after another. Each choice adds to the recipe."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from difcore.errors import InputError
from difcore.reading import cells
from difcore.reading.formats import load
from difcore.reading.items import gather
from difcore.reading.questions import ask
from difcore.reading.read import draft, find_groups, to_responses
from difcore.reading.recipe import Recipe
from difcore.reading.rows import without_other_rows
from difcore.reading.shapes import arrange
from difcore.reading.source import Source
from difcore.reading.table import Table
from difcore.settings import Settings
from difcore.stats.plan import Plan
from pages.components import state, widgets
from pages.components.data import answer_choices, batch, column_choices, file_choices, group_choices, preview
from pages.components.data import job as jobs
from pages.components.data.group_choices import Sides
from pages.components.data.job import Job
from pages.components.place import case_id
from pages.components.uploads import uploader
from pages.loading.columns import Columns, propose_columns, propose_filters
from pages.loading.files import Shape, propose_key_row, propose_shape
from pages.loading.meanings import values_found
from pages.review.errors import LABELS, ReviewError
from pages.review.model import Review, Test, needs_name
from pages.text.plain import listed

ACTIONS = {"new": "Analyze", "add": "Add this test", "replace": "Replace data", "reread": "Read it this way"}


@dataclass(frozen=True)
class Slots:
    """The form's parts in the page's order. They are filled in the order in which choices build up."""

    shape: DeltaGenerator
    items: DeltaGenerator
    key: DeltaGenerator
    missing: DeltaGenerator
    groups: DeltaGenerator
    weights: DeltaGenerator
    end: DeltaGenerator
    preview: DeltaGenerator
    file: DeltaGenerator
    more_groups: DeltaGenerator
    more_rows: DeltaGenerator
    more_scoring: DeltaGenerator
    more_matching: DeltaGenerator


def show(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        replacing = (
            f", in place of the data of {job.test.name}" if job.test and job.purpose == "replace" else ""
        )
        widgets.say(job.file_names + replacing, "lead")
        st.button("Choose another file", on_click=jobs.begin, args=(job.purpose, job.test))
        st.button("Cancel", on_click=jobs.cancel)
    if not batch.one_or_several(job):
        return
    main, aside = st.columns([11, 9], gap="large")
    in_order = [*(main.container() for _ in range(7)), aside.container()]
    file = aside.expander("How the file is read", key=f"file-{job.id}")
    more = aside.expander("More options", key=f"more-{job.id}")
    in_order += [file, *more.tabs(["Groups", "Rows", "Scoring", "Weights and matching"])]
    slots = Slots(*in_order)
    try:
        tables, recipe = _arrange(job, *_read(job, slots), slots)
        _choose(job, tables, recipe, slots)
    except InputError as error:
        with slots.end, state.problems_shown():
            raise
        if error.problem.kind == "is_review":
            review = next(own for own in job.files if own.name == error.problem.facts["file"])
            slots.end.button("Open this review", type="primary", on_click=_open, args=(review,))
    with file:
        if not job.others:
            uploader("Add a file for another group", job.add, several=True)


def _open(review: Source) -> None:
    jobs.cancel()
    state.import_file(review.name, review.read())


def _read(job: Job, slots: Slots) -> tuple[list[Table], Recipe]:
    with slots.file:
        form = file_choices.file_format(job, slots.shape)
    with slots.more_rows:
        recipe = preview.row_choices(job, form)
    with slots.preview:
        try:
            tables = job.once("Reading the file", form, lambda: load(job.files, form))
        except InputError:
            preview.raw(job)
            raise
        if "lacks header" not in job.entered and tables[0].lacks_header():
            job.entered["lacks header"] = True
            st.rerun()
        preview.show(job, tables, recipe)
    with slots.shape:
        preview.left_out(tables, recipe)
    return tables, recipe


def _arrange(job: Job, tables: list[Table], recipe: Recipe, slots: Slots) -> tuple[list[Table], Recipe]:
    """The choices that lead to one row per examinee."""
    before = job.before
    likely = Shape(before.long, before.string)
    if not before.items:
        likely = job.once(
            "Looking at the rows", recipe, lambda: propose_shape(without_other_rows(tables[0], recipe))
        )
    with slots.shape:
        recipe = file_choices.file_labels(job, recipe)
    with slots.file if likely == Shape() else slots.shape:
        recipe = file_choices.shape(job, tables[0], likely, recipe)
    with slots.shape if "groups" in job.beside or before.groups else slots.more_groups:
        tables, recipe = file_choices.second_file(job, tables, recipe)
    with slots.file:
        return tables, file_choices.item_map(job, tables[0], recipe)


def _choose(job: Job, tables: Sequence[Table], recipe: Recipe, slots: Slots) -> None:
    filters = job.once(
        "Listing the values",
        recipe,
        lambda: propose_filters([without_other_rows(own, recipe) for own in tables]),
    )
    with slots.more_rows:
        recipe = column_choices.rows(job, filters, recipe)
    key_row = propose_key_row(tables[0])
    needs_key = job.once("Looking for raw answers", recipe, lambda: _needs_key(tables, recipe))
    with slots.key if needs_key or key_row or "key" in job.beside else slots.more_scoring:
        recipe = answer_choices.key(job, key_row, recipe, needed=needs_key)
    with slots.items:
        names, columns = job.once("Looking at the columns", recipe, lambda: _columns(tables, recipe))

    waiting: list[str] = []
    for choice, likely in (("weight", columns.weights), ("count", columns.counts)):
        with slots.weights if likely else slots.more_matching:
            column = column_choices.per_row(job, choice, likely, columns.measures, waiting)
        recipe = replace(recipe, **{choice: column})
    with slots.more_matching:
        recipe = column_choices.outside_score(job, columns.measures, recipe, waiting)
    first, beside = slots.groups.columns(2)
    recipe = _group_columns(job, names, columns, filters, recipe, first, slots, waiting)
    with slots.items:
        recipe = column_choices.items(job, names, columns, recipe)
    with slots.more_matching:
        not_in_anchor = group_choices.not_in_anchor(job.widget, recipe.items, job.test)
    with slots.groups:
        sides = _sides(job, tables, recipe, beside, slots)
    complete = _responses(job, tables, recipe, slots, waiting)

    if not sides or any(each.reference is None for each in sides):
        waiting.insert(0, f"Choose the {'reference group' if sides else 'group column'} first.")
    with slots.end:
        if dropped := _dropped(job.before, complete):
            widgets.say(f"Used for the earlier data, but not now: {listed(dropped)}.", "caution")
        one_key = batch.key_is_for_all(job, complete)
        with st.container(horizontal=True, vertical_alignment="center"):
            pressed = st.button(ACTIONS[job.purpose], type="primary", disabled=bool(waiting))
            widgets.say("".join(waiting[:1]), "aside")
        if pressed and not waiting:
            _submit(job, tables, complete, sides, not_in_anchor, one_key=one_key)


def _dropped(before: Recipe, now: Recipe) -> list[str]:
    """The columns of weights, groups or filters that the earlier data used, and these do not."""
    used = {*now.person_columns, *now.leave_out, *now.keep_only}
    return [
        name for name in (*before.person_columns, *before.leave_out, *before.keep_only) if name not in used
    ]


def _columns(tables: Sequence[Table], recipe: Recipe) -> tuple[list[str], Columns]:
    parts = [part for part in arrange(tables, recipe) if len(part)]
    if not parts:
        raise ReviewError("all_left_out")
    return list(dict.fromkeys(name for part in parts for name in part.columns)), propose_columns(parts)


def _needs_key(tables: Sequence[Table], recipe: Recipe) -> bool:
    with suppress(InputError):
        questions = draft(tables, replace(recipe, items=_columns(tables, recipe)[1].items)).questions
        return bool(questions.unkeyed or len(questions.doubts) > 2)
    return False


def _group_columns(
    job: Job,
    names: Sequence[str],
    columns: Columns,
    values: dict[str, list[str]],
    recipe: Recipe,
    first: DeltaGenerator,
    slots: Slots,
    waiting: list[str],
) -> Recipe:
    few = [name for name in names if name in values]
    options = list(dict.fromkeys([*columns.categories, *columns.measures, *few]))
    earlier = list(dict.fromkeys(pair.group for pair in job.test.plan.pairs)) if job.test else []
    with first:
        default = earlier[0] if earlier and earlier[0] in options else columns.group
        group = file_choices.pick(job, LABELS["group"], options, default, placeholder="Choose a column")
    if group is None:
        if not recipe.groups:
            with slots.groups:
                widgets.say("If the groups are in a second file, add it under More options.", "aside")
        return recipe
    others = [name for name in options if name != group]
    extra = slots.more_groups.multiselect(
        "More group columns",
        default=[name for name in earlier[1:] if name in others],
        **widgets.among(others, 18),
        placeholder="None",
        **job.widget("more groups"),
    )
    for name in (group, *extra):
        own = [value for value in values.get(name, ()) if value]
        with slots.groups:
            for value in (value for value in own if cells.is_mark(cells.answer(value))):
                recipe = group_choices.no_group(job, name, value, recipe, waiting)
        numeric = name in columns.measures
        if len(own) > 2 or (numeric and not own):
            with slots.more_groups if own else slots.groups:
                recipe = group_choices.regroup(job, name, own, recipe, numeric=numeric)
        elif len(own) == 1 and "" in values[name]:
            with slots.groups:
                recipe = group_choices.name_blanks(job, name, recipe)
    return replace(recipe, group=(group, *extra))


def _sides(
    job: Job, tables: Sequence[Table], recipe: Recipe, beside: DeltaGenerator, slots: Slots
) -> list[Sides]:
    if not recipe.group:
        return []
    groupings = job.once(
        "Counting the groups", replace(recipe, items=()), lambda: find_groups(tables, recipe)
    )
    review = state.review() if job.purpose != "new" else None
    fewest = (review.settings if review else Settings()).min_group
    sides, earlier = [], job.test and job.test.with_columns_of(groupings)
    for at, (column, grouping) in enumerate(groupings.items()):
        label, sizes = f"Reference group in {column}" if at else "Reference group", grouping.sizes
        test = group_choices.as_before(earlier, column, sizes) if job.purpose == "replace" else earlier
        with st.container() if at else beside:
            reference = group_choices.reference(job.widget, column, sizes, test, label)
        focal = group_choices.focal(job.widget, column, sizes, reference, test, fewest)
        with st.container() if any(len(own) < 2 or needs_name(own) for own in sizes) else slots.more_groups:
            sides.append(
                Sides(column, reference, focal, group_choices.names(job.widget, column, list(sizes), test))
            )
    return sides


def _responses(job: Job, tables: Sequence[Table], recipe: Recipe, slots: Slots, waiting: list[str]) -> Recipe:
    """The recipe with what the values mean."""
    found, plain = job.once("Counting the values", recipe, lambda: _values(tables, recipe))
    with slots.more_scoring if plain else slots.key:
        recipe = answer_choices.recode(
            job, found, recipe, likely=not plain and all(len(own) > 1 for own in found)
        )
    with slots.missing:
        asked = job.once("Checking the responses", recipe, lambda: draft(tables, recipe))
        if asked.questions.unkeyed:
            unkeyed = listed(asked.questions.unkeyed, 3)
            waiting.append(f"Give a key or scores for {unkeyed}, or take what is no item out of the items.")
            return recipe
        with slots.more_scoring:
            codes = [*asked.questions.codes, *answer_choices.more_codes(job, asked)]
        answered = answer_choices.missing(job, asked, codes, recipe)
        if codes:
            asked = job.once("Checking the scores", answered, lambda: draft(tables, answered))
        return answer_choices.doubts(job, asked, answered, waiting)


def _values(tables: Sequence[Table], recipe: Recipe) -> tuple[dict[str, int], bool]:
    """The values found, and whether they need no scores given to them."""
    parts = [part for part in arrange(tables, recipe) if len(part)]
    items = gather(parts, list(recipe.items), recipe)
    with suppress(InputError):
        questions = ask(items, parts, ())
        return values_found(items), not (questions.unkeyed or questions.doubts)
    return values_found(items), False


def _submit(
    job: Job,
    tables: Sequence[Table],
    recipe: Recipe,
    sides: Sequence[Sides],
    not_in_anchor: tuple[str, ...],
    *,
    one_key: bool,
) -> None:
    progress = st.progress(0.1, "Scoring the responses…")
    try:
        responses = to_responses(tables, recipe)
        plan = Plan(group_choices.pairs(responses, sides), not_in_anchor)
        name = listed([PurePath(file.name).stem for file in job.files], 3)
        test = Test.of(name, responses, plan, job.file_names, recipe).read_from(
            file.name for file in job.files
        )
        test = replace(test, group_names={each.column: each.names for each in sides})
        progress.progress(0.5, "Analyzing and saving…")
        settings = state.require_review().settings if job.purpose == "add" else Settings()
        unused = [column for column in tables[0].columns if column not in test.source.items]
        others, said = batch.the_others(job, test, unused, settings, one_key=one_key)
        tests = [test, *others]
        if job.test:
            old = job.test.id
            done = state.change(lambda review: review.replace_data(old, test))
        elif job.purpose == "add":
            done = state.change(lambda review: reduce(Review.add_test, tests, review))
            state.take_verdict_changes()
        else:
            done = state.start(
                reduce(Review.add_test, tests, Review(listed([own.name for own in tests], 2), ()))
            )
    finally:
        progress.empty()
    if done:
        jobs.finish(job, test)
        jobs.leave_notes(said)
        if job.purpose == "add":
            state.move(comparison=case_id(next(c for c in state.cases() if c.test.id == test.id)))
        st.rerun()
