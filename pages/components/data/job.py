"""A load in progress. It touches the open review only when it succeeds.

It lives in the server's memory, and the page's address names it, so a reload comes back to it.
"""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import streamlit as st

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from pages.components import state, widgets
from pages.components.place import short_id
from pages.components.uploads import uploader
from pages.desktop import handover
from pages.review.database import SUFFIX
from pages.review.errors import ReviewError
from pages.text.plain import listed

if TYPE_CHECKING:
    from pages.review.model import Test
    from pages.review.plans import Programme

T = TypeVar("T")
Purpose = Literal["new", "add", "replace", "reread"]
IDLE_SECONDS = 3600

_jobs: dict[str, Job] = {}


@dataclass
class Job:
    """`test` is the one whose data are replaced. `beside` are the key and its like, by their role.

    `dropped` are the files that came together. Unless they are `one_test`, `others` are those that follow the
    first one's choices, each with its key. With a `programme`, the files are those that it names.
    """

    purpose: Purpose
    review: str
    test: Test | None = None
    files: tuple[Source, ...] = ()
    beside: dict[str, Source] = field(default_factory=dict)
    dropped: tuple[Source, ...] = ()
    one_test: bool = False
    others: dict[Source, Source | None] = field(default_factory=dict)
    programme: Programme | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    entered: dict[str, Any] = field(default_factory=dict)
    results: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    used: float = field(default_factory=time.monotonic)

    @property
    def before(self) -> Recipe:
        """The choices to start from."""
        return (self.test and self.test.source.recipe) or Recipe()

    @property
    def file_names(self) -> str:
        return listed([file.name for file in self.files])

    def widget(self, *names: object) -> dict[str, Any]:
        """A widget's key. It starts afresh when one of `names` changes, and outlasts a reload."""
        key = f"{names[0]}-{short_id(self.id, *map(repr, names))}"
        if key in st.session_state:
            self.entered[key] = st.session_state[key]
        elif key in self.entered:
            st.session_state[key] = self.entered[key]
        return {"key": key}

    def once(self, step: str, choices: object, work: Callable[[], T]) -> T:
        """Does a step again only when the choices that it depends on have changed."""
        if step not in self.results or self.results[step][0] != choices:
            self.results.pop(step, None)
            with st.spinner(f"{step}…", show_time=True):
                try:
                    self.results[step] = choices, work()
                except InputError as error:
                    self.results[step] = choices, error.problem
        result = self.results[step][1]
        if isinstance(result, Note):
            raise ReviewError(result.kind, **result.facts)
        return cast(T, result)

    def add(self, *files: Source) -> None:
        self.files += tuple(file.unpacked() for file in files)
        self.results.clear()

    def put_beside(self, role: str, file: Source | None) -> None:
        self.beside = {own: each for own, each in (self.beside | {role: file}).items() if each}
        self.results.clear()


def current() -> Job | None:
    for idle in [job for job in list(_jobs.values()) if time.monotonic() - job.used > IDLE_SECONDS]:
        if idle.id != state.place().upload:
            _jobs.pop(idle.id, None)
    if (job := _jobs.get(state.place().upload)) and job.review == state.place().review:
        job.used = time.monotonic()
        return job
    return None


def take_handed_over() -> None:
    """Starts on the files that were named on the command line. The printed address goes on finding them."""
    if files := handover.collect(printed := state.place().upload):
        take(None, *(Source(file.name, Source.of(file).read()) for file in files))
        if job := _jobs.pop(state.place().upload, None):
            job.id, _jobs[printed] = printed, job
            state.move(upload=printed)


def begin(purpose: Purpose, test: Test | None = None, **files: Any) -> None:
    cancel()
    job = Job(purpose, state.place().review, test, **files)
    _jobs[job.id] = job
    state.move(upload=job.id)


def read_again(test: Test) -> None:
    files, beside = kept_files(test)
    begin("reread", test, files=files, beside=beside)


def cancel(job: Job | None = None) -> None:
    if ended := _jobs.pop(job.id if job else state.place().upload, None):
        # Its widgets' callbacks may outlive it.
        ended.files, ended.dropped, ended.beside, ended.others, ended.results = (), (), {}, {}, {}
    state.move(upload="")


def finish(job: Job, test: Test) -> None:
    """Ends the job. Its files stay in this tab's memory, so that its choices can be changed."""
    st.session_state.kept_files = test.source.fingerprint, (job.files, job.beside)
    cancel(job)


def leave_notes(notes: Sequence[str]) -> None:
    """For the page that follows the loading of several files."""
    st.session_state[state.key("loading notes")] = notes


def kept_files(test: Test | None) -> tuple[tuple[Source, ...], dict[str, Source]]:
    """This test's files, if they are still in memory. Those of no test in the review are forgotten."""
    fingerprint, files = st.session_state.get("kept_files", ("", None))
    review = state.review()
    if not review or all(other.source.fingerprint != fingerprint for other in review.tests):
        st.session_state.pop("kept_files", None)
    return files if test and test.source.fingerprint == fingerprint else ((), {})


def take(job: Job | None, *files: Source, one_test: bool = False) -> None:
    """Starts on the uploaded files. A key or a file of groups among them is put beside the responses."""
    if not job and len(files) == 1 and files[0].suffix == SUFFIX:
        return state.import_file(files[0].name, files[0].read())
    files = tuple(file.unpacked() for file in files)
    if not (job and job.test) and (plan := next((file for file in files if file.suffix == ".toml"), None)):
        from pages.components.data.programme import begin_with_plan

        return begin_with_plan(job.purpose if job else "new", plan, files)
    roles: dict[str, Source] = {}
    if len(files) > 1:
        from pages.loading.files import propose_roles

        roles = propose_roles(files)
    responses = tuple(file for file in files if file not in roles.values())
    return begin(
        job.purpose if job else "new",
        job.test if job else None,
        files=responses,
        beside=roles,
        dropped=files if len(responses) > 1 else (),
        one_test=one_test,
    )


def side_file(
    job: Job, label: str, role: str, read: Callable[[Source, str | None], T], recipe: Recipe
) -> T | None:
    """What a small table beside the responses says, once one is uploaded."""
    if (source := job.beside.get(role)) is None:
        uploader(label, partial(job.put_beside, role))
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.say(f"The {role}: {source.name}")
        st.button("Remove", key=f"remove {role}", type="tertiary", on_click=job.put_beside, args=(role, None))
    return job.once(f"Reading the {role}", recipe.encoding, lambda: read(source, recipe.encoding))
