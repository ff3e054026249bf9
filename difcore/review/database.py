"""The SQLite database under a review."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from difcore.errors import InputError

SUFFIX = ".difreview"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"DIFR")
TABLES = (
    "CREATE TABLE parts (id INTEGER PRIMARY KEY AUTOINCREMENT, test TEXT NOT NULL, field TEXT NOT NULL, "
    "item TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (test, field, item))",
    "CREATE TABLE arrays (part INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE, array INTEGER NOT NULL, "
    "start INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (part, array, start))",
)


def create_tables(database: sqlite3.Connection) -> None:
    for statement in (
        f"PRAGMA application_id = {APPLICATION_ID}",
        f"PRAGMA user_version = {FORMAT}",
        *TABLES,
    ):
        database.execute(statement)


def check_header(header: bytes) -> None:
    """Reads the format from the file's first bytes, so that a refused file is never touched."""
    version, application = struct.unpack_from(">i4xi", header.ljust(72), 60)
    if not header.startswith(b"SQLite format 3\0") or application != APPLICATION_ID:
        raise InputError(f"This is not a review file ({SUFFIX}). Responses are loaded on the Data page.")
    if version > FORMAT:
        raise InputError(
            f"This review was saved by a newer DIF Review (format {version}; this one reads up to {FORMAT}). "
            "Upgrade to open it. The file is unchanged."
        )


@contextmanager
def transaction(path: Path, *, write: bool = False, new: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it reaches the disk before this ends, or none of it does."""
    address = f"{path.resolve().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=20)) as database:
        for pragma in (
            "trusted_schema = OFF",
            "foreign_keys = ON",
            "secure_delete = ON",
            "synchronous = EXTRA",
        ):
            database.execute(f"PRAGMA {pragma}")
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if new:
            create_tables(database)
        # A view or a trigger would be code that came with the file.
        own = "type = 'table' AND name GLOB 'sqlite_*'"
        query = f"SELECT sql FROM sqlite_master WHERE sql NOT NULL AND NOT ({own})"
        if {sql for (sql,) in database.execute(query)} != set(TABLES):
            raise sqlite3.DatabaseError("its tables are not a review's")
        yield database
        database.execute("COMMIT")
