"""Item content as a table: reading one, and the template to fill in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase as LETTERS

import pandas as pd

from difcore.export import FORMULA
from difcore.notes import Note
from difcore.reading.side import read_side_table
from difcore.reading.source import Source
from pages.review.content.merge import Piece
from pages.review.content.model import ItemContent, Version
from pages.review.content.names import (
    Names,
    group_labels,
    item_names,
    squeezed,
    version_name,
    version_names,
)
from pages.review.content.shown import read_as_shown
from pages.review.errors import ReviewError
from pages.review.model import Test

# What a header may say, once squeezed.
HEADERS = {
    "item": "(item|question)?(id|name|code|label|number|no|nr)|items?|variable",
    "version": "(language|item|test)?version|language|lang|group",
    "passage": "(reading)?passage(text)?|stimulus(text)?|context",
    "text": "(item|question)?(text|stem|wording|prompt)|questions?",
    "options": "(answer|response)?(options|choices|alternatives)|answers",
    "key": "(answer)?key|answer|correct(answer|option|response)?",
    "area": "(content)?(area|domain|strand)|topic",
    "back_translation": "backtranslat(ion|ed)|translatedback",
    "id": "(item)?(bank|permanent|unique)(id|code|number)|accession(number)?|uin",
    "field_test": "fieldtest(item)?|pretest|pilot",
    "status": "(item)?status",
}
STATUSES = {"ft|fieldtest|pretest|pilot": "yes", "op|operational|scored|live": "no"}
# Under "Status", a 1 may as well mean active.
MARKS = {"status": STATUSES, "field_test": STATUSES | {"y|yes|true|1|x": "yes", "n|no|false|0": "no"}}
OPTION = re.compile(r"(?:option|opt|choice|answer|response|alternative)?([a-z]|[1-9]|1\d)")
LETTERED = re.compile(r"(?:^|(?<=[\s;|,]))\(?([A-Za-z])(?:\)|[.:](?=\s))\s*")
LANGUAGE = re.compile(r"lang|sprache|idioma|lingua|taal|version|^file$", re.IGNORECASE)
DATE = re.compile(r"\d{4}-\d\d-\d\d( 00:00:00)?")

Row = dict[str, str]  # by part; an option's part is its letter
Role = tuple[str, str]  # a column's part and version


def language_column(test: Test) -> str:
    """The group column whose groups are likely to have seen different versions, or "" if there is none."""
    versions = {key for about in test.content.values() for key in about.versions}
    columns = group_labels(test).items()
    return next((name for name, keys in columns if versions & {*keys} or LANGUAGE.search(name)), "")


def template(test: Test, group: str = "") -> pd.DataFrame:
    """Every item with its content. With a group column, it has a row for each of those groups."""
    blank = dict.fromkeys(group_labels(test).get(group, ("",)), Version())
    contents = {item: test.content.get(item, ItemContent()) for item in test.source.items}
    most = max([4, *(len(each.options) for about in contents.values() for each in about.versions.values())])
    names = version_names(test)
    rows = [
        {
            "Item": item,
            "Version": name if names.find(name := version_name(test, label)) == label else label,
            "Content area": about.area,
            "Passage": version.passage,
            "Text": version.text,
            **{f"Option {LETTERS[at]}": "".join(version.options[at : at + 1]) for at in range(most)},
            "Key": version.key,
            "Back-translation": version.back_translation,
            **({"Bank ID": about.id} if any(each.id for each in test.content.values()) else {}),
            **(
                {"Field test": "yes" if item in test.plan.field_test else "no"}
                if test.plan.field_test
                else {}
            ),
        }
        for item, about in contents.items()
        for label, version in (
            about.versions
            if "" in about.versions or (about.versions and not group)
            else blank | {**about.versions}
        ).items()
    ]
    return pd.DataFrame(rows)


def read_table(test: Test, file: Source, encoding: str | None) -> tuple[list[Piece], list[Note]]:
    """The pieces, and a note for everything that was left out or looks wrong."""
    sheet, notes = read_as_shown(file) if file.kind == "workbook" else (file, [])
    table = {name: list(map(_unguarded, texts)) for name, texts in read_side_table(sheet, encoding).items()}
    items, versions = item_names(test), version_names(test)
    roles = _roles(table, items, versions, file.name)
    rows, left_out = _rows(table, roles, items, versions)
    left_out["columns_unused"] = [name for name, texts in table.items() if name not in roles and any(texts)]
    notes += [
        Note(kind, file=file.name, names=dict.fromkeys(names)) for kind, names in left_out.items() if names
    ]
    options = [_options(row) for _, _, row in rows]
    keys = _keys([row.get("key", "") for _, _, row in rows], options)
    pieces = []
    for (item, version, row), choices, key in zip(rows, options, keys, strict=True):
        parts = {part: text for part, text in row.items() if part in HEADERS} | {
            "options": choices,
            "key": key,
        }
        for part, meanings in MARKS.items():
            if cell := str(parts.pop(part, "")):
                found = [
                    Piece(item, "", "field_test", own)
                    for pattern, own in meanings.items()
                    if re.fullmatch(pattern, squeezed(cell))
                ]
                pieces += found
                notes += [] if found else [Note("status_unknown", file=file.name, value=cell)]
        pieces += [Piece(item, version, part, value) for part, value in parts.items() if value]
        doubts = {
            "options_unclear": row.get("options") and not choices,
            "key_unclear": row.get("key") and not key,
            "option_is_date": any(map(DATE.fullmatch, choices)),
        }
        notes += [
            Note(kind, file=file.name, item=item, key=row.get("key")) for kind in doubts if doubts[kind]
        ]
    return pieces, list(dict.fromkeys(notes))


def _unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a cell of a CSV file."""
    return text[1:] if text.startswith("'") and FORMULA.match(text[1:]) else text


def _part(header: str) -> str | None:
    name = squeezed(header).rstrip("*?")
    part = next((part for part, pattern in HEADERS.items() if re.fullmatch(pattern, name)), None)
    if not part and (option := OPTION.fullmatch(name)):
        return LETTERS[int(option[1]) - 1] if option[1].isdigit() else option[1].upper()
    return part


def _readings(header: str, versions: Names) -> Iterator[Role]:
    """What a header can mean, the likeliest first: "Text", then "Text (French)", then "French"."""
    if part := _part(header):
        yield part, ""
    for rest, label in versions.split(header):
        if (part := _part(rest)) not in (None, "item", "version"):
            yield str(part), label
    if found := versions.find(header):
        yield "text", found


def _roles(table: Mapping[str, list[str]], items: Names, versions: Names, file: str) -> dict[str, Role]:
    """Each column's role. The items' is the one that names most, as "Question" can be a name or a text."""
    roles = {name: role for name in table if (role := next(_readings(name, versions), None))}
    candidates = [name for name in table if _part(name) == "item"]
    candidates += [name for name in table if name not in roles or squeezed(name) == "question"]
    hits = {name: sum(items.find(text) is not None for text in set(table[name])) for name in candidates}
    best = max(hits, key=hits.__getitem__, default="")
    if not best or not (hits[best] or _part(best) == "item"):
        raise ReviewError("no_item_column", file=file)
    # Beside the items' names, an "Item ID" is what stays the same from year to year.
    ids = {name: ("id", "") for name in candidates if _part(name) == "item" and squeezed(name).endswith("id")}
    roles = ids | {name: role for name, role in roles.items() if role[0] != "item"} | {best: ("item", "")}
    # Beside an "Answer", a "Key" is the key; the other column is then listed as unused.
    first = {
        role: name for name, role in sorted(roles.items(), key=lambda entry: squeezed(entry[0]) in HEADERS)
    }
    return {name: role for name, role in roles.items() if first[role] == name}


def _rows(
    table: Mapping[str, list[str]], roles: Mapping[str, Role], items: Names, versions: Names
) -> tuple[list[tuple[str, str, Row]], dict[str, list[str]]]:
    """A row for each item and version, and the names that were passed over, by the kind of note."""
    rows, strays, unknown, nameless, above = [], [], [], [], ""
    for texts in zip(*(table[name] for name in roles), strict=True):
        by_version: dict[str, Row] = {"": {}}
        for (part, label), text in zip(roles.values(), texts, strict=True):
            if text:
                by_version.setdefault(label, {})[part] = text
        group = by_version[""].pop("version", "")
        name = above = by_version[""].pop("item", above if group else "")  # merged cells name an item once
        version = versions.find(group) or ("" if squeezed(group) in ("", "all", "both") else None)
        if not name:
            nameless += [text for text in texts if text][:1]
        elif (item := items.find(name)) is None:
            strays.append(name)
        elif version is None:
            unknown.append(group)
        else:
            rows += [(item, label or version, row) for label, row in by_version.items()]
    return rows, {"items_unknown": strays, "groups_unknown": unknown, "rows_nameless": nameless}


def _options(row: Row) -> tuple[str, ...]:
    if last := max((part for part in row if part not in HEADERS), default=""):
        return tuple(row.get(letter, "") for letter in LETTERS[: LETTERS.index(last) + 1])
    cell = row.get("options", "")
    starts: list[re.Match[str]] = []
    for mark in LETTERED.finditer(cell):
        if mark[1].upper() == LETTERS[len(starts) : len(starts) + 1]:
            starts.append(mark)
    if len(starts) > 1 and starts[0].start() == 0:
        ends = [*(mark.start() for mark in starts[1:]), len(cell)]
        return tuple(
            re.sub(r"[;,]$|\s\|$", "", cell[mark.end() : end].strip()).strip()
            for mark, end in zip(starts, ends, strict=True)
        )
    # Marks within brackets, as in (1; 2), belong to an option.
    for separator in (r"\n+", r"\s\|\s", r"\|", r";(?![^(\[]*[)\]])"):
        options = tuple(option.strip() for option in re.split(separator, cell.removesuffix(";")))
        if 1 < len(options) <= len(LETTERS) and all(options):
            return options
    return ()


def _keys(keys: Sequence[str], options: Sequence[tuple[str, ...]]) -> list[str]:
    """An option's text becomes its letter. Whether a 3 is a text or a place, the other keys tell."""
    readings = [
        (
            LETTERS[choices.index(key)]
            if key and choices.count(key) == 1 and key.upper() not in set(LETTERS[: len(choices)])
            else "",
            LETTERS[int(key) - 1] if key in map(str, range(1, len(choices) + 1)) else "",
        )
        for key, choices in zip(keys, options, strict=True)
    ]
    by_text = any(text and not place for text, place in readings)
    by_place = any(place and not text for text, place in readings)
    found = []
    for key, (text, place) in zip(keys, readings, strict=True):
        if text and place and text != place:
            found.append("" if by_text == by_place else text if by_text else place)
        else:
            found.append(text or key)
    return found
