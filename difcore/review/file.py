"""One review's file, which several windows and programs can use at once."""

import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from difcore.errors import InputError, NotSavedError
from difcore.review import parts
from difcore.review.database import create_tables, transaction
from difcore.review.model import Review

CHUNK = 1 << 24  # SQLite limits the size of one value
ZSTD = pa.Codec("zstd", compression_level=1)
CHANGED = {"decisions": "the decision on", "drafts": "the reason for", "content": "the content of"}


class ReviewFile:
    """A changed part gets a new stamp, so loading again decodes only what has changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._decoded: dict[str, Any] = {}
        self._lock = threading.RLock()

    def create(self, review: Review) -> None:
        """Fills an empty file."""
        try:
            with transaction(self.path, write=True, new=True) as database:
                values = parts.split(review)
                written = _write(database, values, values)
        except sqlite3.Error as error:
            raise _not_saved(error, self.path) from error
        self._decoded = written

    def load(self) -> Review:
        with self._lock:
            try:
                with transaction(self.path) as database:
                    return parts.join(self._read(database))
            except InputError:
                raise
            except (OSError, sqlite3.Error, msgspec.MsgspecError, ValueError, TypeError, KeyError) as error:
                cause = f"can't be read ({error})" if self.path.exists() else "is no longer there"
                raise InputError(f"The review's file {cause}. Open a saved copy instead.") from error

    def update(self, seen: Review, edit: Callable[[Review], Review]) -> Review:
        """Edits the review as it now is and saves it, unless a part to be changed differs from `seen`."""
        with self._lock:
            try:
                with transaction(self.path, write=True) as database:
                    stored = self._read(database)
                    review = edit(parts.join(stored))
                    values = parts.split(review)
                    changed = list(parts.differing(stored, values))
                    _check_conflicts(changed, set(parts.differing(stored, parts.split(seen))))
                    written = _write(database, values, changed)
            except sqlite3.Error as error:
                raise _not_saved(error, self.path) from error
            self._decoded |= written
            return review

    def _read(self, database: sqlite3.Connection) -> dict[parts.Key, Any]:
        def array_bytes(stamp: str, array: int) -> bytes:
            query = "SELECT bytes, min(size, ?) FROM arrays WHERE stamp = ? AND array = ? ORDER BY start"
            return b"".join(
                ZSTD.decompress(*chunk) for chunk in database.execute(query, (CHUNK, stamp, array))
            )

        listed = database.execute("SELECT stamp, test, field, item FROM parts ORDER BY id")
        keys = {stamp: (test, field, item) for stamp, test, field, item in listed}
        for stamp in keys.keys() - self._decoded.keys():
            (text,) = database.execute("SELECT value FROM parts WHERE stamp = ?", (stamp,)).fetchone()
            self._decoded[stamp] = parts.decode(keys[stamp], text, partial(array_bytes, stamp))
        self._decoded = {stamp: self._decoded[stamp] for stamp in keys}
        return {key: self._decoded[stamp] for stamp, key in keys.items()}


def to_bytes(review: Review) -> bytes:
    """A fresh file, which holds no trace of anything but this review."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        create_tables(database)
        values = parts.split(review)
        _write(database, values, values)
        return database.serialize()


def _write(
    database: sqlite3.Connection, values: Mapping[parts.Key, Any], keys: Iterable[parts.Key]
) -> dict[str, Any]:
    written = {}
    for key in keys:
        database.execute("DELETE FROM parts WHERE test = ? AND field = ? AND item = ?", key)
        if key in values:
            (text, arrays), stamp = parts.encode(values[key]), uuid.uuid4().hex
            database.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?)", (stamp, *key, text))
            chunks = (
                (stamp, number, start, len(chunk := array[start : start + CHUNK]), ZSTD.compress(chunk))
                for number, array in enumerate(arrays)
                for start in range(0, len(array), CHUNK)
            )
            database.executemany("INSERT INTO arrays VALUES (?, ?, ?, ?, ?)", chunks)
            written[stamp] = values[key]
    return written


def _check_conflicts(changed: Iterable[parts.Key], changed_elsewhere: set[parts.Key]) -> None:
    for _, field, item in filter(changed_elsewhere.__contains__, changed):
        what = f"{CHANGED.get(field, 'the record of')} {item}" if item else f"the {field.replace('_', ' ')}"
        raise NotSavedError(
            f"Not saved: someone changed {what} in another window first. Their change stands. "
            "Look at it, and repeat yours if you still want it."
        )


def _not_saved(error: sqlite3.Error, path: Path) -> NotSavedError:
    if not path.exists():
        return NotSavedError("Not saved: the review's file was deleted or moved.")
    return NotSavedError(
        f"Not saved: {error}. Everything saved before is safe. "
        "Check that the disk has room and that the review's file can be written, "
        "then repeat your last change."
    )
