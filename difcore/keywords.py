"""The keywords of `difcore.analyze`, as the values that reading and the statistics take."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_origin

import pandas as pd

from difcore.choices import check_value
from difcore.errors import InputError
from difcore.notes import Choice
from difcore.reading import cells, side
from difcore.reading.groups import find_label
from difcore.reading.names import select
from difcore.reading.recipe import CODES, Recipe, Spec, Texts
from difcore.reading.source import Source
from difcore.reading.table import Table
from difcore.responses import Responses
from difcore.stats.plan import Pair, pair_groups

Names = str | Sequence[str]
_FIELDS = {each.name: each for each in fields(Recipe)}
TYPED_KEY = re.compile(r"[A-Z\d|,; ]+|[a-h|,; ]+")


def reading_choices(name: str, value: Any, encoding: str | None) -> dict[str, Any]:
    """The fields of `Recipe` that one keyword gives, if any. A side file is read."""
    if name == "key":
        key = _key(value, encoding)
        return {"key" if isinstance(key, dict) else "key_in_order": key}
    if name == "layout":
        return {name: side.read_layout(value, encoding)}
    if name == "item_map":
        return dict(zip((name, "form"), side.read_item_map(value, encoding), strict=True))
    if name == "groups":
        if not isinstance(value, str | PathLike | Source | pd.DataFrame):
            raise InputError("not_a_table", choice=Choice(name))
        return {name: "DataFrame" if isinstance(value, pd.DataFrame) else Source.of(value).name}
    if name == "recode":
        return {name: _recode(value)}
    if name in CODES.values():
        return {name: tuple(code for text in texts(value) for code in _codes(text))}
    if name == "cut":
        return {name: {column: _cuts(column, points) for column, points in dict(value).items()}}
    if name == "group":
        return {name: tuple(dict.fromkeys(texts(value)))}
    if name not in _FIELDS:
        return {}
    check_value(_FIELDS[name], typed := _typed(value, _FIELDS[name].type, name))
    return {name: typed}


def recipe_of(choices: Iterable[Mapping[str, Any]]) -> Recipe:
    """From each keyword's `reading_choices`. A column of forms that is named wins over the item map's."""
    ordered = sorted(choices, key=lambda own: "item_map" not in own)
    recipe = Recipe(**{name: value for own in ordered for name, value in own.items()})
    for name in ("merge", "cut"):
        _require_group_columns(getattr(recipe, name), recipe.group, name)
    return recipe


def chosen_items(spec: Names, items: Sequence[str]) -> tuple[str, ...]:
    return tuple(select(_spec(spec), items))


def _typed(value: Any, kind: Any, name: str) -> Any:
    if get_origin(kind) is Mapping:
        return {cells.trim(key): _typed(inner, get_args(kind)[1], name) for key, inner in dict(value).items()}
    if kind in (int | None, float | None):
        number, whole = cells.number(cells.answer(cells.trim(value))), kind == int | None
        if number is None or (whole and not number.is_integer()):
            raise InputError("not_a_number", choice=Choice(name), whole=whole, value=value)
        return int(number) if whole else number
    if kind == str | None and isinstance(value, int | float):  # such as the sheet 2026
        return str(value)
    converters: dict[Any, Callable[[Any], Any]] = {Spec: _spec, Texts: texts, str: cells.trim}
    return converters[kind](value) if kind in converters else value


def _recode(given: object) -> dict[str, str]:
    """A key may be several values: a tuple, or a text with commas."""
    if not isinstance(given, Mapping):
        raise InputError("not_a_map")
    scores: dict[str, str] = {}
    for values, score in given.items():
        if (number := cells.number(cells.answer(cells.trim(score)))) is None:
            raise InputError("not_a_number", choice=Choice("recode"), whole=False, value=score)
        scores |= dict.fromkeys(texts(values), cells.as_text(number))
    return scores


def _cuts(column: str, points: object) -> tuple[float, ...]:
    values = [cells.number(text) for text in texts(points)]
    if not values or None in values:
        raise InputError("no_cuts", column=column)
    return tuple(value or 0.0 for value in values)


def _require_group_columns(named: Iterable[str], groups: Sequence[str], choice: str) -> None:
    for column in named:
        if column not in groups:
            raise InputError("not_a_group_column", column=column, choice=Choice(choice))


def texts(values: Any) -> tuple[str, ...]:
    """One value or several, as cells would hold them."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return () if values is None else tuple(map(cells.trim, values if several else [values]))


def _spec(spec: Names) -> Spec:
    return spec if isinstance(spec, str) else texts(spec)


def _key(key: Any, encoding: str | None) -> dict[str, str] | tuple[str, ...]:
    if isinstance(key, Mapping | pd.Series):
        return {cells.label(name): "|".join(texts(answer)) for name, answer in key.items()}
    if isinstance(key, str) and TYPED_KEY.fullmatch(key) and (len(key) > 100 or not Path(key).exists()):
        return side.parse_key(key)
    return (
        side.read_key(key, encoding)
        if isinstance(key, str | PathLike | Source | pd.DataFrame)
        else texts(key)
    )


def _codes(text: str) -> list[str]:
    """The codes in a text: 9,99 is two, but A,B is one answer, and 9,0 one number."""
    pieces = [cells.answer(piece) for piece in cells.label(text).split(",")]
    several = all(piece and (cells.is_mark(piece) or cells.number(piece) is not None) for piece in pieces)
    return pieces if several else [cells.answer(text)]


def pairs_of(responses: Responses, tables: Sequence[Table], reference: Any, focal: Any) -> tuple[Pair, ...]:
    columns = list(responses.groupings)
    references = texts([reference.get(c) for c in columns] if isinstance(reference, Mapping) else reference)
    if len(references) != len(columns):
        raise InputError("references_unpaired", columns=columns)
    if not isinstance(focal, Mapping):
        if len(columns) > 1 and texts(focal):
            raise InputError("focal_without_column", column=columns[0])
        focal = {columns[0]: focal}
    _require_group_columns(focal, columns, "focal")
    pairs: list[Pair] = []
    for name, own in zip(columns, references, strict=True):
        labels = responses.groupings[name].labels
        sources = [table.column(name) for table in tables if table.find(name)]
        coded = {code: label for column in sources for code, label in column.labels.items()}
        first, *others = (find_label(value, labels, coded) for value in (own, *texts(focal.get(name))))
        pairs += pair_groups(responses, name, first, others)
    return tuple(pairs)
