"""Likely choices, for the user to confirm. Nothing is read by them until the user has."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow.compute as pc

from difcore.reading import cells, patterns
from difcore.reading.column import Column, Mask
from difcore.reading.groups import labels_of
from difcore.reading.items import Item
from difcore.reading.recipe import BLANK, FILE, NO_ROW, Meaning
from difcore.reading.table import Table


def _words(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])({'|'.join(words)})(?![^\W\d_])", re.IGNORECASE)


_GROUP = _words(
    *("(it)?sexe?", "gender", "geschlecht", "female", "male", "group[e]?", "gruppe", "lang(uage|ue)?"),
    *("sprache", "country", "idcntry", "cnt", "pays", "ethnicity", "race", "version", "ell", "region"),
)
_PERSON = _words(
    *("id", "idstud", "(first|last|sur)?name", "nom", "student", "examinee", "candidate", "person"),
    *("e-?mail", "user", "respondent", "pupil", "taker", "[sp]id"),
)
_BACKGROUND = _words(
    *("total", "sum", "age", "grade", "year", "school", "class", "form", "(id)?book(let)?", "weight"),
    *("status", "major", "education", "attempt", "date", "time", "absent", "repeater", "cent(re|er)", "site"),
    *("ses", "escs", "iep", "frl", "income", "demo(graphic)?s?", "background", "cov(ariate)?", "pv"),
)
_WEIGHT = _words(
    "weights?", "[a-z]*wgt", "(final|sampling|sample|stu|fstu|p)?(wt|weight)", "gewicht", "poids", "peso"
)
_ITEM = _words("item", "items", "question", "task", "aufgabe")
_RESPONSE = _words("score", "points?", "correct", "response", "answer", "r[ée]ponse", "value", "result")
_SCORE = _words("scored?", "points?", "pts", "correct", "marks?")
_ASIDE = _words("flag(ged)?", "time", "rt", "sec(ond)?s", "conf(idence)?", "visits", "attempts", "key")
_RAW = _words("resp(onse)?", "ans(wer)?", "raw", "choice", "option")
_TASK = _words("essay", "writing", "speaking", "e?cr", "oe", "frq", "task", "item", "question", "q")
_KEY = re.compile(r"(answer[ _]?)?key|cl[ée]|corrig[ée]|schlüssel|clave", re.IGNORECASE)
_MOST_GROUPS = 60


@dataclass(frozen=True)
class Shape:
    """At most one of these is set; neither, for one column per item."""

    long: tuple[str, ...] = ()
    string: str | None = None


@dataclass(frozen=True)
class Columns:
    """`categories` are the other columns of few values, likeliest group first, and `group` is that one if
    its name says so. `measures` are the other columns of numbers. `weights` are those of them that
    are named like sampling weights. `possible` are the items and whatever else could be one.
    Ids and names are in none of these."""

    items: tuple[str, ...]
    group: str | None
    categories: tuple[str, ...]
    measures: tuple[str, ...]
    weights: tuple[str, ...]
    possible: tuple[str, ...]


def propose_shape(table: Table) -> Shape:
    for name, column in table.columns.items():
        if not _named(_PERSON, name) and _holds_strings(column) and len(_item_like(table.columns)) < 8:
            return Shape(string=name)
    sizes = {name: len(column.values) for name, column in table.columns.items()}
    repeating = [name for name, size in sizes.items() if 2 <= size <= len(table) / 2]
    item = next((name for name in repeating if _named(_ITEM, name) and not re.search(r"\d", name)), None)
    if item is None:
        return Shape()
    rest = [name for name in repeating if name != item and not _named(_GROUP, name)]
    people = [name for name in rest if _named(_PERSON, name) and not _named(_ITEM, name)] or rest
    examinee = max(people, key=sizes.__getitem__, default=None)
    rest = [name for name in rest if name != examinee]
    response = next((name for name in rest if _named(_RESPONSE, name)), rest[-1] if rest else None)
    if not examinee or not response or _pairs_repeat(table.columns[examinee], table.columns[item]):
        return Shape()
    return Shape(long=(examinee, item, response))


def propose_key_row(table: Table) -> str | None:
    """The text that marks a key among the first rows or the last."""
    rows = [*range(min(3, len(table))), len(table) - 1]
    texts = (column.at(row) for column in table.columns.values() if not column.is_numeric for row in rows)
    return next(filter(_KEY.fullmatch, texts), None)


def propose_columns(parts: Sequence[Table]) -> Columns:
    """The likely items and groups, in tables with one row per examinee."""
    columns: dict[str, Column] = {}
    for part in sorted(parts, key=len):
        columns |= part.columns
    names = list(dict.fromkeys(name for part in parts for name in part.columns))
    columns = {name: columns[name] for name in names}
    given = list(dict.fromkeys(name for part in parts for name in part.items))
    possible = given or _one_for_each_item(_item_like(columns), columns)
    items = given or _items(possible, names)
    chosen = set(items)
    others = [name for name in names if name not in chosen and not _is_personal(name, columns[name])]
    shared = [name for name in others if all(name in part.columns for part in parts)]

    def variety(name: str) -> int:
        if len(columns[name].values) > 4 * _MOST_GROUPS:
            return len(columns[name].values)
        return len({cells.fold(text) for part in parts for text in part.columns[name].texts} - {""})

    categories = [name for name in shared if 2 <= variety(name) <= _MOST_GROUPS]
    categories.sort(key=lambda name: (name != FILE, not _named(_GROUP, name)))
    sure = categories and (len(categories) == 1 or categories[0] == FILE or _named(_GROUP, categories[0]))
    measures = [name for name in shared if _holds_numbers(columns[name])]
    weights = tuple(name for name in measures if _named(_WEIGHT, name))
    group = categories[0] if sure else None
    return Columns(tuple(items), group, tuple(categories), tuple(measures), weights, tuple(possible))


def stem(name: str) -> str:
    """What the names of a family, such as Q1 to Q20, begin with."""
    return re.split(r"\d", name)[0].casefold()


def propose_filters(tables: Sequence[Table]) -> dict[str, list[str]]:
    """The columns by which rows can be left out, with their values. No id is among them."""
    filters = {}
    for name in tables[0].columns:
        columns = [table.columns[name] for table in tables if name in table.columns]
        few = all(len(column.values) <= _MOST_GROUPS and not _is_personal(name, column) for column in columns)
        if few and len(columns) == len(tables):
            values = {cells.fold(label): label for column in columns for label in labels_of(column)}
            filters[name] = sorted(values.values(), key=cells.natural_order)
    return filters


def propose_meaning(code: str, items: Sequence[Item]) -> Meaning:
    """A code's likely meaning, by its value label, or else by where it occurs."""
    label = code_label(code, items).casefold() or code.casefold()
    if "reach" in label or label in ("nr", "r"):
        return "not-reached"
    if re.search("not (admin|present|applic)", label):
        return "not-presented"
    if "omit" in label:
        return "omitted"
    found = np.array([_sampled(item, [answer == code for answer in item.answers]) for item in items])
    found = found[:, found.any(axis=0)]
    if not found.size:
        return "omitted"
    layouts = len(set(map(bytes, np.packbits(found, axis=0).T)))
    trailing = (found[1:] >= found[:-1]).all(axis=0).mean() > 0.95
    if trailing and layouts > 3:
        return "not-reached"
    by_design = layouts * 20 <= found.shape[1] and found.sum(axis=0).mean() >= 2
    return "not-presented" if by_design or (code in (BLANK, NO_ROW) and found.mean() > 0.4) else "omitted"


def code_label(code: str, items: Sequence[Item]) -> str:
    """What SPSS or Stata calls this code, if anything."""
    labels = (pair for item in items for pair in item.column.labels.items())
    return next((label for text, label in labels if cells.answer(text) == code), "")


def _sampled(item: Item, per_value: list[bool]) -> Mask:
    return np.asarray(np.take(per_value, patterns.sample(item.column.codes[None, :], 2_000)[0]))


def _named(words: re.Pattern[str], name: str) -> bool:
    return bool(words.search(_spaced(name)))


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def _is_personal(name: str, column: Column) -> bool:
    rows, values = len(column.codes), len(column.values)
    if _named(_PERSON, name) and not _named(_GROUP, name) and values > min(rows / 3, _MOST_GROUPS):
        return True
    whole = not pc.any(pc.match_substring_regex(column.strings[:200], r"^-?\d*[.,]\d+$")).as_py()
    return values > 3 and values > 0.9 * rows and whole


def _pairs_repeat(examinee: Column, item: Column) -> bool:
    """Whether most pairs of examinee and item repeat, as in no long file. A few are an error in one."""
    rows = np.flatnonzero(~examinee.spread(examinee.holds("")))[:20_000]
    return 2 * len(set(zip(examinee.codes[rows], item.codes[rows], strict=True))) < len(rows)


def _holds_numbers(column: Column) -> bool:
    numeric = pc.match_substring_regex(column.strings[:200], r"^[-+−]?[\d., ]*\d([eE][-+]?\d+)?$")
    return len(column.values) > 1 and bool(np.asarray(numeric).mean() >= 0.6)


def _holds_strings(column: Column) -> bool:
    if len(column.values) < min(20, len(column.codes) / 2):
        return False
    strings = [cells.as_text(value) for value in column.values[:300].tolist()]
    length, times = Counter(map(len, strings)).most_common(1)[0]
    first = {text[:1] for text in strings}
    alphabet = Counter("".join(strings).upper())
    few = sum(count for _, count in alphabet.most_common(6)) > 0.9 * alphabet.total()
    return length >= 5 and times > len(strings) / 2 and few and len(first) > 1


def _item_like(columns: Mapping[str, Column]) -> list[str]:
    """Columns of a few short values, whose names say nothing else."""
    names = []
    for name, column in columns.items():
        if len(column.values) > 80 or name == FILE or (_is_background(name) and not re.search(r"\d", name)):
            continue
        answers = {answer for answer in map(cells.answer, column.texts) if not cells.is_mark(answer)}
        values = [value for value in map(cells.number, answers) if value is not None]
        low = len(values) < len(answers) or min(values, default=0) <= 5
        scores = len(values) <= 14 and all(map(float.is_integer, values)) and low
        letters = all(len(re.sub(r"\W", "", a)) <= 6 for a in answers if cells.number(a) is None)
        if answers and scores and letters:
            names.append(name)
    return names


def _one_for_each_item(names: Sequence[str], columns: Mapping[str, Column]) -> list[str]:
    """Of Q1, Q1_score and Q1_flag, the score if there is one, and else the answer."""
    known = set(names)

    def item(name: str) -> str:
        if (tagged := re.fullmatch(r"(.*\d)[\W_]+[^\W\d_]{3,}", name)) and tagged[1] in known:
            name = tagged[1]
        bare = _spaced(name)
        for words in (_SCORE, _RAW, _ASIDE):
            bare = words.sub("", bare)
        # Conf1 and Resp1 may be items of two scales.
        return bare.strip(" _.-") if any(map(str.isalpha, bare)) else name

    def rank(name: str) -> tuple[bool, bool, int]:
        scored = _named(_SCORE, name) and _holds_numbers(columns[name])
        return _named(_ASIDE, name), not scored, len(name)

    best = set({item(name): name for name in sorted(names, key=rank, reverse=True)}.values())
    return [name for name in names if name in best]


def _items(likely: Sequence[str], names: Sequence[str]) -> list[str]:
    """Items are named alike, or like tasks, which tells them from other columns of 0s and 1s."""
    stems = {name: stem(name) for name in likely if re.search(r"\d", name)}
    if 2 * len(stems) <= len(likely):
        runs = (list(run) for inside, run in groupby(names, set(likely).__contains__) if inside)
        return max(runs, key=len, default=[])
    families = Counter(stems.values())
    alike = [name for name in stems if families[stems[name]] > 1]
    largest = max(families.values())
    chosen = {
        name
        for name in (alike if 2 * len(alike) > len(stems) else stems)
        if 2 * families[stems[name]] > largest or not _is_background(stems[name])
    }
    return [name for name in likely if name in chosen or _TASK.fullmatch(stem(name).strip(" _.-"))]


def _is_background(name: str) -> bool:
    return any(_named(words, name) for words in (_GROUP, _PERSON, _BACKGROUND))
