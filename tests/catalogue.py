"""Finds every message to translate.

`python -m tests.catalogue [LANGUAGE]` updates the catalogues, or starts one.
"""

import sys
import tomllib
from dataclasses import fields
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

from difcore.methods import CLASSED
from difcore.settings import Settings
from pages import language
from pages.review.errors import DASHBOARD, LABELS

FOLDER = Path(language.__file__).parent
SOURCES = [("**.py", "python"), ("**.html", "jinja2")]


def declared():
    """The texts that are data, and so bear no mark."""
    for file in DASHBOARD.files:
        for section in file.read_text("utf-8").split("\n\n")[1:]:
            if "(translated)" in section.splitlines()[0]:
                yield from tomllib.loads(section).values()
    yield from LABELS.values()
    for setting in fields(Settings):
        yield from setting.metadata.get("choices", {}).values()
    for method in CLASSED.values():
        yield from (method.title, method.short, method.right_wrong.symbol, method.partial_credit.symbol)


def template():
    found = Catalog()
    options = {"**.html": {"silent": "false"}}
    for file, _, message, comments, _ in extract_from_dir(
        FOLDER.parent, SOURCES, options, comment_tags=["Translators:"]
    ):
        found.add(message, locations=[(file, None)], auto_comments=comments)
    for message in declared():
        found.add(message)
    return found


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


def update(code):
    path = FOLDER / f"{code}.po"
    header = {"project": "DIF Review", "version": "", "header_comment": "", "fuzzy": False}
    catalogue = read(path) if path.exists() else Catalog(code, **header)
    catalogue.update(template(), update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "5% b" for a format
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=110, no_location=True, ignore_obsolete=True)


if __name__ == "__main__":
    for code in sys.argv[1:] or language.CATALOGUES:
        update(code)
