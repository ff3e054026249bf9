"""Several files as a test each, read with the choices that were made for the first."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.settings import Settings
from pages.components import widgets
from pages.components.data import job as jobs
from pages.components.data.job import Job
from pages.loading.files import propose_keys
from pages.review.building import Builder
from pages.review.errors import DASHBOARD
from pages.review.model import Test
from pages.review.plans import Mistake, Mistakes, carried_over
from pages.text.plain import listed, markdown_safe


def one_or_several(job: Job) -> bool:
    """Whether that is settled. Nothing is proposed: two subjects' files look just like two groups'."""
    if job.test or not job.dropped:
        return True
    ways = {"one": "One test, with a file for each group", "several": "A test each, with the same choices"}

    def apply(way: str) -> None:
        if way == "one":
            return jobs.take(job, *job.dropped, one_test=True)
        roster = job.beside.get("groups")
        keyed, spare = propose_keys([file for file in job.dropped if file is not roster])
        first, *others = keyed
        beside = {"key": keyed[first] or (spare[0] if len(spare) == 1 else None), "groups": roster}
        return jobs.begin(
            job.purpose,
            files=(first,),
            beside={role: file for role, file in beside.items() if file},
            dropped=job.dropped,
            others={file: keyed[file] for file in others},
        )

    shown = "one" if job.one_test else "several" if job.others else None
    look: dict[str, Any] = {"options": ways, "horizontal": True, "index": None}
    widgets.bound(st.radio, "These files are", shown, apply, f"way {job.id}", **look)
    if job.others:
        names = [f"{file.name} (key: {key.name})" if key else file.name for file, key in job.others.items()]
        widgets.say(
            f"Your choices for this file also go for {listed(names, 30)}. Each file's items are found anew.",
            "aside",
        )
    return shown is not None


def _unkeyed(job: Job, recipe: Recipe) -> list[Source]:
    """The other files that would be scored by the first one's key or item map."""
    keyed = recipe.key or recipe.key_in_order
    return [file for file, key in job.others.items() if recipe.item_map or (keyed and key is None)]


def key_is_for_all(job: Job, recipe: Recipe) -> bool:
    """Asks, since another test's key would fit the same item names, and score them wrongly."""
    lacking, what = _unkeyed(job, recipe), "item map" if recipe.item_map else "key"
    label = f"The same {what} goes for {listed([file.name for file in lacking], 3)}"
    return bool(lacking and st.checkbox(markdown_safe(label), **job.widget("one key")))


def the_others(
    job: Job, first: Test, unused: Sequence[str], settings: Settings, *, one_key: bool
) -> tuple[list[Test], list[str]]:
    """The tests of the files that fit, and what is to be said of any."""
    tests, mistakes, said = [], Mistakes(), []
    progress, recipe = st.progress(0.0), first.source.recipe
    for done, (file, key) in enumerate(job.others.items()):
        progress.progress(done / len(job.others), f"File {done + 2} of {len(job.others) + 1}…")
        if recipe and file in _unkeyed(job, recipe) and not one_key:
            mistakes.append(Mistake(file.name, "key", Note("needs_own_key")))
            continue
        named = {"data": file.name} | ({"key": key.name} if key else {})
        wanted = replace(carried_over(first, file.name, **named), unused=unused)
        files: dict[str, Source] = {own.name: own for own in (*job.beside.values(), key, file) if own}
        builder = Builder(wanted, lambda name, files=files: [files[name]], mistakes)  # type: ignore[misc]
        if test := builder.build(settings):
            tests.append(replace(test, name=PurePath(file.name).stem))
            said += [f"{file.name}: {DASHBOARD.words(note)}" for note in builder.notes]
    progress.empty()
    refused = {each.where: each.problem for each in reversed(mistakes)}
    said[:0] = [
        f"{name} does not fit, and was left out. {DASHBOARD.words(why)}"
        for name, why in reversed(refused.items())
    ]
    return tests, said
