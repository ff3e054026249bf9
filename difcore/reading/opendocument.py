"""What the workbook reader leaves out of an .ods file."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from difcore.reading.source import Source

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Span = tuple[tuple[int, int], tuple[int, int]]  # its first and last row and column, from 0


def is_one(source: Source) -> bool:
    """By its content: the name may be another format's."""
    with source.open() as file, suppress(zipfile.BadZipFile):
        return "content.xml" in zipfile.ZipFile(file).namelist()
    return False


def content_of(source: Source) -> bytes:
    with source.open() as file:
        return zipfile.ZipFile(file).read("content.xml")


def filled_cells(document: Element, sheet: str | None) -> Iterator[tuple[int, int, Element]]:
    """Each cell's row and column, from 0, and its element."""
    table = next(each for each in document.iter(f"{TABLE}table") if each.get(f"{TABLE}name") == sheet)
    row = 0
    for line in table.iter(f"{TABLE}table-row"):
        column, rows = 0, _number(line, "rows-repeated")
        for cell in line:
            columns = _number(cell, "columns-repeated")
            if any(cell.itertext()):
                yield from ((row + down, column + at, cell) for down in range(rows) for at in range(columns))
            column += columns
        row += rows


def merged_cells(source: Source, sheet: str) -> list[Span]:
    content = content_of(source)
    if content.count(b"rows-spanned") == content.count(b'rows-spanned="1"'):
        return []
    cells = filled_cells(ElementTree.fromstring(content), sheet)
    return [((row, at), (row + _number(cell, "rows-spanned") - 1, at)) for row, at, cell in cells]


def _number(element: Element, name: str) -> int:
    return int(element.get(f"{TABLE}number-{name}", 1))
