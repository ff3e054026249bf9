"""`difcore.analyze`: from a DataFrame or files to the results, in one call."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from difcore.analysis import Analysis, analyze_responses
from difcore.errors import InputError
from difcore.plan import Pair, Plan, pair_groups
from difcore.reading import cells, side
from difcore.reading.formats import Data, load
from difcore.reading.groups import find_label
from difcore.reading.names import select
from difcore.reading.read import to_responses
from difcore.reading.recipe import BLANK, MEANINGS, NO_ROW, Meaning, Recipe
from difcore.reading.table import Table
from difcore.responses import Responses
from difcore.settings import Settings

Spec = str | Sequence[str]
_TYPED_KEY = re.compile(r"[A-Z\d|,; ]+|[a-h|,; ]+")


def analyze(
    data: Data,
    *,
    items: Spec = (),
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
    scored: Spec = (),
    weight: str | None = None,
    match: str | None = None,
    match_reliability: float | None = None,
    not_in_anchor: Spec = (),
    bundles: Mapping[str, Spec] | None = None,
    merge: Mapping[str, Mapping[object, object]] | None = None,
    cut: Mapping[str, float | Sequence[float]] | None = None,
    leave_out: Mapping[str, object] | None = None,
    keep_only: Mapping[str, object] | None = None,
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
) -> Analysis:
    """Tests every item for DIF between the `reference` group and each `focal` group (by default, all).

    `data` is a DataFrame, a path, or several paths. `items` is a list of names, or names, patterns and
    ranges in one string: "Q1:Q20,Extra*". With several `group` columns, `reference` lists one group for
    each, and `focal` maps a column to its groups. The other keywords are the flags of `dif-review analyze`,
    which docs/command.md describes. A problem with the input raises `difcore.InputError`.
    """
    if settings is not None and not isinstance(settings, Settings):
        raise InputError('The settings must be a difcore.Settings, such as difcore.PRESETS["papers"].')
    entries, mapped_form = ((), None) if item_map is None else side.read_item_map(item_map)
    answers = _key(key)
    recipe = Recipe(
        items=_spec(items),
        groups=tuple(dict.fromkeys(_texts(group))),
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        header_row=None if header_row is None else int(_number(header_row, "header_row", whole=True)),
        layout=() if layout is None else side.read_layout(layout),
        long=_texts(long),
        string=string,
        file_labels=_texts(file_labels),
        item_map=entries,
        form=form or mapped_form,
        key=answers if isinstance(answers, dict) else {},
        key_in_order=answers if isinstance(answers, tuple) else (),
        key_row=key_row,
        missing=_missing({BLANK: blank, NO_ROW: no_row}, [omitted, not_reached, not_presented]),
        trailing_not_reached=trailing_not_reached,
        scored=_spec(scored),
        merge={
            name: dict(zip(_texts(groups.keys()), _texts(groups.values()), strict=True))
            for name, groups in (merge or {}).items()
        },
        cut={name: _cuts(name, points) for name, points in (cut or {}).items()},
        leave_out={name: _texts(values) for name, values in (leave_out or {}).items()},
        keep_only={name: _texts(values) for name, values in (keep_only or {}).items()},
        weight=weight,
        match=match,
        match_reliability=None
        if match_reliability is None
        else _number(match_reliability, "match_reliability"),
    )
    for name in (*recipe.merge, *recipe.cut):
        if name not in recipe.groups:
            raise InputError(f'"{name}" is merged or cut, but is no group column. Add it to the groups.')
    tables = load(data, recipe)
    responses = to_responses(tables, recipe)
    pairs = _pairs(responses, tables, reference, focal)
    del tables  # as large as the scores, and no longer needed
    plan = Plan(
        pairs,
        tuple(select(_spec(not_in_anchor), responses.items)),
        {name: tuple(select(_spec(spec), responses.items)) for name, spec in (bundles or {}).items()},
    )
    return analyze_responses(responses, plan, settings or Settings())


def _texts(values: Any) -> tuple[str, ...]:
    """One value or several, as cells would hold them."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return () if values is None else tuple(map(cells.trim, values if several else [values]))


def _spec(spec: Spec) -> str | tuple[str, ...]:
    return spec if isinstance(spec, str) else _texts(spec)


def _key(key: Any) -> dict[str, str] | tuple[str, ...]:
    if isinstance(key, Mapping | pd.Series):
        return {cells.label(name): "|".join(_texts(answer)) for name, answer in key.items()}
    if isinstance(key, str) and _TYPED_KEY.fullmatch(key) and (len(key) > 100 or not Path(key).exists()):
        return side.parse_key(key)
    return side.read_key(key) if isinstance(key, str | PathLike | pd.DataFrame) else _texts(key)


def _missing(named: Mapping[str, Meaning | None], codes: Sequence[object]) -> dict[str, Meaning]:
    missing = {code: meaning for code, meaning in named.items() if meaning is not None}
    for meaning, own in zip(MEANINGS, codes, strict=True):
        for code in (code for text in _texts(own) for code in _codes(text)):
            if missing.setdefault(cells.answer(code), meaning) != meaning:
                raise InputError(f'The code "{code}" is given two meanings. Keep one of them.')
    return missing


def _codes(text: str) -> list[str]:
    """9,99 is two codes. A,B is one answer, and 9,0 one number."""
    pieces = [cells.answer(piece) for piece in cells.label(text).split(",")]
    several = all(piece and (cells.is_mark(piece) or cells.number(piece) is not None) for piece in pieces)
    return pieces if several else [text]


def _number(value: object, keyword: str, *, whole: bool = False) -> float:
    number = cells.number(cells.answer(cells.trim(value)))
    if number is None or (whole and not number.is_integer()):
        raise InputError(f'{keyword} must be a {"whole " * whole}number, not "{value}".')
    return number


def _cuts(name: str, points: object) -> tuple[float, ...]:
    values = [cells.number(text) for text in _texts(points)]
    if not values or None in values:
        raise InputError(f'Give the numbers at which to cut "{name}", such as 65.')
    return tuple(value or 0.0 for value in values)


def _pairs(responses: Responses, tables: Sequence[Table], reference: Any, focal: Any) -> tuple[Pair, ...]:
    columns = list(responses.groupings)
    references = _texts([reference.get(c) for c in columns] if isinstance(reference, Mapping) else reference)
    if len(references) != len(columns):
        raise InputError(f"Give one reference group for each group column: {cells.listing(columns)}.")
    if not isinstance(focal, Mapping):
        if len(columns) > 1 and _texts(focal):
            raise InputError(
                f"With several group columns, say which one a focal group is in: --focal {columns[0]}=VALUE."
            )
        focal = {columns[0]: focal}
    for name in focal.keys() - set(columns):
        raise InputError(f'"{name}" has focal groups, but is no group column. Add it to the groups.')
    pairs: list[Pair] = []
    for name, own in zip(columns, references, strict=True):
        labels = responses.groupings[name].labels
        sources = [table.column(name) for table in tables if table.find(name)]
        coded = {code: label for column in sources for code, label in column.labels.items()}
        first, *others = (find_label(value, labels, coded) for value in (own, *_texts(focal.get(name))))
        pairs += pair_groups(responses, name, first, others)
    return tuple(pairs)
