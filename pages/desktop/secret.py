"""The secret that opens the dashboard. It lies in the user's data folder, where no one else can read it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from pages.review import library
from pages.review.errors import ReviewError

LENGTH = 43  # characters, for 256 bits


def own_secret() -> str:
    """The same from start to start, so that an open window outlasts a restart."""
    with suppress(OSError, UnicodeError):
        if len(secret := (library.folder() / "secret").read_text("ascii")) == LENGTH:
            return secret
    private_text("secret", secret := secrets.token_urlsafe(32))
    return secret


def private_text(name: str, text: str, folder: Path | None = None) -> Path:
    """Writes a file that only this user can read, and returns the path by which other programs find it."""
    folder = folder or library.folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder)
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text)
        return Path(draft).replace(folder / name).resolve()
    except OSError as error:
        raise ReviewError("cannot_write", file=folder, cause=error.strerror) from error
