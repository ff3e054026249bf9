"""The template engine, which escapes all text, and the pieces that pages and reports both show."""

import base64
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Real
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from pages.language import _, ngettext
from pages.review.cases import Case
from pages.review.content.model import Image, Version, version_key
from pages.review.content.names import version_name
from pages.review.model import Test
from pages.text import colors
from pages.text.differences import marker
from pages.text.plain import unturned

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    finalize=lambda value: unturned(value) if type(value) is str else value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def _data_uri(image: Image) -> str:
    return f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"


def _as_markup(translate: Callable[..., str]) -> Callable[..., Markup]:
    """A template's message may hold tags. Its facts are escaped, and keep their direction to themselves."""

    def safe(fact: object) -> object:
        return (
            fact if isinstance(fact, Real | Markup) else Markup("<bdi>{}</bdi>").format(unturned(str(fact)))
        )

    return lambda *messages, **facts: Markup(
        translate(*messages, **{name: safe(own) for name, own in facts.items()})
    )


TEMPLATES.filters["data_uri"] = _data_uri
TEMPLATES.globals |= {
    "class_colors": colors.CLASSES,
    "marker": marker,
    "_": _as_markup(_),
    "ngettext": _as_markup(ngettext),
}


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
        """The direction of writing. Options that are only numbers follow their question."""
        kinds = map(unicodedata.bidirectional, " ".join([self.version.text, *self.version.options]))
        return "ltr" if next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") == "L" else "rtl"


def letters(case: Case, item: str) -> Markup:
    row, methods = case.comparison.rows[item], case.comparison.settings.running
    return piece("letters", {_(method.short): row[f"{method.name}_class"] for method in methods})


@cache
def letter(value: str) -> Markup:
    return piece("letter", value)


def content(case: Case, item: str, *, back_translations: bool = True) -> Markup:
    """The item's versions side by side; "" if it has no content."""
    shown = versions(case.test, item, [case])
    if not back_translations:
        shown = list(map(without_back_translation, shown))
    return piece("content", shown) if shown else Markup()


def without_back_translation(shown: ShownVersion) -> ShownVersion:
    """Back-translations are often made for the flagged items alone, and so tell which those are."""
    return replace(shown, version=replace(shown.version, back_translation=""))


def bundle(case: Case, items: Sequence[str], *, with_letters: bool) -> Markup:
    """The passages that the items share, and a line for each item."""
    shown = {item: versions(case.test, item, [case]) for item in items}
    passages = {each.version.passage: each for own in shown.values() for each in own if each.version.passage}
    bare = [replace(each, version=Version(passage)) for passage, each in passages.items()]
    lines = [
        (item, own[0].version.text if own else "", letters(case, item) if with_letters else "")
        for item, own in shown.items()
    ]
    return piece("bundle", bare if len(bare) <= 2 else [], lines)


def versions(test: Test, item: str, cases: Sequence[Case]) -> list[ShownVersion]:
    """The versions that these comparisons' groups saw; all of them, if groups of another kind saw them."""
    every = test.content[item].versions if item in test.content else {}
    slots: dict[str, int] = {}
    for case in cases:
        keys = [version_key(case.pair.group, label) for label in (case.pair.reference, case.pair.focal)]
        if every.keys() & keys:
            slots.update(zip(keys, case.slots, strict=True))
    seen = dict.fromkeys(key if key in every else "" for key in slots) or every
    return [
        ShownVersion(
            version_name(test, key) or (_("Other groups") if len(seen) > 1 else ""),
            colors.group_color(slots[key]) if key in slots else colors.FAINT,
            every[key],
        )
        for key in seen
        if key in every
    ]


def table(frame: pd.DataFrame) -> Markup:
    return piece("table", frame)


def piece(name: str, *arguments: object) -> Markup:
    """One of the macros in items.html."""
    return Markup(getattr(TEMPLATES.get_template("items.html").module, name)(*arguments))
