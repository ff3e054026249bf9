"""A file on disk, or one that was uploaded."""

import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath
from typing import IO, BinaryIO, Self

from difcore.errors import InputError
from difcore.reading import limits

_KINDS = {
    "workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "labelled": (".sav", ".zsav", ".dta"),
    "parquet": (".parquet", ".pq"),
}
# How files begin that get mistaken for responses.
_STARTS = {"is_pdf": b"%PDF", "is_review": b"SQLite format 3"}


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

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()

    def unpacked(self) -> "Source":
        """The file inside a .gz or a .zip. Any other file is itself."""
        if self.suffix not in (".gz", ".zip"):
            return self
        try:
            with self.open() as file:
                name, inner = self._member(file)
                content = inner.read(limits.FILE_BYTES + 1)
        except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise self.damaged("a compressed file") from error
        if len(content) > limits.FILE_BYTES:
            raise InputError("unpacks_past_limit", file=self.name, limit=limits.FILE_BYTES)
        return Source(name, content)

    def _member(self, file: BinaryIO) -> tuple[str, IO[bytes] | gzip.GzipFile]:
        if self.suffix == ".gz":
            return self.name[:-3], gzip.GzipFile(fileobj=file)
        archive = zipfile.ZipFile(file)
        # macOS adds hidden files to an archive.
        names = [name for name in archive.namelist() if not re.search(r"(^|/)\.|/$", name)]
        if len(names) != 1:
            raise InputError("archive_of_several", file=self.name, count=len(names))
        return PurePath(names[0]).name, archive.open(names[0])

    def other_kind(self) -> str | None:
        """The kind of problem, if it is plainly no table."""
        with self.open() as file:
            start = file.read(16)
        return next((kind for kind, mark in _STARTS.items() if start.startswith(mark)), None)

    def refuse_other_kinds(self) -> None:
        if kind := self.other_kind():
            raise InputError(kind, file=self.name)

    def damaged(self, kind: str) -> InputError:
        with self.open() as file:
            start = file.read(512).removeprefix(codecs.BOM_UTF8).lstrip()
        if start.startswith(b"<") and self.kind == "workbook":
            return InputError("web_page", file=self.name)
        if start.startswith(codecs.BOM_UTF16_LE) or (b"\0" not in start and re.search(rb"[\t,;].*\n", start)):
            return InputError("text_misnamed", file=self.name, format=kind)
        return InputError("damaged_file", file=self.name, format=kind)
