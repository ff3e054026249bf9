"""A sheet's cells as its spreadsheet shows them: 25% and 10², where the values are 0.25 and 102."""

import re
import warnings
from collections.abc import Iterator, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from difcore.notes import Note
from difcore.reading import opendocument
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.reading.table import Table
from difcore.reading.workbook import grid_table, read_grid
from pages.review.errors import ReviewError

SCRIPTS = {
    "superscript": (
        "^",
        dict(zip("0123456789+-−=()nixabdehkmorsty ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱˣᵃᵇᵈᵉʰᵏᵐᵒʳˢᵗʸ ", strict=True)),
    ),
    "subscript": ("_", dict(zip("0123456789+-−=()nixaekm ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙᵢₓₐₑₖₘ ", strict=True))),
}
SYMBOLS = re.compile("Symbol|Wingdings|Webdings")  # fonts that show other signs than the letters stored
LITERAL = r"""(?:"[^"]*"|\\.|\[\$[^\]]*\]|[_*].|[$€£¥ %])*"""
NUMBER_FORMAT = re.compile(rf"({LITERAL})(#,##|#*)(0+)(?:\.(0+))?({LITERAL})")
TEXT, STYLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "style"))

Cell = tuple[int, int, str | None]  # its row and column from 0, and its text if that can be told


def read_as_shown(file: Source) -> tuple[Table, list[Note]]:
    """The table, less any cell whose look can't be reproduced, and a note that names those."""
    from openpyxl.utils import get_column_letter

    grid, merged, found = read_grid(file, Recipe())
    if not file.read().startswith(b"PK"):
        raise ReviewError("old_workbook", file=file.name)
    unsure = []
    for row, column, text in (_open_cells if opendocument.is_one(file) else _excel_cells)(file, found.sheet):
        if row < len(grid) and column < len(grid[row]):
            grid[row][column] = text or ""
        if text is None:
            unsure.append(f"{get_column_letter(column + 1)}{row + 1}")
    notes = [Note("cells_unclear", file=file.name, cells=unsure)] if unsure else []
    return grid_table(file.name, grid, merged, found, Recipe()), notes


def _raised(text: str, position: str | None) -> str:
    if position not in SCRIPTS:
        return text
    sign, letters = SCRIPTS[position]
    return "".join(map(letters.__getitem__, text)) if set(text) <= set(letters) else f"{sign}({text})"


def _excel_cells(file: Source, sheet: str | None) -> Iterator[Cell]:
    import openpyxl

    try:
        with file.open() as stream, warnings.catch_warnings(action="ignore"):
            rows = openpyxl.load_workbook(stream, data_only=True, rich_text=True)[sheet].rows
        for cell in (cell for row in rows for cell in row if cell.value is not None):
            runs = cell.value if isinstance(cell.value, list) else []
            fonts = [(run.font.rFont, run.font.strike) for run in runs if not isinstance(run, str)]
            plain = not any(
                strike or SYMBOLS.match(name or "")
                for name, strike in [*fonts, (cell.font.name, cell.font.strike)]
            )
            text = _excel_text(cell.value, cell.number_format) if plain else None
            yield cell.row - 1, cell.column - 1, text and _raised(text, None if runs else cell.font.vertAlign)
    except (LookupError, ValueError, TypeError, SyntaxError, OSError) as error:
        raise file.damaged("a workbook") from error


def _excel_text(value: Any, number_format: str) -> str | None:
    if isinstance(value, str | list):
        if "@" in number_format and number_format.rpartition(";")[2].strip("_()- ") != "@":
            return None
        runs = [value] if isinstance(value, str) else value
        text = "".join(run if isinstance(run, str) else _raised(run.text, run.font.vertAlign) for run in runs)
        return re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), text)
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return None
    if number_format.lower() in ("general", "@"):
        return f"{Decimal(f'{value:.15g}'):f}"
    first, *others = number_format.split(";")
    if not (parts := NUMBER_FORMAT.fullmatch(first)) or (others and value <= 0):
        return None
    before, grouping, whole, decimals, after = parts.groups("")
    percent = "%" in re.sub(r'"[^"]*"|\\.', "", before + after)
    size = abs(Decimal(f"{value:.15g}")).scaleb(2 * percent + len(decimals)).to_integral_value(ROUND_HALF_UP)
    digits = f"{size.scaleb(-len(decimals)):{',' if ',' in grouping else ''}.{len(decimals)}f}"
    digits = digits.zfill(len(whole) + len(decimals) + bool(decimals))
    return f"{'-' if value < 0 else ''}{_literal(before)}{digits}{_literal(after)}"


def _literal(part: str) -> str:
    """What stands beside the digits: quoted text, an escaped letter, or the currency in [$€-407]."""
    return re.sub(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|[_*].', lambda own: "".join(own.groups("")), part)


def _open_cells(file: Source, sheet: str | None) -> Iterator[Cell]:
    document = ElementTree.fromstring(opendocument.content_of(file))
    positions, unclear = {}, set()
    for style in document.iter(f"{STYLE}style"):
        name, looks = style.get(f"{STYLE}name", ""), {key: own for each in style for key, own in each.items()}
        if not (height := looks.get(f"{STYLE}text-position", "0")).startswith("0"):
            positions[name] = "subscript" if height.startswith(("-", "sub")) else "superscript"
        if looks.get(f"{STYLE}text-line-through-style", "none") != "none" or SYMBOLS.match(
            looks.get(f"{STYLE}font-name", "")
        ):
            unclear.add(name)
    for row, column, cell in opendocument.filled_cells(document, sheet):
        styles = [own for each in cell.iter() for key, own in each.items() if key.endswith("}style-name")]
        text = "\n".join(_open_text(line, positions) for line in cell.findall(f"{TEXT}p"))
        whole = positions.get(cell.get(f"{opendocument.TABLE}style-name", ""))
        yield row, column, _raised(text, whole) if unclear.isdisjoint(styles) else None


def _open_text(element: Element, positions: Mapping[str, str]) -> str:
    own = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}.get(
        element.tag, element.text or ""
    )
    text = own + "".join(_open_text(inner, positions) + (inner.tail or "") for inner in element)
    return _raised(text, positions.get(element.get(f"{TEXT}style-name", "")))
