"""`difcore.analyze`: from a DataFrame or files to the results, in one call."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args, get_origin

import pandas as pd

from difcore.errors import InputError
from difcore.notes import Choice, Note
from difcore.reading import cells, side
from difcore.reading.formats import Data, load
from difcore.reading.groups import find_label
from difcore.reading.names import select
from difcore.reading.read import to_responses
from difcore.reading.recipe import CODES, Meaning, Recipe, Spec, Texts
from difcore.reading.roster import join
from difcore.reading.table import Table
from difcore.responses import Responses
from difcore.settings import Settings
from difcore.stats.analysis import Analysis, analyze_responses
from difcore.stats.plan import Pair, Plan, pair_groups

Names = str | Sequence[str]
_TYPED_KEY = re.compile(r"[A-Z\d|,; ]+|[a-h|,; ]+")


def analyze(
    data: Data,
    *,
    items: Names = (),
    group: str | Sequence[str],
    reference: object,
    focal: object = (),
    settings: Settings | None = None,
    key: side.Side | Mapping[str, object] | Sequence[object] | None = None,
    key_row: str | None = None,
    blank: Meaning | None = None,
    omitted: object = (),
    not_reached: object = (),
    not_presented: object = (),
    no_row: Meaning | None = None,
    trailing_not_reached: bool = False,
    recode: Mapping[object, object] | None = None,
    scored: Names = (),
    weight: str | None = None,
    match: str | None = None,
    match_reliability: float | None = None,
    not_in_anchor: Names = (),
    bundles: Mapping[str, Names] | None = None,
    merge: Mapping[str, Mapping[object, object]] | None = None,
    cut: Mapping[str, float | Sequence[float]] | None = None,
    leave_out: Mapping[str, object] | None = None,
    keep_only: Mapping[str, object] | None = None,
    skip_rows: object = (),
    keep_rows: object = (),
    groups: side.Side | None = None,
    id: str | Sequence[str] = (),
    count: str | None = None,
    long: Sequence[str] = (),
    string: str | None = None,
    layout: side.Side | None = None,
    item_map: side.Side | None = None,
    form: str | None = None,
    file_labels: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    no_header: bool = False,
) -> Analysis:
    """Tests every item for DIF between the `reference` group and each `focal` group (by default, all).

    `data` is a DataFrame, a path, or several paths. `items` is a list of names, or names, patterns and
    ranges in one string: "Q1:Q20,Extra*". With several `group` columns, `reference` lists one group for
    each, and `focal` maps a column to its groups. The other keywords are the flags of `dif-review analyze`,
    which docs/command.md describes. A problem with the input raises `difcore.InputError`.
    """
    keywords = dict(locals())  # most are fields of Recipe
    recipe = _recipe({name: value for name, value in keywords.items() if value is not None})
    if settings is not None and not isinstance(settings, Settings):
        raise InputError("not_settings")
    tables = load(data, recipe)
    unmatched: list[Note] = []
    if groups is not None:
        tables, unmatched = join(tables, side.read_beside(groups, encoding), recipe)
    responses = to_responses(tables, recipe)
    responses = replace(responses, notes=(*unmatched, *responses.notes))
    pairs = _pairs(responses, tables, reference, focal)
    del tables  # as large as the scores, and no longer needed
    plan = Plan(
        pairs,
        tuple(select(_spec(not_in_anchor), responses.items)),
        {name: tuple(select(_spec(spec), responses.items)) for name, spec in (bundles or {}).items()},
    )
    return analyze_responses(responses, plan, settings or Settings())


def _recipe(keywords: dict[str, Any]) -> Recipe:
    """Reads the side files among the keywords, and gives the others their fields' types."""
    encoding = keywords.get("encoding")
    key = _key(keywords.pop("key", ()), encoding)
    chosen: dict[str, Any] = {"key" if isinstance(key, dict) else "key_in_order": key}
    if "layout" in keywords:
        chosen["layout"] = side.read_layout(keywords["layout"], encoding)
    if "item_map" in keywords:
        chosen["item_map"], chosen["form"] = side.read_item_map(keywords["item_map"], encoding)
    if "groups" in keywords:
        if not isinstance(roster := keywords["groups"], str | PathLike | pd.DataFrame):
            raise InputError("not_a_table", choice=Choice("groups"))
        chosen["groups"] = Path(roster).name if isinstance(roster, str | PathLike) else "DataFrame"
    chosen["recode"] = _recode(keywords.get("recode", {}))
    for name in CODES.values():
        chosen[name] = tuple(code for text in _texts(keywords.get(name)) for code in _codes(text))
    chosen["cut"] = {name: _cuts(name, points) for name, points in dict(keywords.get("cut", {})).items()}
    chosen["form"] = keywords.get("form") or chosen.get("form")
    chosen["group"] = tuple(dict.fromkeys(_texts(keywords.get("group"))))
    for each in fields(Recipe):
        if each.name in keywords and each.name not in chosen:
            chosen[each.name] = _typed(keywords[each.name], each.type, each.name)
    for name in ("merge", "cut"):
        _require_group_columns(chosen.get(name, ()), chosen["group"], name)
    return Recipe(**chosen)


def _typed(value: Any, kind: Any, name: str) -> Any:
    if get_origin(kind) is Mapping:
        return {cells.trim(key): _typed(inner, get_args(kind)[1], name) for key, inner in dict(value).items()}
    if kind in (int | None, float | None):
        number, whole = cells.number(cells.answer(cells.trim(value))), kind == int | None
        if number is None or (whole and not number.is_integer()):
            raise InputError("not_a_number", choice=Choice(name), whole=whole, value=value)
        return int(number) if whole else number
    converters: dict[Any, Callable[[Any], Any]] = {Spec: _spec, Texts: _texts, str: cells.trim}
    return converters[kind](value) if kind in converters else value


def _recode(given: object) -> dict[str, str]:
    """A key may be several values: a tuple, or a text with commas."""
    if not isinstance(given, Mapping):
        raise InputError("not_a_map")
    scores: dict[str, str] = {}
    for values, score in given.items():
        if (number := cells.number(cells.answer(cells.trim(score)))) is None:
            raise InputError("not_a_number", choice=Choice("recode"), whole=False, value=score)
        scores |= dict.fromkeys(_texts(values), cells.as_text(number))
    return scores


def _cuts(column: str, points: object) -> tuple[float, ...]:
    values = [cells.number(text) for text in _texts(points)]
    if not values or None in values:
        raise InputError("no_cuts", column=column)
    return tuple(value or 0.0 for value in values)


def _require_group_columns(named: Iterable[str], groups: Sequence[str], choice: str) -> None:
    for column in named:
        if column not in groups:
            raise InputError("not_a_group_column", column=column, choice=Choice(choice))


def _texts(values: Any) -> tuple[str, ...]:
    """One value or several, as cells would hold them."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return () if values is None else tuple(map(cells.trim, values if several else [values]))


def _spec(spec: Names) -> Spec:
    return spec if isinstance(spec, str) else _texts(spec)


def _key(key: Any, encoding: str | None) -> dict[str, str] | tuple[str, ...]:
    if isinstance(key, Mapping | pd.Series):
        return {cells.label(name): "|".join(_texts(answer)) for name, answer in key.items()}
    if isinstance(key, str) and _TYPED_KEY.fullmatch(key) and (len(key) > 100 or not Path(key).exists()):
        return side.parse_key(key)
    return side.read_key(key, encoding) if isinstance(key, str | PathLike | pd.DataFrame) else _texts(key)


def _codes(text: str) -> list[str]:
    """The codes in a text: 9,99 is two, but A,B is one answer, and 9,0 one number."""
    pieces = [cells.answer(piece) for piece in cells.label(text).split(",")]
    several = all(piece and (cells.is_mark(piece) or cells.number(piece) is not None) for piece in pieces)
    return pieces if several else [cells.answer(text)]


def _pairs(responses: Responses, tables: Sequence[Table], reference: Any, focal: Any) -> tuple[Pair, ...]:
    columns = list(responses.groupings)
    references = _texts([reference.get(c) for c in columns] if isinstance(reference, Mapping) else reference)
    if len(references) != len(columns):
        raise InputError("references_unpaired", columns=columns)
    if not isinstance(focal, Mapping):
        if len(columns) > 1 and _texts(focal):
            raise InputError("focal_without_column", column=columns[0])
        focal = {columns[0]: focal}
    _require_group_columns(focal, columns, "focal")
    pairs: list[Pair] = []
    for name, own in zip(columns, references, strict=True):
        labels = responses.groupings[name].labels
        sources = [table.column(name) for table in tables if table.find(name)]
        coded = {code: label for column in sources for code, label in column.labels.items()}
        first, *others = (find_label(value, labels, coded) for value in (own, *_texts(focal.get(name))))
        pairs += pair_groups(responses, name, first, others)
    return tuple(pairs)
