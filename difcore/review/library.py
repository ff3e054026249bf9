"""The user's reviews, in their data folder. A review kept elsewhere is listed by a pointer to it."""

import hashlib
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from difcore.errors import InputError
from difcore.review.database import SUFFIX, transaction

POINTER = ".path"


@dataclass(frozen=True)
class Listing:
    id: str
    title: str
    about: str
    changed: datetime
    elsewhere: bool


def folder() -> Path:
    return Path(os.environ.get("DIF_REVIEW_HOME") or user_data_path("dif-review", appauthor=False))


def path_of(review_id: str) -> Path:
    if not review_id.isalnum():
        raise InputError("The address does not name a review.")
    pointer = folder() / f"{review_id}{POINTER}"
    return Path(pointer.read_text("utf-8")) if pointer.exists() else pointer.with_suffix(SUFFIX)


@contextmanager
def new_file(suffix: str = SUFFIX, name: str = "") -> Iterator[Path]:
    """An empty file that only this user can read. It is removed again if filling it fails."""
    path = folder() / f"{name or uuid.uuid4().hex[:12]}{suffix}"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        yield path
    except BaseException as error:
        with suppress(OSError):
            path.unlink()
        if isinstance(error, OSError):
            raise InputError(f"Not saved: {error.strerror} ({folder()}).") from error
        raise


def register(path: Path) -> str:
    """Lists a review that stays where it is, and returns its id."""
    try:
        _described(path)
    except sqlite3.Error as error:
        raise InputError(
            f'Can\'t open "{path}": {error if path.exists() else "there is no such file"}.'
        ) from error
    path = path.resolve()
    if path.parent == folder().resolve() and path.suffix == SUFFIX and path.stem.isalnum():
        return path.stem
    with new_file(POINTER, hashlib.sha256(os.fsencode(path)).hexdigest()[:12]) as pointer:
        pointer.write_text(str(path), "utf-8")
    return pointer.stem


def recent() -> list[Listing]:
    """The last changed first. A file that can't be read is listed too, and says why when opened."""
    found = []
    for entry in folder().glob("*"):
        if (
            entry.suffix in (SUFFIX, POINTER)
            and entry.stem.isalnum()
            and (path := path_of(entry.stem)).exists()
        ):
            changed = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
            try:
                title, about = _described(path)
            except (InputError, sqlite3.Error):
                title, about = path.name, "can't be read"
            found.append(Listing(entry.stem, title, about, changed, entry.suffix == POINTER))
    return sorted(found, key=lambda listing: listing.changed, reverse=True)


def delete(review_id: str) -> None:
    """A review kept elsewhere is only taken off the list."""
    for suffix in (POINTER, SUFFIX, f"{SUFFIX}-journal"):
        (folder() / f"{review_id}{suffix}").unlink(missing_ok=True)


def _described(path: Path) -> tuple[str, str]:
    """Its title, and what tells it from its copies."""
    query = """SELECT (SELECT json_extract(value, '$') FROM parts WHERE test = '' AND field = 'title'),
        EXISTS (SELECT 1 FROM parts WHERE field = 'responses' AND value = 'null'),
        (SELECT count(*) FROM parts WHERE field = 'decisions')"""
    with transaction(path) as database:
        title, is_copy, decided = database.execute(query).fetchone()
    return str(title), "reviewer's copy, " * is_copy + f"{decided or 'none'} decided"
