"""Files that were named on the command line, on their way to the Data page of whichever start is serving."""

import json
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pages.desktop import private
from pages.review import library

SUFFIX = ".files"


def leave(files: Sequence[Path]) -> str:
    """Returns the id under which to collect them."""
    return private.write(
        uuid.uuid4().hex[:16] + SUFFIX, json.dumps([str(file.resolve()) for file in files])
    ).stem


def collect(id: str) -> list[Path]:
    """Gives them once."""
    note = library.folder() / f"{id}{SUFFIX}"
    with suppress(OSError, ValueError):
        if id.isalnum():
            files = json.loads(note.read_text("utf-8"))
            note.unlink()
            return list(map(Path, files))
    return []
