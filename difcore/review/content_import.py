"""Loads item content from tables and images."""

from collections.abc import Iterable
from dataclasses import dataclass

from difcore.errors import InputError
from difcore.reading.source import Source
from difcore.review import content_images
from difcore.review.content_merge import Piece
from difcore.review.content_names import group_labels, item_names, version_name, version_names
from difcore.review.content_table import read_table
from difcore.review.model import Test

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class Delivery:
    """What the files hold for this test, and a sentence for each thing in them that was not taken."""

    pieces: tuple[Piece, ...]
    notes: tuple[str, ...]


def read_content(test: Test, files: Iterable[Source]) -> Delivery:
    """A file that can't be read costs the others nothing."""
    items, versions = item_names(test), version_names(test)
    pieces: list[Piece] = []
    notes: list[str] = []
    for file in files:
        try:
            if not file.size:
                notes.append(f"{file.name} is empty.")
            elif file.suffix in content_images.SUFFIXES:
                pieces.append(content_images.read_image(file, items, versions))
            elif file.suffix in TABLE_SUFFIXES:
                found, left_out = read_table(test, file)
                pieces += found
                notes += left_out or [f"{file.name} holds no content beside the items' names."] * (not found)
            else:
                notes.append(
                    f"{file.name} is neither a table nor a raster image. Save it as Excel, CSV, PNG or JPEG."
                )
        except InputError as error:
            notes.append(str(error))
    return Delivery(tuple(pieces), tuple(notes))


def has_content(test: Test, item: str) -> bool:
    """Is there something to read or look at?"""
    versions = test.content[item].versions.values() if item in test.content else ()
    return any(each.text or each.passage or each.options or each.image for each in versions)


def missing_versions(test: Test) -> list[str]:
    """Such as "Q7 (French)", where other groups of the same column have their version."""
    return [
        f"{item} ({version_name(test, label)})"
        for labels in group_labels(test).values()
        for item, about in test.content.items()
        if "" not in about.versions and about.versions.keys() & labels
        for label in labels
        if label not in about.versions
    ]
