"""Loads item content from tables and images."""

from collections.abc import Iterable
from dataclasses import dataclass

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading.source import Source
from pages.review.content.images import IMAGE_SUFFIXES, read_image
from pages.review.content.merge import Piece
from pages.review.content.names import group_labels, item_names, version_name, version_names
from pages.review.content.table import read_table
from pages.review.model import Test

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class Delivery:
    """What the files hold for this test, and a note for each thing in them that was not taken."""

    pieces: tuple[Piece, ...]
    notes: tuple[Note, ...]


def read_content(test: Test, files: Iterable[Source], encoding: str | None = None) -> Delivery:
    """What the files hold. One that can't be read gets a note, and the others still count."""
    items, versions = item_names(test), version_names(test)
    pieces: list[Piece] = []
    notes: list[Note] = []
    for file in files:
        try:
            if not file.size:
                notes.append(Note("content_empty", file=file.name))
            elif file.suffix in IMAGE_SUFFIXES:
                pieces.append(read_image(file, items, versions))
            elif file.suffix in TABLE_SUFFIXES:
                found, left_out = read_table(test, file, encoding)
                pieces += found
                notes += left_out if found or left_out else [Note("only_names", file=file.name)]
            else:
                notes.append(Note("unknown_format", file=file.name))
        except InputError as error:
            notes.append(error.problem)
    return Delivery(tuple(pieces), tuple(notes))


def has_content(test: Test, item: str) -> bool:
    """Is there something to read or look at?"""
    versions = test.content[item].versions.values() if item in test.content else ()
    return any(each.text or each.passage or each.options or each.image for each in versions)


def missing_versions(test: Test) -> list[str]:
    """Names such as "Q7 (French)", where other groups of the same column have their version."""
    return [
        f"{item} ({version_name(test, label)})"
        for labels in group_labels(test).values()
        for item, about in test.content.items()
        if "" not in about.versions and about.versions.keys() & labels
        for label in labels
        if label not in about.versions
    ]
