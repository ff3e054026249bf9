"""The SQLite database under a review: its parts, each with a checksum, and a seal over all of them."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from difcore.errors import InputError
from pages.review.errors import FileError

SUFFIX = ".difreview"
FORMAT = 2
APPLICATION_ID = int.from_bytes(b"DIFR")
# A part's stamp is its checksum. Each chunk of an array is `size` bytes, packed by Zstandard.
TABLES = (
    "CREATE TABLE parts (id INTEGER PRIMARY KEY, stamp TEXT NOT NULL UNIQUE, test TEXT NOT NULL, "
    "field TEXT NOT NULL, item TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (test, field, item))",
    "CREATE TABLE arrays (stamp TEXT NOT NULL REFERENCES parts (stamp) ON DELETE CASCADE, "
    "array INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, bytes BLOB NOT NULL, "
    "PRIMARY KEY (stamp, array, start))",
)
# Without fullfsync, macOS leaves a commit in the drive's cache.
PRAGMAS = (
    "trusted_schema = OFF",
    "foreign_keys = ON",
    "secure_delete = ON",
    "synchronous = EXTRA",
    "fullfsync = ON",
)

Key = tuple[str, str, str]  # the test's id, the field, and the item; "" where there is none
Chunk = tuple[int, int, int, bytes]  # array, start, size, bytes
SEAL: Key = ("", "seal", "")


class Database:
    """A review's parts as text and bytes. Call `check` before trusting them. Format 1 has no checksums."""

    def __init__(self, connection: sqlite3.Connection, *, new: bool = False) -> None:
        self.execute = connection.execute
        if new:
            for statement in (
                f"PRAGMA application_id = {APPLICATION_ID}",
                f"PRAGMA user_version = {FORMAT}",
                *TABLES,
            ):
                self.execute(statement)
        self.format: int = self.execute("PRAGMA user_version").fetchone()[0]
        if self.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise FileError("not_a_review")
        if self.format > FORMAT:
            raise FileError("newer_format", found=self.format, known=FORMAT)
        # A view or a trigger would be code that came with the file.
        own = "type = 'table' AND name GLOB 'sqlite_*'"
        query = f"SELECT sql FROM sqlite_master WHERE sql NOT NULL AND NOT ({own})"
        if self.format < 1 or {sql for (sql,) in self.execute(query)} != set(TABLES):
            raise FileError("damaged")

    def contents(self) -> tuple[dict[Key, str], datetime | None]:
        """Each part's stamp, and the time of the last change if the file records it."""
        stamps = self._stamps()
        if self.format == 1:
            return stamps, None
        seal = json.loads(self.read(stamps.pop(SEAL))[0])
        if seal["parts"] != _checksum(list(stamps.values())):
            raise FileError("damaged")
        return stamps, datetime.fromisoformat(seal["changed"])

    def read(self, stamp: str) -> tuple[str, list[Chunk]]:
        (text,) = self.execute("SELECT value FROM parts WHERE stamp = ?", (stamp,)).fetchone()
        query = "SELECT array, start, size, bytes FROM arrays WHERE stamp = ? ORDER BY array, start"
        return text, self.execute(query, (stamp,)).fetchall()

    def remove(self, key: Key) -> None:
        self.execute("DELETE FROM parts WHERE test = ? AND field = ? AND item = ?", key)

    def write(self, key: Key, text: str, chunks: Sequence[Chunk] = ()) -> str:
        self.remove(key)
        stamp = _checksum([key, text], chunks)
        self.execute("INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?)", (stamp, *key, text))
        for chunk in chunks:
            self.execute("INSERT INTO arrays VALUES (?, ?, ?, ?, ?)", (stamp, *chunk))
        return stamp

    def seal(self, changed: datetime) -> None:
        """Ends a change, once every part is in the present format."""
        self.remove(SEAL)
        seal = {"changed": changed.isoformat(), "parts": _checksum(list(self._stamps().values()))}
        self.write(SEAL, json.dumps(seal))
        self.execute(f"PRAGMA user_version = {FORMAT}")

    def check(self) -> None:
        """Checks every part, and SQLite's indexes and free pages, whose damage a write would spread."""
        if self.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise FileError("damaged")
        for key, stamp in self._stamps().items():
            text, chunks = self.read(stamp)
            if self.format > 1 and stamp != _checksum([key, text], chunks):
                raise FileError("damaged")

    def _stamps(self) -> dict[Key, str]:
        rows = self.execute("SELECT test, field, item, stamp FROM parts ORDER BY id")
        return {(test, field, item): stamp for test, field, item, stamp in rows}


def version_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file is written or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _checksum(data: Any, chunks: Sequence[Chunk] = ()) -> str:
    digest = sha256(json.dumps([data, [chunk[:3] for chunk in chunks]]).encode())
    for chunk in chunks:
        digest.update(chunk[3])
    return digest.hexdigest()


def address_of(path: PurePath) -> str:
    """Never creates the file. All is escaped, since SQLite would refuse a network drive's //server."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


@contextmanager
def transaction(
    path: Path, *, write: bool = False, new: bool = False, wait: float = 20
) -> Iterator[Database]:
    """All of it reaches the disk before this ends, or none of it does. `wait` is in seconds, for a lock.

    Only SQLite may open a review: closing any other handle on the file would drop this process's locks.
    """
    with closing(
        sqlite3.connect(address_of(path.resolve()), uri=True, isolation_level=None, timeout=wait)
    ) as connection:
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield Database(connection, new=new)
        connection.execute("COMMIT")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns whatever goes wrong in reading a review into its reason."""
    try:
        yield
    except InputError:
        raise
    except (sqlite3.Error, OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        code = getattr(error, "sqlite_errorname", "")
        if not os.path.exists(path):  # noqa: PTH110, since Path.exists can raise
            raise FileError("gone") from error
        if code.startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY")):
            raise FileError("unreachable", cause=str(error)) from error
        raise FileError("not_a_review" if code == "SQLITE_NOTADB" else "damaged") from error
