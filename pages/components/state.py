"""The one home of state: the open review, which changes only through `change`, and the user's place in it.

The page's address names the review and the place, so a refresh or a restart comes back to them.
difcore is imported where it is used, so that the first page does not wait for pandas.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from difcore.errors import InputError, NotSavedError
from difcore.review import library
from pages.style.text import markdown_safe

if TYPE_CHECKING:
    from difcore.review.cases import Case, VerdictChange
    from difcore.review.file import ReviewFile
    from difcore.review.model import Review

PLACE = ("review", "comparison", "item", "meeting")


def refresh() -> None:
    """Takes in what other windows have saved. Runs before each page."""
    if "place" not in st.session_state:
        asked = {name: st.query_params[name] for name in PLACE if name in st.query_params}
        st.session_state.place = {"review": os.environ.get("DIF_REVIEW_OPEN", ""), **asked}
    if review_id := place("review"):
        try:
            with st.spinner("Opening the review…", show_time=True):
                st.session_state.review = _analyzed(_file(review_id).load())
        except InputError as error:
            st.error(markdown_safe(str(error)))
            if review() is None or not library.path_of(review_id).exists():
                close()
    _show_place()


def review() -> Review | None:
    current: Review | None = st.session_state.get("review")
    return current


def require_review() -> Review:
    """The open review, or else an empty state that ends the page."""
    if (current := review()) is None:
        st.info(
            "No review is open yet. Load your responses on the Data page, or look around with the example."
        )
        with st.container(horizontal=True):
            if st.button("Go to Data", type="primary"):
                go("data")
            st.button("Open the example", on_click=open_example)
        st.stop()
    return current


def change(edit: Callable[[Review], Review]) -> bool:
    """Applies `edit` to the review and saves it; or shows why not, changes nothing and returns False.

    Prefer to call it from a widget's callback: a conflict is then judged against the review as last drawn.
    """
    from difcore.review.cases import verdict_changes

    if (before := review()) is None:
        return False
    name = recorder()

    def signed(stored: Review) -> Review:
        """The edit is made in this window's name, whoever last gave theirs in another."""
        nonlocal name
        edited = _analyzed(edit(replace(stored, recorder=name)))
        renamed, name = edited.recorder != name, edited.recorder
        return edited if renamed else replace(edited, recorder=stored.recorder)

    try:
        after = _file(place("review")).update(before, signed)
    except NotSavedError as error:
        st.session_state.unsaved = str(error)
        return False
    except InputError as error:
        st.error(markdown_safe(str(error)))
        return False
    st.session_state.update(review=after, recorder=name)
    if (changes := verdict_changes(before, after)) is not None:
        st.session_state.changes = changes
    return True


def unsaved() -> str:
    """Why a change was not saved. It stays on screen until dismissed, whatever keys follow."""
    return str(st.session_state.get("unsaved", ""))


def dismiss_unsaved() -> None:
    st.session_state.unsaved = ""


def recorder() -> str:
    """Who is at this window: the name typed here, or else the one that the review had when first asked."""
    if not st.session_state.get("recorder"):
        st.session_state.recorder = require_review().recorder
    return str(st.session_state.recorder)


def take_verdict_changes() -> tuple[VerdictChange, ...] | None:
    """What the last change did to the verdicts, once; None if it analysed nothing anew."""
    changes: tuple[VerdictChange, ...] | None = st.session_state.pop("changes", None)
    return changes


def start(new: Review) -> bool:
    """Analyses and saves a new review, and opens it in place of the open one, which stays on disk."""
    return _open_new(lambda path: _file(path.stem).create(_analyzed(new)))


def import_file(data: bytes) -> None:
    """Opens a copy of someone's review file."""
    _open_new(lambda path: path.write_bytes(data))


def open_example() -> None:
    from difcore.review.example import example_review

    start(example_review())


def open_review(review_id: str) -> None:
    try:
        _switch_to(review_id)
    except InputError as error:
        st.error(markdown_safe(str(error)))


def delete_review(review_id: str) -> None:
    if review_id == place("review"):
        close()
    library.delete(review_id)
    _file.clear(review_id)


def close() -> None:
    st.session_state.update(review=None, place={}, recorder="")
    st.session_state.pop("changes", None)


def cases() -> tuple[Case, ...]:
    from difcore.review.cases import cases

    return cases(require_review())


def case() -> Case:
    """The comparison that the switcher shows: at first, the first with enough examinees."""
    every = cases()
    analyzed = (
        each for each in every if min(each.comparison.run.sizes) >= each.comparison.settings.min_group
    )
    return next((each for each in every if case_id(each) == place("comparison")), next(analyzed, every[0]))


def case_id(case: Case) -> str:
    return short_id(case.test.id, *vars(case.pair).values())


def short_id(*names: str) -> str:
    """Stands for users' names in the address, and so in the browser's history, and in widgets' keys."""
    from hashlib import sha256

    return sha256(repr(names).encode()).hexdigest()[:10]


def item(case: Case) -> str:
    """The item on the Item page: the one last opened, or else the worst."""
    rows, wanted = case.comparison.rows, place("item")
    return next((name for name in rows if short_id(name) == wanted), next(iter(rows)))


def open_item(name: str, case: Case | None = None) -> NoReturn:
    move(item=short_id(name), **({"comparison": case_id(case)} if case else {}))
    st.session_state.pop(key("item view"), None)
    go("item")


def go(page: str) -> NoReturn:
    st.switch_page(Path(__file__).parents[1] / f"{page}.py", query_params=_address())


def place(name: str) -> str:
    return str(st.session_state.place.get(name, ""))


def move(**where: str) -> None:
    st.session_state.place = st.session_state.place | where


def key(*names: str) -> str:
    """A widget key that no other review or data set shares, so that no selection survives an upload."""
    current = review()
    data = [test.source.fingerprint for test in current.tests] if current else []
    return f"{names[0]}-{short_id(place('review'), *data, *names)}"


@st.cache_resource(max_entries=4, show_spinner=False)
def _file(review_id: str) -> ReviewFile:
    from difcore.review.file import ReviewFile

    return ReviewFile(library.path_of(review_id))


def _analyzed(review: Review) -> Review:
    """A review that can't be analysed is refused before it is saved or shown."""
    from difcore.review.cases import cases

    cases(review)
    return review


def _open_new(fill: Callable[[Path], object]) -> bool:
    try:
        with library.new_file() as path:
            fill(path)
            _switch_to(path.stem)
    except InputError as error:
        st.error(markdown_safe(str(error)))
        return False
    return True


def _switch_to(review_id: str) -> None:
    opened = _analyzed(_file(review_id).load())
    close()
    st.session_state.update(review=opened, place={"review": review_id})


def _address() -> dict[str, str]:
    return {name: value for name, value in st.session_state.place.items() if value}


def _show_place() -> None:
    if st.query_params.to_dict() != _address():
        st.query_params.from_dict(_address())
