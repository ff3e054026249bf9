"""From a column's values to groups."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import cells, limits
from difcore.reading.column import Column, Mask, stack
from difcore.reading.measures import measure
from difcore.reading.recipe import Recipe
from difcore.reading.table import Table
from difcore.responses import NO_GROUP, Grouping


def group_column(table: Table, name: str, recipe: Recipe) -> Column:
    """The column with its numbers cut, or its values merged, as the recipe says."""
    column = table.column(name)
    if cuts := sorted(set(recipe.cut.get(name, ()))):
        values = measure(table, name, recipe)
        ends = list(map(cells.as_text, cuts))
        bands = [f"{low} to under {high}" for low, high in pairwise(ends)]
        labels = [f"under {ends[0]}", *bands, f"{ends[-1]} and over", ""]
        return Column.of(labels, np.where(np.isnan(values), len(cuts) + 1, np.digitize(values, cuts)))
    if len(column.values) > 4 * limits.GROUPS:
        raise InputError("too_many_groups", column=name, count=len(column.values), limit=limits.GROUPS)
    merge = {cells.fold(value): group for value, group in recipe.merge.get(name, {}).items()}
    if not merge:
        return column
    pairs = zip(column.texts, labels_of(column), strict=True)
    return Column.of([merge.get(cells.fold(b), merge.get(cells.fold(a), b)) for a, b in pairs], column.codes)


def labels_of(column: Column) -> list[str]:
    """Each value's label, which is empty where it stands for no value."""
    return [
        ""
        if text in column.declared or cells.has_no_value(text)
        else cells.label(column.labels.get(text, text))
        for text in column.texts
    ]


def make_grouping(name: str, columns: Sequence[Column]) -> tuple[Grouping, list[Note]]:
    """The groups under their commonest spellings, and a note for each that had several."""
    column = stack(columns)
    # Two files may give one code different labels.
    labels = [label for part in columns for label in labels_of(part)]
    typed = [cells.as_text(value) for part in columns for value in part.values.tolist()]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    variants = defaultdict(set)
    for label, text, count in zip(labels, typed, column.counts.tolist(), strict=True):
        if label:
            spellings[cells.fold(label)][label] += count
            variants[cells.fold(label)].add(label if column.labels else text)
    if len(spellings) > limits.GROUPS:
        raise InputError("too_many_groups", column=name, count=len(spellings), limit=limits.GROUPS)
    chosen = {same: max(sorted(counts), key=counts.__getitem__) for same, counts in spellings.items()}
    order = sorted(chosen, key=cells.natural_order)
    position = {same: at for at, same in enumerate(order)}
    codes = column.spread([position.get(cells.fold(label), NO_GROUP) for label in labels], np.int16)
    notes = [
        Note("spellings_merged", column=name, labels=sorted(variants[same]), group=chosen[same])
        for same in order
        if len(variants[same]) > 1
    ]
    groups = tuple(chosen[same] for same in order)
    notes += [Note("spellings_apart", column=name, labels=alike) for alike in _look_alikes(groups)]
    return Grouping(groups, codes), notes


def _look_alikes(labels: Sequence[str]) -> list[list[str]]:
    """Labels that differ only in accents, and an initial beside the one word that starts with it."""
    plain = defaultdict(list)
    for label in labels:
        letters = unicodedata.normalize("NFD", cells.fold(label))
        plain["".join(letter for letter in letters if not unicodedata.combining(letter))].append(label)
    for initial in [text for text in plain if len(text) == 1 and text.isascii() and text.isalpha()]:
        words = [text for text in plain if len(text) > 2 and text.isalpha() and text[0] == initial]
        if len(words) == 1:
            plain[words[0]] += plain.pop(initial)
    return [sorted(alike) for alike in plain.values() if len(alike) > 1]


def find_label(value: object, labels: Iterable[str], value_labels: Mapping[str, str]) -> str:
    """The label that the user means, by the rules for cells. If there is none, the value as text."""
    known = {cells.fold(label): label for label in labels}
    text = cells.label(value)
    return known.get(cells.fold(text)) or known.get(cells.fold(value_labels.get(text))) or text


def rows_with(column: Column, values: Iterable[str]) -> Mask:
    """The rows that hold any of these values, as codes or as labels."""
    wanted = set(map(cells.fold, values))
    pairs = zip(column.texts, labels_of(column), strict=True)
    return column.spread([not wanted.isdisjoint(map(cells.fold, pair)) for pair in pairs], bool)
