"""Each item's responses, gathered from all parts, with what each distinct response means."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.column import Column, stack
from difcore.reading.names import select
from difcore.reading.recipe import BLANK, MEANINGS, NO_ROW, Recipe
from difcore.reading.table import Table
from difcore.responses import NOT_PRESENTED, NOT_REACHED, OMITTED

_NOT_IN_PART = "(NOT IN THIS FILE)"
_KINDS = dict(zip(MEANINGS, (OMITTED, NOT_REACHED, NOT_PRESENTED), strict=True))
_OPTION = re.compile(r"[(\[]?([A-Z\d])[)\]]?\.?")
_OUT_OF = re.compile(r"(\S+?) ?/ ?(\d[\d.,]*)")
_LETTERS = re.compile(r"[A-H]([ ,;+&]*[A-H])*")


@dataclass(frozen=True, eq=False)
class Item:
    """For each of the column's values: its answer, its kind of missing response (0 for none), and the
    answers that score for those who gave it. Those differ between forms, and are none for scored items."""

    name: str
    column: Column
    answers: Sequence[str]
    missing: Sequence[int]
    keys: Sequence[tuple[str, ...]]
    recoded: bool = False  # whether the user gave each answer its score

    @property
    def is_keyed(self) -> bool:
        return any(self.keys)

    @property
    def right(self) -> list[bool]:
        return list(map(_is_right, self.answers, self.keys))

    @property
    def given(self) -> list[str]:
        """The answers that are not known to be missing."""
        return [answer for answer, missing in zip(self.answers, self.missing, strict=True) if not missing]


def choose_items(parts: Sequence[Table], recipe: Recipe) -> list[str]:
    """The items' names in the file's order."""
    shaped = list(dict.fromkeys(name for part in parts for name in part.items))
    names = shaped or list(
        dict.fromkeys(name for part in parts for name in part.columns if name not in part.joined)
    )
    taken = {part.find(name) or name for part in parts for name in recipe.person_columns}
    if recipe.items:
        chosen = select(recipe.items, names, taken)
    else:
        chosen = shaped or _named_by_key(names, recipe.key)
    if not chosen:
        raise InputError("no_items")
    limits.check(len(chosen), limits.ITEMS, "items")
    return chosen


def _named_by_key(names: Sequence[str], key: Mapping[str, str]) -> list[str]:
    known, keyed = set(map(cells.fold, names)), set(map(cells.fold, key))
    if unknown := [name for name, answer in key.items() if answer and cells.fold(name) not in known]:
        raise InputError("key_names_unknown", names=unknown)
    return [name for name in names if cells.fold(name) in keyed]


def gather(parts: Sequence[Table], names: Sequence[str], recipe: Recipe) -> list[Item]:
    key = _key_by_item(names, recipe)
    kinds = {cells.answer(code): _KINDS[meaning] for code, meaning in recipe.missing.items()}
    kinds[_NOT_IN_PART] = NOT_PRESENTED
    columns = {name: [_column(part, name) for part in parts] for name in names}
    recode = _recode(recipe.recode, [column for pieces in columns.values() for column in pieces], kinds)
    # Where a long file has no empty responses, its missing rows are the wide file's empty cells.
    pieces = (column for pieces in columns.values() for column in pieces)
    if recipe.long and BLANK in kinds and not any(column.holds("").any() for column in pieces):
        kinds.setdefault(NO_ROW, kinds[BLANK])
    items = [
        _item(name, pieces, [part.key.get(name) or key.get(name, "") for part in parts], kinds, recode)
        for name, pieces in columns.items()
    ]
    _refuse_unfitting_key([item for item in items if item.is_keyed and item.given])
    return items


def _recode(given: Mapping[str, str], columns: Sequence[Column], kinds: Mapping[str, int]) -> dict[str, str]:
    """Each value's score. Commas part several values, unless the data hold that very text."""
    texts = (
        text
        for column in (columns if given else ())
        for text in (*column.texts[:1000], *column.labels.values())
    )
    found, scores = set(map(cells.answer, texts)), dict[str, str]()
    for values, score in given.items():
        for value in map(cells.answer, [values] if cells.answer(values) in found else values.split(",")):
            if value in kinds or scores.setdefault(value, score) != score:
                raise InputError("two_meanings", code=value)
    return scores


def _is_right(answer: str, key: tuple[str, ...]) -> bool:
    value = cells.number(answer)
    return answer in key or (value is not None and value in map(cells.number, key))


def _refuse_unfitting_key(keyed: Sequence[Item]) -> None:
    never = [item for item in keyed if not any(item.right)]
    if 2 * len(never) > len(keyed):
        item = never[0]
        raise InputError(
            "key_does_not_fit", item=item.name, key=max(item.keys), given=sorted(set(item.given))
        )


def _column(part: Table, name: str) -> Column:
    return part.column(name) if name in part.columns else Column.constant(_NOT_IN_PART, len(part))


def _key_by_item(names: Sequence[str], recipe: Recipe) -> Mapping[str, str]:
    if recipe.key_in_order:
        if len(recipe.key_in_order) != len(names):
            raise InputError("key_length", answers=len(recipe.key_in_order), count=len(names))
        return dict(zip(names, recipe.key_in_order, strict=True))
    if not recipe.key:
        return {}
    folded = {cells.fold(name): answer for name, answer in recipe.key.items()}
    key = {name: recipe.key.get(name) or folded.get(cells.fold(name), "") for name in names}
    if not any(key.values()):
        raise InputError("key_for_others", names=recipe.key, items=names)
    return key


def _item(
    name: str,
    pieces: Sequence[Column],
    keys: Sequence[str],
    kinds: Mapping[str, int],
    recode: Mapping[str, str],
) -> Item:
    column = stack(pieces)
    if len(column.values) > 1000 and not any(keys):
        raise InputError("too_many_values", item=name, count=len(column.values))
    answers = list(map(cells.answer, column.texts))
    answers = labels = answers if any(keys) else without_maximum(answers)
    if column.labels:
        labels = [cells.answer(column.labels.get(text, text)) for text in column.texts]
    missing = [
        kinds.get(answer) or kinds.get(label, 0) for answer, label in zip(answers, labels, strict=True)
    ]
    if not any(keys):
        if any(missing):
            _keep_inner_scores(answers, missing)
        scores = [
            recode.get(answer) or recode.get(label) for answer, label in zip(answers, labels, strict=True)
        ]
        recoded = all(score or kind for score, kind in zip(scores, missing, strict=True))
        answers = [score or answer for score, answer in zip(scores, answers, strict=True)]
        return Item(name, column, answers, missing, [()] * len(answers), recoded)

    accepted = [_accepted(key, labels) for key in keys]
    right = {answer for key in accepted for answer in key}
    answers = labels if column.labels and right.isdisjoint(answers) else _as_typed(column.texts, right)
    if any(len(answer) > 1 and _LETTERS.fullmatch(answer) for answer in (*right, *answers)):
        spelling = _spell_letters([a for a, kind in zip(answers, missing, strict=True) if not kind], right)
        answers = [spelling.get(answer, answer) for answer in answers]
        accepted = [tuple(spelling.get(answer, answer) for answer in key) for key in accepted]
    value_keys = [key for key, piece in zip(accepted, pieces, strict=True) for _ in range(len(piece.values))]
    for answer, kind, key in zip(answers, missing, value_keys, strict=True):
        if kind and answer in key:
            raise InputError("key_is_code", answer=answer, item=name)
        if not kind and not key:
            raise InputError("key_in_one_form", item=name)
    return Item(name, column, answers, missing, value_keys)


def without_maximum(answers: list[str]) -> list[str]:
    """The marks in the likes of 1.00 / 2, if all are out of one maximum."""
    marks = [_OUT_OF.fullmatch(answer) for answer in answers]
    if len({cells.answer(mark[2]) for mark in marks if mark}) != 1:
        return answers
    return [cells.answer(mark[1]) if mark else answer for mark, answer in zip(marks, answers, strict=True)]


def _as_typed(texts: Sequence[str], right: set[str]) -> list[str]:
    """A number with two readings takes the one that is right. But no one types 2,000 for 2: only a program
    pads with zeros, and then for everyone."""
    readings = list(map(cells.typed_number, texts))
    all_padded = right.isdisjoint(usual for usual, _ in readings)
    return [
        other if other in right and (all_padded or not re.search(r",\d\d0$", text)) else usual
        for text, (usual, other) in zip(texts, readings, strict=True)
    ]


def _accepted(key: str, answers: Sequence[str]) -> tuple[str, ...]:
    """The answers that a key stands for. "B or C", "B." and "(B)" are read as options unless someone gave
    that very answer, and B/C if no one gave several letters, when it could mean both."""
    accepted: list[str] = []
    for part in filter(None, (cells.typed_number(own)[0] for own in key.split("|"))):
        single = not any(len(answer) > 1 and re.fullmatch(r"[A-H](\W*[A-H])+", answer) for answer in answers)
        pieces = re.split(
            r",? OR | ?/ ?" if single and "/" in part and not re.search(r"\d", part) else ",? OR ", part
        )
        options = [found[1] for found in map(_OPTION.fullmatch, pieces) if found]
        accepted += options if len(options) == len(pieces) and part not in answers else [part]
    return tuple(accepted)


def _keep_inner_scores(answers: Sequence[str], missing: list[int]) -> None:
    """Where 9 marks an omit in most items, it is still a score in an item that has 8s and 10s."""
    scores = {cells.number(answer) for answer, kind in zip(answers, missing, strict=True) if not kind}
    for position, value in enumerate(map(cells.number, answers)):
        if value is not None and value > 5 and {value - 1, value + 1} <= scores:
            missing[position] = 0


def _spell_letters(answers: Sequence[str], right: set[str]) -> dict[str, str]:
    """AB for "B, A". Order counts only where the key ranks all the options."""
    bare = {a: re.sub(r"\W", "", a) for a in (*answers, *right) if _LETTERS.fullmatch(a)}
    options = set("".join(bare.values()))
    keys = [bare[answer] for answer in right if answer in bare]
    words = any(len(set(key)) < len(key) for key in keys) or not keys
    ranking = any(len(key) > 2 and set(key) == options for key in keys)
    return bare if words or ranking else {typed: "".join(sorted(letters)) for typed, letters in bare.items()}
