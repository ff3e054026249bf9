"""One review's file, which several windows and programs can use at once."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from pages.language import N_
from pages.review import parts
from pages.review.database import FORMAT, Database, Key, reading, transaction, version_of
from pages.review.decisions import now
from pages.review.errors import FileError
from pages.review.migration import from_format_1
from pages.review.model import Review

CHUNK = 1 << 24  # SQLite limits the size of one value
ZSTD = pa.Codec("zstd", compression_level=1)
DERIVED = ("stored", "basis", "checks")  # these follow from the other parts, and can't conflict
CHANGED = {
    "decisions": N_("decision"),
    "drafts": N_("reason"),
    "expectations": N_("expectation"),
    "source": N_("data"),
}


class ReviewFile:
    """Loading again decodes only the parts whose stamp is new. Loading never writes.

    A file of format 1 is migrated as it is read, and rewritten in the transaction of its first change.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._decoded: dict[str, Any] = {}
        self._checked: object = None  # the file's version when it was last known to be sound
        self._lock = threading.RLock()

    def create(self, review: Review) -> None:
        """Fills an empty file."""
        with self._writing(new=True) as database:
            self._decoded = _write(database, parts.split(review), now())

    def load(self) -> Review:
        with self._lock, reading(self.path), transaction(self.path) as database:
            return parts.join(self._read(database))

    def update(self, seen: Review, edit: Callable[[Review], Review]) -> Review:
        """Edits the review as it now is and saves it, unless a part to be changed differs from `seen`."""
        with self._writing() as database:
            with reading(self.path):
                stored = self._read(database)
                current = parts.join(stored)
            review = edit(current)
            values = parts.split(review)
            changed = list(parts.differing(stored, values))
            _check_conflicts(changed, set(parts.differing(stored, parts.split(seen))))
            if changed:
                for key in stored.keys() - values.keys():
                    database.remove(key)
                due = (
                    values
                    if database.format < FORMAT
                    else {key: values[key] for key in changed if key in values}
                )
                self._decoded |= _write(database, due, now())
        return review

    @contextmanager
    def _writing(self, *, new: bool = False) -> Iterator[Database]:
        try:
            with self._lock, transaction(self.path, write=True, new=new) as database:
                yield database
            self._checked = version_of(self.path)
        except sqlite3.Error as error:
            raise FileError("cannot_save" if self.path.exists() else "gone", cause=str(error)) from error

    def _read(self, database: Database) -> dict[Key, Any]:
        if self._checked != (version := version_of(self.path)):
            database.check()
            self._checked = version
        stamps, _ = database.contents()
        known = self._decoded
        self._decoded = {
            stamp: known[stamp] if stamp in known else _decode(database, key, stamp)
            for key, stamp in stamps.items()
        }
        return {key: self._decoded[stamp] for key, stamp in stamps.items()}


def to_bytes(review: Review, changed: datetime | None = None) -> bytes:
    """A fresh file, which holds no trace of anything but this review, as last `changed`."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        _write(Database(connection, new=True), parts.split(review), changed or now())
        return connection.serialize()


def from_bytes(data: bytes) -> Review:
    """A review that is only to be read, and so need not be on disk."""
    with reading(Path()), closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.deserialize(data or b"empty")
        (database := Database(connection)).check()
        return parts.join(
            {key: _decode(database, key, stamp) for key, stamp in database.contents()[0].items()}
        )


def _decode(database: Database, key: Key, stamp: str) -> Any:
    text, chunks = database.read(stamp)
    data = json.loads(text)
    arrays = {
        number: b"".join(ZSTD.decompress(packed, min(size, CHUNK)) for _, _, size, packed in own)
        for number, own in groupby(chunks, lambda chunk: chunk[0])
    }
    try:
        return parts.decode(key, from_format_1(key[1], data) if database.format == 1 else data, arrays)
    except msgspec.ValidationError as error:
        raise FileError("unknown_content", cause=str(error)) from error


def _write(database: Database, values: Mapping[Key, Any], changed: datetime) -> dict[str, Any]:
    """Returns the values by their new stamps."""
    written = {}
    for key, value in values.items():
        text, arrays = parts.encode(key, value)
        chunks = [
            (number, start, len(chunk := array[start : start + CHUNK]), ZSTD.compress(chunk))
            for number, array in enumerate(arrays)
            for start in range(0, len(array), CHUNK)
        ]
        written[database.write(key, text, chunks)] = value
    database.seal(changed)
    return written


def _check_conflicts(changed: Iterable[Key], changed_elsewhere: set[Key]) -> None:
    for _, field, item in filter(changed_elsewhere.__contains__, changed):
        if field not in DERIVED:
            raise FileError("conflict", part=CHANGED.get(field, field.replace("_", " ")), item=item)
