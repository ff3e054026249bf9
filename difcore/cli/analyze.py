"""`dif-review analyze`: the results table as CSV on standard output, or in a file."""

import gc
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import Field, fields
from functools import partial
from typing import Any, get_origin

from difcore.cli import output
from difcore.cli.arguments import (
    COMMAND,
    CommandError,
    Parser,
    add_choice,
    add_settings,
    commas,
    flag,
    given,
    take_settings,
    user_path,
)
from difcore.reading.recipe import Recipe, Texts

_SLOW_BYTES = 50_000_000
_PARSING: dict[str, dict[str, Any]] = {
    "group": {"action": "append", "required": True},
    "merge": {"action": "append", "nargs": 3, "metavar": ("COLUMN", "GROUP", "VALUES")},
    "long": {"type": commas},
    "key_in_order": {},
}
# Each section of the help starts at this field of Recipe.
_SECTIONS = {
    "items": "items and groups",
    "key": "scoring",
    "weight": "weights and matching",
    "sheet": "the file",
}


def run(argv: list[str]) -> int:
    options = given(_parser().parse_args(argv))
    settings = take_settings(options)
    files, out, bundles_out = (options.pop(name, None) for name in ("files", "out", "bundles_out"))

    # Imports make many objects and no garbage: collecting among them would add a fifth to a small run.
    gc.disable()
    from difcore.api import analyze

    gc.freeze()
    gc.enable()
    keywords = _keywords(options)
    if bool(keywords["bundles"]) != bool(bundles_out):
        raise CommandError("bundles_incomplete")
    inputs = [*files, *(options.get(name) for name in ("key", "layout", "item_map", "bundles", "groups"))]
    output.check([out, bundles_out], inputs)
    for file in files:
        if file.is_file() and file.stat().st_size > _SLOW_BYTES:
            print(f"Reading {file.name} ({file.stat().st_size / 1e6:,.0f} MB)…", file=sys.stderr, flush=True)
    analysis = analyze(files, settings=settings, **keywords)
    if bundles_out:
        output.write(analysis.bundles, bundles_out, "Bundles")
    for note in analysis.sentences(COMMAND):
        print(note, file=sys.stderr)
    output.write(analysis.items, out, "Items")
    return 0


def _keywords(options: dict[str, Any]) -> dict[str, Any]:
    """The flags as `difcore.analyze` takes them."""
    from difcore.reading import side

    keywords = dict(options)
    for name in ("leave_out", "keep_only", "cut"):
        keywords[name] = _by_name(options.get(name, []), f"{flag(name)} COLUMN=VALUE")
    keywords["cut"] = {name: ",".join(points).split(",") for name, points in keywords["cut"].items()}
    keywords["recode"] = {}
    for entry in options.get("recode", []):
        values, equals, score = entry.rpartition("=")
        if not equals:
            raise CommandError("no_equals_sign", entry=entry, usage="--recode VALUES=SCORE")
        if keywords["recode"].setdefault(values, score) != score:
            raise CommandError("two_meanings", code=values)
    keywords["merge"] = {}
    for column, group, values in options.get("merge", []):
        keywords["merge"].setdefault(column, {}).update(dict.fromkeys(values.split(","), group))
    if len(options["group"]) > 1:
        keywords["focal"] = _by_name(options.get("focal", []), "--focal COLUMN=VALUE")
    if "key_in_order" in options:
        if "key" in options:
            raise CommandError("key_twice")
        keywords["key"] = side.parse_key(keywords.pop("key_in_order"))
    column = keywords.pop("bundle_column")
    typed = _by_name(keywords.pop("bundle", []), "--bundle NAME=SPEC")
    keywords["bundles"] = {
        **(
            side.read_bundles(options["bundles"], column, options.get("encoding"))
            if "bundles" in options
            else {}
        ),
        **{name: ",".join(specs) for name, specs in typed.items()},
    }
    return keywords


def _by_name(entries: list[str], usage: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for entry in entries:
        name, equals, value = entry.partition("=")
        if not equals:
            raise CommandError("no_equals_sign", entry=entry, usage=usage)
        values.setdefault(name.strip(), []).append(value)
    return values


def _parser() -> ArgumentParser:
    parser = Parser(
        prog="dif-review analyze",
        usage="%(prog)s FILE... --items SPEC --group COLUMN --reference VALUE [options]",
        description="Tests every item for DIF, and prints one row of CSV for each comparison and item. "
        "SPEC is a comma-separated list of names, patterns (Item*) and ranges (Q1:Q40). "
        "Flags marked (+) can be repeated.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "files",
        nargs="+",
        type=user_path,
        metavar="FILE",
        help="text, a workbook, SPSS, Stata or Parquet; also in a .gz or .zip",
    )

    output.add_out(parser)
    group = parser.add_argument_group("comparisons and bundles")
    add, repeat = group.add_argument, partial(group.add_argument, action="append")
    repeat("--reference", metavar="VALUE", required=True, help="The reference group of each --group. (+)")
    repeat("--focal", metavar="VALUE", help="Default: all others. COLUMN=VALUE with several --group. (+)")
    add("--not-in-anchor", metavar="SPEC", help="Items that never join the anchor.")
    repeat("--bundle", metavar="NAME=SPEC", help="Items to test together. (+)")
    add(
        "--bundles",
        metavar="FILE",
        type=user_path,
        help="Item information, with the columns item and bundle.",
    )
    add("--bundle-column", metavar="COLUMN", default="bundle", help="That file's column of bundles.")
    add("--bundles-out", metavar="FILE", type=user_path, help="Where to write the bundles' table.")
    for choice in fields(Recipe):
        if choice.name in _SECTIONS:
            group = parser.add_argument_group(_SECTIONS[choice.name])
        options = _parsing(choice)
        add_choice(group, choice, "(+)" if options.get("action") == "append" else "", **options)
    add_settings(parser.add_argument_group("settings, which change the preset"))
    return parser


def _parsing(choice: Field[Any]) -> dict[str, Any]:
    """What argparse is to do with a flag's text. `_keywords` and `difcore.analyze` do the rest."""
    if choice.name in _PARSING:
        return _PARSING[choice.name]
    if choice.metadata.get("metavar") == "FILE":
        return {"type": user_path}
    repeated = choice.type == Texts or get_origin(choice.type) is Mapping
    return {"action": "append"} if repeated else {}
