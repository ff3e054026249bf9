"""A file on disk, or one that was uploaded."""

import codecs
import io
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Self

from difcore.errors import InputError
from difcore.reading import limits

_KINDS = {
    "workbook": (".xlsx", ".xlsm", ".xls"),
    "labelled": (".sav", ".zsav", ".dta"),
    "parquet": (".parquet", ".pq"),
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | Path

    @classmethod
    def of(cls, file: "Self | str | PathLike[str]") -> "Source":
        if isinstance(file, Source):
            return file
        path = Path(file).expanduser()
        try:
            # A pipe can be read only once.
            return cls(path.name, path if path.is_file() else path.read_bytes())
        except OSError as error:
            raise InputError("cannot_open", file=str(path), cause=error.strerror) from error

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def kind(self) -> str:
        """The end of its name gives a file's format. Any other name is taken for text."""
        return next((kind for kind, suffixes in _KINDS.items() if self.suffix in suffixes), "text")

    def open(self) -> BinaryIO:
        limits.check(self.size, limits.FILE_BYTES, "bytes", file=self.name)
        if not self.size:
            raise InputError("empty_file", file=self.name)
        try:
            return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")
        except OSError as error:
            raise InputError("cannot_open", file=self.name, cause=error.strerror) from error

    def damaged(self, kind: str) -> InputError:
        with self.open() as file:
            start = file.read(512).removeprefix(codecs.BOM_UTF8).lstrip()
        if start.startswith(b"<") and self.kind == "workbook":
            return InputError("web_page", file=self.name)
        if start.startswith(codecs.BOM_UTF16_LE) or (b"\0" not in start and re.search(rb"[\t,;].*\n", start)):
            return InputError("text_misnamed", file=self.name, format=kind)
        return InputError("damaged_file", file=self.name, format=kind)
