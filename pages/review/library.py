"""The user's reviews, in their data folder. Small files beside each hold what is known of it."""

import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from difcore.errors import InputError
from difcore.notes import Note
from pages.review.database import SUFFIX, reading, transaction, version_of
from pages.review.errors import FileError

POINTER = ".path"  # holds the path of a review that is kept elsewhere
UPLOAD = ".upload"  # holds the name of the file that a review is a copy of
DELETED = ".deleted"
KEPT = timedelta(days=30)


@dataclass(frozen=True)
class Listing:
    """What tells a review from its copies. One that can't be read has a `problem`, and its file's name."""

    id: str
    title: str
    problem: Note | None = None
    data: Mapping[str, str] = field(default_factory=dict)  # each data set's name, by its fingerprint
    is_copy: bool = False
    decided: int = 0
    changed: datetime | None = None
    elsewhere: Path | None = None
    upload: tuple[str, datetime] | None = None
    deleted: datetime | None = None


def folder() -> Path:
    return Path(os.environ.get("DIF_REVIEW_HOME") or user_data_path("dif-review", appauthor=False))


def path_of(review_id: str) -> Path:
    if _own(review_id, DELETED).exists():
        raise FileError("deleted")
    if elsewhere := _elsewhere(review_id):
        return elsewhere
    if not _own(review_id).exists():
        raise FileError("not_listed")
    return _own(review_id)


@contextmanager
def new_file(suffix: str = SUFFIX, name: str = "") -> Iterator[Path]:
    """An empty file that only this user can read. It is removed again if filling it fails."""
    path = _own(name or uuid.uuid4().hex[:12], suffix)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        yield path
    except BaseException as error:
        with suppress(OSError):
            path.unlink()
        if isinstance(error, OSError):
            raise FileError("cannot_save", cause=f"{error.strerror} ({folder()})") from error
        raise


def mark(review_id: str, suffix: str, text: str = "") -> None:
    with new_file(suffix, review_id) as path:
        path.write_text(text, "utf-8", "replace")


def problem_of(path: Path) -> Note | None:
    """Why a file can't be opened as a review."""
    try:
        _summary(path)
    except InputError as error:
        return error.problem
    return None


def register(path: Path) -> str:
    """Lists a review that stays where it is, and returns its id."""
    _summary(path := path.resolve())
    if path.parent == folder().resolve() and path.suffix == SUFFIX and path.stem.isalnum():
        restore(path.stem)
        return path.stem
    review_id = sha256(os.fsencode(path)).hexdigest()[:12]
    mark(review_id, POINTER, str(path))
    return review_id


def listing(review_id: str) -> Listing:
    elsewhere, uploaded = _elsewhere(review_id), _modified(_own(review_id, UPLOAD))
    path = elsewhere or _own(review_id)
    try:
        about = _summary(path)
        if not about["changed"] and not uploaded:  # format 1, whose file's time is an upload's if it was one
            about["changed"] = _modified(path)
    except InputError as error:
        about = {"title": path.name, "problem": error.problem}
    upload = (_text(_own(review_id, UPLOAD)), uploaded) if uploaded else None
    return Listing(
        review_id, elsewhere=elsewhere, upload=upload, deleted=_modified(_own(review_id, DELETED)), **about
    )


def listings() -> list[Listing]:
    """Every review, the last changed first. Those deleted too long ago are erased."""
    for marker in folder().glob(f"*{DELETED}"):
        if (deleted := _modified(marker)) and datetime.now().astimezone() - deleted > KEPT:
            with suppress(InputError, OSError):
                erase(marker.stem)
    ids = {entry.stem for entry in folder().glob("*") if entry.suffix in (SUFFIX, POINTER)}
    return sorted(map(listing, sorted(filter(str.isalnum, ids))), key=_age)


def _age(listing: Listing) -> tuple[float, bool]:
    time = listing.changed or (listing.upload[1] if listing.upload else None)
    return -time.timestamp() if time else 0, bool(listing.upload)


def delete(review_id: str) -> None:
    """Keeps the review to be restored. One that is kept elsewhere is only taken off the list."""
    if _elsewhere(review_id):
        _own(review_id, POINTER).unlink(missing_ok=True)
    else:
        mark(review_id, DELETED)


def restore(review_id: str) -> None:
    _own(review_id, DELETED).unlink(missing_ok=True)


def erase(review_id: str) -> None:
    """Erases a deleted review, unless another window has restored it."""
    if _own(review_id, DELETED).exists():
        for suffix in (SUFFIX, f"{SUFFIX}-journal", UPLOAD, DELETED):
            _own(review_id, suffix).unlink(missing_ok=True)


def _own(review_id: str, suffix: str = SUFFIX) -> Path:
    if not review_id.isalnum():
        raise FileError("bad_address")
    return folder() / f"{review_id}{suffix}"


def _elsewhere(review_id: str) -> Path | None:
    return Path(text) if (text := _text(_own(review_id, POINTER))) else None


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8", "replace")
    return ""


def _modified(path: Path) -> datetime | None:
    with suppress(OSError):
        return datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    return None


def _summary(path: Path) -> dict[str, Any]:
    with reading(path):
        return dict(_summary_of(path, version_of(path)))


@lru_cache(maxsize=1000)
def _summary_of(path: Path, version: object) -> dict[str, Any]:
    """Decodes only the small parts, so that the first page need not wait for pandas."""
    with transaction(path, wait=1) as database:
        database.check()
        stamps, changed = database.contents()

        def each(field: str) -> list[Any]:
            return [json.loads(database.read(stamp)[0]) for key, stamp in stamps.items() if key[1] == field]

        histories = [[entry["outcome"] for entry in history] for history in each("decisions")]
        no_rows = database.execute("SELECT 1 FROM parts WHERE field = 'responses' AND value = 'null'")
        return {
            "title": str(each("title")[0]),
            "data": {source["fingerprint"]: source["name"] for source in each("source")},
            "is_copy": bool(no_rows.fetchone()),
            # Each undo withdraws one decision.
            "decided": sum(
                len(outcomes) > 2 * outcomes.count("undo") + outcomes.count("amend") for outcomes in histories
            ),
            "changed": changed,
        }
