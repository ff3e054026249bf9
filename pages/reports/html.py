"""The template engine, which escapes all text, and the pieces that pages and reports both show."""

import base64
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from difcore.review.cases import Case
from difcore.review.content import Image, Version
from pages.style import colors
from pages.style.wording import SHORT_NAMES

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def _data_uri(image: Image) -> str:
    return f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"


TEMPLATES.filters["data_uri"] = _data_uri
TEMPLATES.globals["class_colors"] = colors.CLASSES


@dataclass(frozen=True)
class ShownVersion:
    name: str
    color: str
    version: Version

    @property
    def options(self) -> list[tuple[str, str, bool]]:
        """Each option's letter, its text, and whether the key names it, by letter or else by number."""
        key = self.version.key.upper()
        letters = set(re.findall("[A-Z]", key)) if re.fullmatch(r"[A-Z|,; ]+", key) else set()
        letters |= {chr(64 + int(number)) for number in key.split("|") if re.fullmatch("[1-9]", number)}
        labels = [chr(65 + position) for position in range(len(self.version.options))]
        known = letters <= set(labels)
        return [
            (label, text, known and label in letters)
            for label, text in zip(labels, self.version.options, strict=True)
        ]

    @property
    def direction(self) -> str:
        """Options that are only numbers follow their question."""
        kinds = map(unicodedata.bidirectional, " ".join([self.version.text, *self.version.options]))
        return "ltr" if next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") == "L" else "rtl"


def letters(case: Case, item: str) -> Markup:
    row = case.comparison.rows[item]
    return _piece(
        "letters",
        {SHORT_NAMES[method]: row[f"{method}_class"] for method in case.comparison.settings.methods},
    )


def letter(value: str) -> Markup:
    return _piece("letter", value)


def content(case: Case, item: str) -> Markup:
    """The versions that the comparison's groups saw, side by side; "" if the item has no content."""
    versions = case.test.content[item].versions if item in case.test.content else {}
    labels = case.pair.reference, case.pair.focal
    if any(label in versions for label in labels):
        shown = [
            ShownVersion(name, colors.group_color(slot), version)
            for label, name, slot in zip(labels, case.names, case.slots, strict=True)
            if (version := versions.get(label, versions.get("")))
        ]
    else:
        names = {label: name for column in case.test.group_names.values() for label, name in column.items()}
        shown = [
            ShownVersion(names.get(label) or label, colors.FAINT, version)
            for label, version in versions.items()
        ]
    return _piece("content", shown) if shown else Markup()


def table(frame: pd.DataFrame) -> Markup:
    return _piece("table", frame)


def _piece(name: str, argument: object) -> Markup:
    return Markup(getattr(TEMPLATES.get_template("items.html").module, name)(argument))
