"""A review from a plan, or from an earlier review's set-up, and this year's files."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from functools import partial, reduce
from pathlib import PurePath

import streamlit as st

from difcore.reading.source import Source
from pages.components import state, widgets
from pages.components.data import job as jobs
from pages.components.data.file_choices import pick
from pages.components.data.job import Job, Purpose
from pages.components.uploads import uploader
from pages.loading.files import propose_matches
from pages.review.building import FILE_KEYS, Builder
from pages.review.errors import ReviewError
from pages.review.model import Review, Test
from pages.review.plans import PLAN, Mistakes, Programme, Wanted, programme_like, read_plan
from pages.text.plain import counted, listed, markdown_safe

ROLES = {"data": "responses", "item_map": "item map", "content": "item content"}


def begin_with_plan(purpose: Purpose, plan: Source, files: Sequence[Source]) -> None:
    jobs.begin(purpose, files=tuple(file for file in files if file is not plan), programme=read_plan(plan))


def begin_like(earlier: Review) -> None:
    state.close()
    jobs.begin("new", programme=programme_like(earlier))


def show(job: Job, programme: Programme) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.say(f"The set-up of {programme.title}: {counted(len(programme.tests), 'test')}", "lead")
        st.button("Cancel", on_click=jobs.cancel)
    if any(wanted.like is not None for wanted in programme.tests):
        widgets.say(
            "The settings, groups and ways of reading are kept. Items are found anew, and keys, item "
            "content, field-test items, bundles and cut scores stay behind.",
            "aside",
        )
    files, actions = st.columns(2, gap="large")
    with files:
        uploader("Drop in the response files, and any keys or other files", job.add, several=True)
    title = programme.title
    if job.purpose == "new":
        title = (
            actions.text_input("Title of the new review", title, max_chars=120, **job.widget("title")).strip()
            or title
        )
    status = st.container()
    chosen = _choose_files(job, programme) if job.files else {}
    ready = [
        wanted
        for wanted in programme.tests
        if all(chosen.get(name, "*" in name) for name in wanted.files("data"))
    ]
    with status:
        if job.files and (waiting := [wanted.name for wanted in programme.tests if wanted not in ready]):
            widgets.say(f"Without their responses, these are left out: {listed(waiting, 6)}.", "caution")
        mistakes = Mistakes(programme.mistakes)
        if actions.button("Analyze", type="primary", disabled=not (ready and job.files)):
            _build(job, programme, ready, chosen, title, mistakes)
        for mistake in dict.fromkeys(map(str, mistakes)):
            widgets.say(mistake, "caution")


def _choose_files(job: Job, programme: Programme) -> dict[str, Source | None]:
    """Asks which upload each file in the plan is. A pattern finds its files by itself."""
    uses: dict[str, str] = {}
    for wanted in programme.tests:
        for key in FILE_KEYS:
            for name in (name for name in wanted.files(key) if "*" not in name):
                role = ROLES.get(key, key)
                uses[name] = f"Several tests: {role}" if name in uses else f"{wanted.name}: {role}"
    present: dict[str, Source] = {}
    for number, file in enumerate(job.files, start=1):
        present[f"{file.name} (upload {number})" if file.name in present else file.name] = file
    likely, chosen = propose_matches(list(uses), [file.name for file in job.files]), {}
    options = {"": "None"} | {own: own for own in present}
    columns = widgets.grid(len(uses), 3, vertical_alignment="bottom")
    for column, (name, use) in zip(columns, uses.items(), strict=True):
        with column:
            chosen[name] = present.get(
                pick(job, markdown_safe(f"{use} ({name})"), options, likely.get(name, ""))
            )
    return chosen


def _find(job: Job, chosen: Mapping[str, Source | None], name: str) -> list[Source]:
    matching = (file for file in job.files if fnmatch(file.name, PurePath(name).name))
    if found := list(filter(None, [chosen[name]] if name in chosen else matching)):
        return found
    raise ReviewError("plan_no_file", file=name)


def _build(
    job: Job,
    programme: Programme,
    ready: Sequence[Wanted],
    chosen: Mapping[str, Source | None],
    title: str,
    mistakes: Mistakes,
) -> None:
    """Makes the review and leaves the page, unless there are mistakes."""
    settings = state.require_review().settings if job.purpose == "add" else programme.settings
    builders = [Builder(wanted, partial(_find, job, chosen), mistakes) for wanted in ready]
    tests: list[Test] = []
    with widgets.progress_bar("Reading and analyzing…") as progress:
        for done, builder in enumerate(builders):
            progress(done / len(builders))
            tests += filter(None, [builder.build(settings)])
    if mistakes:
        return
    if job.purpose == "add":
        saved = state.change(lambda review: reduce(Review.add_test, tests, review))
        state.take_verdict_changes()
    else:
        saved = state.start(Review(title, tuple(tests), settings, causes=programme.causes))
    if saved:
        jobs.leave_notes(
            [f"{each.wanted.name}: {PLAN.words(note)}" for each in builders for note in each.notes]
        )
        jobs.cancel(job)
        st.rerun()
