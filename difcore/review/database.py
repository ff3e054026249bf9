"""The SQLite database under a review."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from difcore.errors import InputError

SUFFIX = ".difreview"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"DIFR")
# A part's stamp is new whenever it is written. Each chunk of an array is `size` bytes, packed by Zstandard.
TABLES = (
    "CREATE TABLE parts (id INTEGER PRIMARY KEY, stamp TEXT NOT NULL UNIQUE, test TEXT NOT NULL, "
    "field TEXT NOT NULL, item TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (test, field, item))",
    "CREATE TABLE arrays (stamp TEXT NOT NULL REFERENCES parts (stamp) ON DELETE CASCADE, "
    "array INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, bytes BLOB NOT NULL, "
    "PRIMARY KEY (stamp, array, start))",
)
NOT_A_REVIEW = f"This is not a review file ({SUFFIX}). Responses are loaded on the Data page."


def create_tables(database: sqlite3.Connection) -> None:
    for statement in (
        f"PRAGMA application_id = {APPLICATION_ID}",
        f"PRAGMA user_version = {FORMAT}",
        *TABLES,
    ):
        database.execute(statement)


@contextmanager
def transaction(path: Path, *, write: bool = False, new: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it reaches the disk before this ends, or none of it does.

    Only SQLite may open a review: closing any other handle on the file would drop this process's locks.
    """
    address = f"{path.resolve().as_uri()}?mode=rw"
    with closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=20)) as database:
        if not new:
            _check_format(database)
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


def _check_format(database: sqlite3.Connection) -> None:
    try:
        application, version = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise InputError(NOT_A_REVIEW) from error
        raise
    if application != APPLICATION_ID:
        raise InputError(NOT_A_REVIEW)
    if version > FORMAT:
        raise InputError(
            f"This review was saved by a newer DIF Review (format {version}; this one reads up to {FORMAT}). "
            "Upgrade to open it. The file is unchanged."
        )
