"""`dif-review analyze`: the results table as CSV on standard output."""

import gc
import sys
from argparse import ArgumentParser
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from difcore.cli.arguments import Parser, add_settings, commas
from difcore.errors import InputError
from difcore.reading.recipe import MEANINGS
from difcore.settings import PRESETS, Settings

_SLOW_BYTES = 50_000_000


def run(argv: list[str]) -> int:
    options = {name: value for name, value in vars(_parser().parse_args(argv)).items() if value is not None}
    chosen = {
        setting.name: options.pop(setting.name) for setting in fields(Settings) if setting.name in options
    }
    settings = replace(PRESETS[options.pop("preset")], **chosen)
    files, bundles_out = options.pop("files"), options.pop("bundles_out", None)

    # Imports make many objects and no garbage: collecting among them would add a fifth to a small run.
    gc.disable()
    from difcore.api import analyze
    from difcore.export import to_csv

    gc.freeze()
    gc.enable()
    keywords = _keywords(options)
    if bool(keywords["bundles"]) != bool(bundles_out):
        raise InputError("Bundles need both their items (--bundle or --bundles) and a file (--bundles-out).")
    inputs = [*files, *(options.get(name) for name in ("key", "layout", "item_map", "bundles"))]
    if bundles_out and bundles_out.resolve() in [path.resolve() for path in inputs if isinstance(path, Path)]:
        raise InputError(f"{bundles_out} is one of the input files. Give --bundles-out another name.")
    for file in files:
        if file.is_file() and file.stat().st_size > _SLOW_BYTES:
            print(f"Reading {file.name} ({file.stat().st_size / 1e6:,.0f} MB)…", file=sys.stderr, flush=True)
    analysis = analyze(files, settings=settings, **keywords)
    if bundles_out:
        try:
            bundles_out.write_text(to_csv(analysis.bundles), encoding="utf-8", newline="")
        except OSError as error:
            raise InputError(f"{bundles_out} cannot be written: {error.strerror}.") from error
    for note in analysis.notes:
        print(note, file=sys.stderr)
    sys.stdout.write(to_csv(analysis.items))
    return 0


def _keywords(options: dict[str, Any]) -> dict[str, Any]:
    """The flags as `difcore.analyze` takes them."""
    from difcore.reading import side

    keywords = dict(options)
    for name in ("leave_out", "keep_only", "cut"):
        keywords[name] = _by_name(options.get(name, []), f"--{name.replace('_', '-')} COLUMN=VALUE")
    keywords["cut"] = {name: ",".join(points).split(",") for name, points in keywords["cut"].items()}
    keywords["merge"] = {}
    for column, group, values in options.get("merge", []):
        keywords["merge"].setdefault(column, {}).update(dict.fromkeys(values.split(","), group))
    if len(options["group"]) > 1:
        keywords["focal"] = _by_name(options.get("focal", []), "--focal COLUMN=VALUE")
    if "key_in_order" in options:
        if "key" in options:
            raise InputError("The key is given twice. Keep either --key or --key-in-order.")
        keywords["key"] = side.parse_key(keywords.pop("key_in_order"))
    column = keywords.pop("bundle_column")
    typed = _by_name(keywords.pop("bundle", []), "--bundle NAME=SPEC")
    keywords["bundles"] = {
        **(side.read_bundles(options["bundles"], column) if "bundles" in options else {}),
        **{name: ",".join(specs) for name, specs in typed.items()},
    }
    return keywords


def _by_name(entries: list[str], usage: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for entry in entries:
        name, equals, value = entry.partition("=")
        if not equals:
            raise InputError(f'"{entry}" has no equals sign. Write {usage}.')
        values.setdefault(name.strip(), []).append(value)
    return values


def _parser() -> ArgumentParser:
    parser = Parser(
        prog="dif-review analyze",
        usage="%(prog)s FILE... --items SPEC --group COLUMN --reference VALUE [options]",
        description="Tests every item for DIF, and prints one row of CSV for each comparison and item. "
        "SPEC is a comma-separated list of names, patterns (Item*) and ranges (Q1:Q40). "
        "Flags marked + can be repeated.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="text, Excel, SPSS, Stata, Parquet"
    )

    def section(title: str) -> Any:
        group = parser.add_argument_group(title)

        def add(flag: str, metavar: str, help: str, **more: Any) -> None:
            action = "append" if help.startswith("+") else "store"
            group.add_argument(flag, metavar=metavar, help=help, action=action, **more)

        return add

    add = section("items and groups")
    add("--items", "SPEC", "the item columns; a key or the file's shape can name them instead")
    add("--group", "COLUMN", '+ the column of groups; "file" for one file per group', required=True)
    add("--reference", "VALUE", "+ the reference group, one for each --group", required=True)
    add("--focal", "VALUE", "+ a focal group (default: all others); COLUMN=VALUE with several --group")
    add("--merge", ("COLUMN", "GROUP", "VALUES"), "+ makes one group of comma-separated values", nargs=3)
    add("--cut", "COLUMN=NUMBERS", "+ makes groups of a number, as in age=65")
    add("--leave-out", "COLUMN=VALUE", "+ leaves out the rows with this value")
    add("--keep-only", "COLUMN=VALUE", "+ leaves out the rows without any of these values")

    add = section("scoring")
    add("--key", "FILE", "the columns item and key, or one row under the items' names", type=Path)
    add("--key-row", "TEXT", "takes the key from the data row in which a cell says this")
    add("--key-in-order", "ANSWERS", "the key itself, as in ABDC or A,BD,B|C")
    add("--scored", "SPEC", "confirms that these items' values are scores, gaps and all")
    add("--blank", "MEANING", f"what an empty cell is: {', '.join(MEANINGS)}", choices=MEANINGS)
    for meaning in MEANINGS:
        add(f"--{meaning}", "CODE", f"+ a code for {meaning.replace('-', ' ')}, or several, as in 9,99")
    add("--no-row", "MEANING", "what it means that a long file lacks a row", choices=MEANINGS)
    parser.add_argument(
        "--trailing-not-reached",
        action="store_true",
        help="treats omits after the last answer as not reached",
    )

    add = section("matching, weights and bundles")
    add("--weight", "COLUMN", "sampling weights")
    add("--match", "COLUMN", "an outside score to match on")
    add("--match-reliability", "R", "its reliability; 1 takes it as it is", type=float)
    add("--not-in-anchor", "SPEC", "items that never join the anchor")
    add("--bundle", "NAME=SPEC", "+ items to test together")
    add("--bundles", "FILE", "item information, with the columns item and bundle", type=Path)
    add("--bundle-column", "COLUMN", "the column of that file that names the bundles", default="bundle")
    add("--bundles-out", "FILE", "where to write the bundles' table, as CSV", type=Path)

    add = section("the file")
    add("--sheet", "NAME", "the sheet of a workbook (default: the first)")
    add("--encoding", "NAME", "such as utf-8, utf-16 or cp1251")
    add("--separator", "CHARACTER", "one character, or comma, semicolon, tab, bar or space")
    add("--header-row", "N", "the row of column names, counted from 1", type=int)
    add("--long", "EXAMINEE,ITEM,RESPONSE", "the columns of a file with one row per response", type=commas)
    add("--string", "COLUMN", "the column that holds the whole response string")
    add("--layout", "FILE", "the name, start and width of a fixed-width file's fields", type=Path)
    add("--item-map", "FILE", "group or form, column, item and key, where versions differ", type=Path)
    add("--form", "COLUMN", "the column whose values the item map names")
    add("--file-label", "NAME", "+ each file's group, in order (default: its name)", dest="file_labels")

    add_settings(parser.add_argument_group("settings, which change the preset"))
    return parser
