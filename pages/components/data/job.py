"""A load in progress. It lives beside the open review, which it touches only when it succeeds."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

import streamlit as st

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from pages.components import state
from pages.components.place import short_id
from pages.review.database import SUFFIX
from pages.review.errors import ReviewError
from pages.text.plain import listed, markdown_safe

if TYPE_CHECKING:
    from pages.review.model import Test

T = TypeVar("T")
Purpose = Literal["new", "add", "replace", "reread"]


@dataclass(frozen=True)
class Job:
    """One upload, with widgets of its own. `test` is the one whose data are replaced."""

    purpose: Purpose
    review: str
    test: Test | None = None
    files: tuple[Source, ...] = ()
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    results: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    @property
    def before(self) -> Recipe:
        """The choices to start from."""
        return (self.test and self.test.source.recipe) or Recipe()

    @property
    def file_names(self) -> str:
        return listed([file.name for file in self.files])

    def widget(self, *names: object) -> dict[str, Any]:
        """A widget's key. It starts afresh when one of `names` changes, and outlasts a change of page."""
        key = f"{names[0]}-{short_id(self.id, *map(repr, names))}"
        return {"key": key, "persist_state": "session"}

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


def current() -> Job | None:
    job: Job | None = st.session_state.get("job")
    if job and job.review != state.place().review:
        cancel()
        return None
    return job


def begin(purpose: Purpose, test: Test | None = None, files: tuple[Source, ...] = ()) -> None:
    st.session_state.job = Job(purpose, state.place().review, test, files)


def cancel() -> None:
    st.session_state.pop("job", None)


def finish(job: Job, test: Test) -> None:
    """Ends the job. Its files stay in memory, never on disk, so that its choices can be changed."""
    cancel()
    st.session_state.upload = test.source.fingerprint, job.files


def files_of(test: Test | None) -> tuple[Source, ...]:
    """This test's files, if they are still in memory. Any others are forgotten."""
    fingerprint, files = st.session_state.get("upload", ("", ()))
    if test and test.source.fingerprint == fingerprint:
        return cast(tuple[Source, ...], files)
    review = state.review()
    if not review or all(other.source.fingerprint != fingerprint for other in review.tests):
        st.session_state.pop("upload", None)
    return ()


def uploader(label: str, job: Job | None, *, adding: bool = False) -> None:
    """Starts a job on the uploaded files, for the same purpose as `job`."""
    key = f"files-{job.id if job else st.session_state.get('uploads', 0)}"

    def take() -> None:
        files = tuple(Source(file.name, file.getvalue()) for file in st.session_state[key])
        st.session_state.uploads = st.session_state.get("uploads", 0) + 1
        if job:
            begin(job.purpose, job.test, job.files + files if adding else files)
        elif len(files) == 1 and files[0].suffix == SUFFIX:
            state.import_file(files[0].name, st.session_state[key][0].getvalue())
        else:
            begin("new", files=files)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take)


def side_file(job: Job, label: str, name: str, read: Callable[[Source], T]) -> T | None:
    """What a small table beside the responses says, once one is uploaded."""
    key, kept = job.widget(name)["key"], f"{name} file"

    def take() -> None:
        file = st.session_state[key]
        job.results[kept] = None, file and Source(file.name, file.getvalue())

    shown = st.file_uploader(label, key=key, on_change=take)
    source = job.results.get(kept, (None, None))[1]
    if source and not shown:
        st.caption(markdown_safe(f"{source.name} is in use."))  # an uploader forgets on another page
    return job.once(f"Reading the {name}", source, lambda: read(source)) if source else None
