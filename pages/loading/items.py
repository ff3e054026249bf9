"""Which columns are items."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, permutations

import numpy as np
import pyarrow.compute as pc

from difcore.reading import cells
from difcore.reading.column import Column
from difcore.reading.items import without_maximum
from difcore.reading.recipe import FILE
from difcore.reading.scoring import step_of
from pages.loading import names as named

_MOST_VALUES = 80


def holds_numbers(column: Column) -> bool:
    numeric = pc.match_substring_regex(column.strings[:200], r"^[-+−]?[\d., ]*\d([eE][-+]?\d+)?( ?/.*)?$")
    return len(column.values) > 1 and bool(np.asarray(numeric).mean() >= 0.5)


def stem(name: str) -> str:
    """What the names of a family, such as Q1 to Q20, begin with."""
    return re.split(r"\d| - ", name)[0].casefold()


def _family(name: str) -> str:
    return re.sub(r"\d+", "0", name.partition(" - ")[0])


def is_numbered(name: str) -> bool:
    return stem(name) != name.casefold()


def item_like(columns: Mapping[str, Column]) -> list[str]:
    """Columns of a few short values, whose names say nothing else."""
    names = []
    for name, column in columns.items():
        if (
            len(column.values) > _MOST_VALUES
            or name == FILE
            or (named.is_background(name) and not is_numbered(name))
        ):
            continue
        # One stray row, such as a mean, says nothing about the column.
        usual = [text for text, count in zip(column.texts, column.counts, strict=True) if count > 2]
        texts = usual if len(column.codes) >= 50 and len(column.values) <= len(usual) + 4 else column.texts
        answers = {own for own in without_maximum(list(map(cells.answer, texts))) if not cells.is_mark(own)}
        values = sorted({value for value in map(cells.number, answers) if value is not None})
        low = is_numbered(name) or len(values) < len(answers) or min(values, default=0) <= 5
        scores = len(values) <= 14 and low and step_of(values)
        letters = all(len(re.sub(r"\W", "", a)) <= 6 for a in answers if cells.number(a) is None)
        if answers and scores and (letters or (is_numbered(name) and len(answers) <= 8)):
            names.append(name)
    return names


def possible_items(columns: Mapping[str, Column]) -> list[str]:
    """One column for each item. Exports put its answer, key, score and time side by side."""
    likely = item_like(columns)
    varied = {_family(name) for name in likely if len(columns[name].values) > 1}
    likely = [name for name in likely if _family(name) in varied]
    if all(re.fullmatch(r"V\d+", name) for name in columns):  # without names, items share their values
        shared = Counter(text for name in likely for text in columns[name].texts)
        return [
            name for name in likely if 3 * max(map(shared.__getitem__, columns[name].texts)) > len(likely)
        ]
    known, by_item = set(likely), defaultdict(list)
    for name in columns:
        title = name.partition(" - ")[2] or name  # as in "Points - What is 7 × 8?"
        by_item[title if len(title) > 25 else tuple(re.findall(r"\d+", title)) or title].append(name)
    sets = [own for own in by_item.values() if 1 < len(own) <= 12]
    scored = Counter(_family(name) for own in sets for name in _scores(own, known, columns))
    family = max(scored, key=scored.__getitem__, default=None)
    if family and 2 * scored[family] > sum(_family(name) == family for name in likely) > 1:
        spare = {
            name for own in sets if family in map(_family, own) for name in own if _family(name) != family
        }
    else:  # Q1_flag is about Q1, while Q1_a is a part of it
        pairs = (pair for own in sets for pair in permutations(known.intersection(own), 2))
        spare = {
            name for item, name in pairs if item in name and re.search(r"[^\W\d_]{3}", name.replace(item, ""))
        }
    return [name for name in likely if name not in spare]


def _scores(names: Sequence[str], likely: set[str], columns: Mapping[str, Column]) -> list[str]:
    """The columns of numbers that follow from another one's answers."""

    def follows(score: Column, answer: Column) -> bool:
        answers, scores = answer.codes[:2000].tolist(), score.codes[:2000].tolist()
        distinct = len(set(answers))
        is_finer = distinct > len(score.values) or not holds_numbers(answer)
        return (
            is_finer
            and 3 * distinct < len(answers)
            and len(set(zip(answers, scores, strict=True))) == distinct
        )

    numeric = [name for name in names if name in likely and holds_numbers(columns[name])]
    return [name for name in numeric if any(follows(columns[name], columns[other]) for other in names)]


def likely_items(possible: Sequence[str], names: Sequence[str]) -> list[str]:
    """Items are named alike, or like tasks, which tells them from other columns of 0s and 1s."""
    stems = {name: stem(name) for name in possible if is_numbered(name)}
    if 2 * len(stems) <= len(possible):
        runs = (list(run) for inside, run in groupby(names, set(possible).__contains__) if inside)
        return max(runs, key=len, default=[])
    families = Counter(stems.values())
    alike = [name for name in stems if families[stems[name]] > 1]
    largest = max(families.values())
    chosen = {
        name
        for name in (alike if 2 * len(alike) > len(stems) else stems)
        if 2 * families[stems[name]] > largest or not named.is_background(stems[name])
    }
    return [name for name in possible if name in chosen or named.TASK.fullmatch(stem(name).strip(" _.-"))]
