"""The app's own files in the user's data folder, which no one else can read. One is its secret."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TextIO

from pages.review import library
from pages.review.errors import ReviewError

SECRET_LENGTH = 43  # characters, for 256 bits


def secret() -> str:
    """The same from start to start, so that an open window outlasts a restart."""
    with suppress(OSError, UnicodeError):
        if len(known := path("secret").read_text("ascii")) == SECRET_LENGTH:
            return known
    write("secret", new := secrets.token_urlsafe(32))
    return new


def path(name: str) -> Path:
    """Resolved, since other programs don't see the redirection of the Microsoft Store's Python."""
    with _writing(folder := library.folder()):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve() / name


def write(name: str, text: str, folder: Path | None = None) -> Path:
    """All at once, so that another start never reads half of it."""
    file = folder / name if folder else path(name)
    with _writing(file):
        handle, draft = tempfile.mkstemp(dir=file.parent)
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as opened:
                opened.write(text)
            return Path(draft).replace(file)
        finally:
            Path(draft).unlink(missing_ok=True)


def appending(name: str) -> TextIO:
    with _writing(file := path(name)):
        return open(file, "a", 1, "utf-8", "backslashreplace", opener=partial(os.open, mode=0o600))


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ReviewError("cannot_write", file=file, cause=error.strerror) from error
