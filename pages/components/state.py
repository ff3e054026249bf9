"""The one home of state: the open review, which changes only through `change`, and the user's place in it.

The page's address names the review and the place, so a refresh or a restart comes back to them.
difcore is imported where it is used, so that the first page does not wait for pandas.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

import streamlit as st

from difcore.errors import InputError
from pages.components.place import Place, case_id, short_id
from pages.language import _, speaking
from pages.review import library
from pages.review.errors import DASHBOARD, FileError
from pages.text.plain import markdown_safe

if TYPE_CHECKING:
    from pages.review.cases import Case, VerdictChange
    from pages.review.file import ReviewFile
    from pages.review.model import Review

T = TypeVar("T")


def refresh(page: str) -> None:
    """Finds the place, and takes in what other windows have saved. Runs before each page.

    The address has a say only on arriving at a page, as by Back. At other times it may lag behind a click.
    """
    asked = Place.of(st.query_params.to_dict())
    if "place" not in st.session_state or (asked.review and page != st.session_state.page):
        _enter(asked)
    st.session_state.visits = st.session_state.get("visits", 0) + (page != st.session_state.get("page"))
    st.session_state.page = page
    if place().review:
        with problems_shown(), st.spinner("Opening the review…", show_time=True):
            try:
                st.session_state.review = _load(place().review)
            except InputError as error:
                if review() is None or error.problem.kind in ("gone", "not_listed", "deleted"):
                    close()
                raise
    move()


@contextmanager
def problems_shown() -> Iterator[None]:
    """Ends the block at a problem, and shows that in the dashboard's words."""
    try:
        yield
    except InputError as error:
        if control := st.session_state.get("acting"):
            st.session_state.refusal = control, error.problem
        else:
            with speaking(language()):
                st.error(markdown_safe(DASHBOARD.words(error.problem)))


def at_control(control: str, act: Callable[[], object]) -> Callable[[], None]:
    """A widget's callback whose problem waits for `show_refusal`, since the page's top may be out of view."""

    def callback() -> None:
        st.session_state.acting = control
        try:
            with problems_shown():
                act()
        finally:
            st.session_state.acting = None

    return callback


def show_refusal(control: str) -> None:
    refused, problem = st.session_state.get("refusal", ("", None))
    if refused == control:
        del st.session_state.refusal
        st.error(markdown_safe(DASHBOARD.words(problem)))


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
    from pages.review.analyses import analyzed
    from pages.review.cases import verdict_changes
    from pages.review.changes import with_changes_logged

    if (before := review()) is None:
        return False
    name = recorder()

    def signed(stored: Review) -> Review:
        """Makes the edit in this window's name, whoever last gave theirs in another."""
        nonlocal name
        edited = with_changes_logged(stored, analyzed(edit(replace(stored, recorder=name))))
        renamed, name = edited.recorder != name, edited.recorder
        return edited if renamed else replace(edited, recorder=stored.recorder)

    with problems_shown():
        try:
            after = _file(library.path_of(place().review)).update(before, signed)
        except FileError as error:
            with speaking(language()):
                st.session_state.unsaved = _("Not saved. {why}", why=DASHBOARD.words(error.problem))
            return False
        st.session_state.update(review=after, recorder=name)
        if (changes := verdict_changes(before, after)) is not None:
            st.session_state.changes = changes
        return True
    return False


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
    from pages.review.analyses import analyzed

    return _open_new(lambda path: _file(path).create(analyzed(new)))


def import_file(name: str, data: bytes) -> None:
    """Opens a copy of someone's review file."""
    if _open_new(lambda path: path.write_bytes(data)):
        library.mark(place().review, library.UPLOAD, name)


def open_example() -> None:
    """Opens the library's example, and makes one only if there is none."""
    from pages.review.example import example_review

    example = example_review()
    for each in library.listings():
        own = not (each.deleted or each.upload or each.elsewhere)
        if own and list(each.data) == [test.source.fingerprint for test in example.tests]:
            open_review(each.id)
            break
    else:
        start(example)


def open_review(review_id: str) -> None:
    with problems_shown():
        _switch_to(review_id)


def _switch_to(review_id: str) -> None:
    opened = _load(review_id)
    _enter(Place(review_id, study=place().study, language=place().language))
    st.session_state.review = opened


def close() -> None:
    _enter(Place(study=place().study, language=place().language))


def at_click(build: Callable[[Review], T]) -> Callable[[], T]:
    """What a download button runs: it reads the review at the click, since the page may be hours old."""
    review_id = place().review
    return lambda: build(_load(review_id))


def case_at_click(shown: Case, build: Callable[[Case], T]) -> Callable[[], T]:
    from pages.review.cases import case_of

    return at_click(lambda review: build(case_of(review, shown.key)))


def cases() -> tuple[Case, ...]:
    from pages.review.cases import cases

    return cases(require_review())


def case() -> Case:
    """The comparison that the switcher shows: at first, the first with enough examinees."""
    every = cases()
    analyzed = (
        each for each in every if min(each.comparison.run.sizes) >= each.comparison.settings.min_group
    )
    return next((each for each in every if case_id(each) == place().comparison), next(analyzed, every[0]))


def item(case: Case) -> str:
    """The item on the Item page: the one last opened, or else the worst."""
    rows, wanted = case.comparison.rows, place().item
    return next((name for name in rows if short_id(name) == wanted), next(iter(rows)))


def open_item(name: str, case: Case | None = None) -> NoReturn:
    comparison = case_id(case) if case else place().comparison
    go("item", item=short_id(name), comparison=comparison, view="")


def go(page: str, **where: Any) -> NoReturn:
    """Opens another page, with these changes of place. Back returns to the place as it is now."""
    st.switch_page(Path(__file__).parents[1] / f"{page}.py", query_params=replace(place(), **where).address())


def place() -> Place:
    return cast(Place, st.session_state.place)


def language() -> str:
    """That of what is on screen. Only the Item page and the slide are translated."""
    page = st.session_state.get("page")
    return place().language if page == "Item" or (page == "Meeting" and place().meeting) else ""


def move(**where: Any) -> None:
    st.session_state.place = replace(place(), **where)
    if st.query_params.to_dict() != (address := place().address()):
        st.query_params.from_dict(address)


def key(*names: str) -> str:
    """A widget key that no other review or data set shares, so that no selection survives an upload."""
    current = review()
    data = [test.source.fingerprint for test in current.tests] if current else []
    return f"{names[0]}-{short_id(place().review, *data, *names)}"


@st.cache_resource(max_entries=4, show_spinner=False)
def _file(path: Path) -> ReviewFile:
    from pages.review.file import ReviewFile

    return ReviewFile(path)


def _load(review_id: str) -> Review:
    from pages.review.cases import cases

    cases(loaded := _file(library.path_of(review_id)).load())  # none is shown whose analysis fails
    return loaded


def _open_new(fill: Callable[[Path], object]) -> bool:
    with problems_shown(), library.new_file() as path:
        fill(path)
        _switch_to(path.stem)
        return True
    return False


def _enter(new: Place) -> None:
    if new.review != st.session_state.get("place", Place()).review:
        st.session_state.update(review=None, recorder="", changes=None)
    st.session_state.place = new
