"""From tables to Responses, by a recipe."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import limits, notes, patterns
from difcore.reading.column import Mask
from difcore.reading.groups import group_column, labels_of, make_grouping
from difcore.reading.items import Item, choose_items, gather
from difcore.reading.measures import measure, undeclared_codes
from difcore.reading.names import select
from difcore.reading.numbers import numbers
from difcore.reading.questions import Questions, ask, refuse
from difcore.reading.recipe import BLANK, Recipe, meanings
from difcore.reading.rows import without_other_rows
from difcore.reading.scoring import keep_choices, score
from difcore.reading.shapes import arrange
from difcore.reading.table import Table
from difcore.responses import (
    NO_GROUP,
    NOT_PRESENTED,
    NOT_REACHED,
    OMITTED,
    Grouping,
    OutsideScore,
    Responses,
    rows_left_out,
)

# In a shorter test, someone who sat it may well omit every item.
_ITEMS_TO_TELL_ABSENCE = 10


@dataclass(frozen=True, eq=False)
class Draft:
    """The examinees who stay, their responses, and what is still to be asked. Once every value has a
    meaning, there are `scores`. Until then, `items` end with any measure that holds a code to ask about."""

    parts: Sequence[Table]
    items: Sequence[Item]
    left_out: dict[Note, int]
    questions: Questions
    scores: NDArray[np.int8] | None = None
    lowest: tuple[int, ...] = ()
    notes: tuple[Note, ...] = ()


def draft(tables: Sequence[Table], recipe: Recipe) -> Draft:
    parts = arrange(tables, recipe)
    for part in parts:
        for name in recipe.person_columns:
            part.column(name)
    names = choose_items(parts, recipe)
    said = [note for part in parts for note in part.notes]
    said += [*notes.on_key_names(parts, names, recipe), *notes.on_item_map(parts, names, recipe)]
    left_out = _short_rows(tables, names, recipe)
    parts = [_usable_rows(part.only([*names, *recipe.person_columns]), recipe) for part in parts]
    parts = _filled(parts, left_out)
    examinees = sum(map(len, parts))
    limits.check(examinees, limits.EXAMINEES, "examinees")
    limits.check(examinees * len(names), limits.CELLS, "responses")

    notes.refuse_disjoint_files(parts, names, recipe)
    items = gather(parts, names, recipe)
    short = len(items) < _ITEMS_TO_TELL_ABSENCE
    absent = _all_missing(
        items, lambda answer, kind: kind == NOT_PRESENTED if short else kind or answer == BLANK
    )
    if absent.any():
        rows = _by_part(absent, parts)
        parts = [part.without({Note("no_response"): own}) for part, own in zip(parts, rows, strict=True)]
        parts = _filled(parts, left_out)
        items = gather(parts, names, recipe)
    if short and (silent := np.count_nonzero(_all_missing(items, lambda _, kind: kind == OMITTED))):
        said.append(Note("all_omitted", count=int(silent)))

    scored = set(select(recipe.scored, [*names, *recipe.measures])) if recipe.scored else set()
    questions = ask(items, parts, scored)
    coded = undeclared_codes(parts, recipe, scored)
    codes = dict(questions.codes)
    for column in coded:
        codes |= {code: [*codes.get(code, ()), column.name] for code in column.given}
    if codes or questions.unkeyed:
        return Draft(parts, [*items, *coded], dict(left_out), replace(questions, codes=codes))
    scores, lowest, rescaled = score(items)
    said += rescaled
    settled = [
        item.is_keyed or item.recoded or item.name in scored or len(item.answers) < 3 for item in items
    ]
    highest = [
        0 if own else int(row.max()) + low for own, row, low in zip(settled, scores, lowest, strict=True)
    ]
    doubts = patterns.unlike_scores(names, scores, highest)
    for more in (questions.doubts, patterns.stray_ends(names, scores, lowest, highest)):
        doubts |= {name: doubt for name, doubt in more.items() if name not in doubts}
    return Draft(parts, items, dict(left_out), replace(questions, doubts=doubts), scores, lowest, tuple(said))


def _filled(parts: Sequence[Table], left_out: Counter[Note]) -> list[Table]:
    """The parts that still have rows. Their counts of rows left out move to `left_out`."""
    for part in parts:
        left_out.update(part.left_out)
    if not any(map(len, parts)):
        raise InputError("no_examinee_left", reasons=rows_left_out(left_out.items()))
    return [replace(part, left_out={}) for part in parts if len(part)]


def _short_rows(tables: Sequence[Table], names: Sequence[str], recipe: Recipe) -> Counter[Note]:
    """Counts the lines that stop before the responses. Any other ragged line is refused."""
    responses = [*names, *recipe.long[-2:], recipe.string or "", *(entry[1] for entry in recipe.item_map)]
    short: Counter[Note] = Counter()
    for table in (without_other_rows(table, recipe) for table in tables if table.ragged):
        table.refuse_ragged(filter(None, map(table.find, responses)))
        short[Note("short_row")] += len(table.ragged)
    return +short


def _all_missing(items: Sequence[Item], is_missing: Callable[[str, int], object]) -> Mask:
    """The examinees whose every response is missing, by its answer and its kind."""
    found = np.zeros(len(items[0].column.codes), bool)
    missing = [np.array(list(map(is_missing, item.answers, item.missing)), bool) for item in items]
    if all(own.any() for own in missing):
        rows = np.arange(len(found))
        for item, own in zip(items, missing, strict=True):
            rows = rows[own[item.column.codes[rows]]]
        found[rows] = True
    return found


def _by_part(examinees: NDArray[Any], parts: Sequence[Table]) -> list[NDArray[Any]]:
    return np.split(examinees, np.cumsum([len(part) for part in parts])[:-1], axis=-1)


def to_responses(tables: Sequence[Table], recipe: Recipe) -> Responses:
    """The scored responses. It is an error if any question is still open."""
    if not recipe.group:
        raise InputError("no_group_column")
    drafted = draft(tables, recipe)
    parts, items, scores = drafted.parts, drafted.items, drafted.scores
    refuse(drafted.questions, items, parts)
    assert scores is not None
    names = tuple(item.name for item in items)

    said = [*notes.on_files(tables, recipe), *drafted.notes]
    said += [*notes.on_unpaired_items(parts, names, recipe), *notes.on_scoring(items)]
    groupings = {}
    for name in recipe.group:
        groupings[name], merged = make_grouping(name, [group_column(part, name, recipe) for part in parts])
        said += merged
        _refuse_group_of_blanks(name, groupings[name], drafted, recipe)
    choices = keep_choices(items, scores)
    said += patterns.twins(names, scores)
    if choices:
        said += patterns.miskeys(names, scores, choices)
    kinds = {kind for item in items for kind in item.missing}
    if kinds & {OMITTED, NOT_REACHED}:
        said += patterns.never_given(names, scores, groupings)
        stopped = _stopped_early(scores, parts, names, recipe)
        scored_wrong = NOT_REACHED not in kinds and not recipe.trailing_not_reached
        said += patterns.uneven_time(stopped, groupings, scored_wrong=scored_wrong)
        if choices:
            np.copyto(choices.codes, scores, where=scores < OMITTED)

    def joined(name: str) -> NDArray[np.float64]:
        return np.concatenate([numbers(part, name) for part in parts])

    weights = None if recipe.weight is None else joined(recipe.weight)
    outside = None
    if recipe.match is not None:
        outside = OutsideScore(recipe.match, joined(recipe.match), float(recipe.match_reliability or 1))
    left_out = tuple(drafted.left_out.items())
    return Responses(
        names, scores, groupings, drafted.lowest, choices, weights, outside, left_out, tuple(said)
    )


def find_groups(tables: Sequence[Table], recipe: Recipe) -> dict[str, Grouping]:
    """The groups that `to_responses` will give, before the items are settled."""
    parts = [part.only(recipe.person_columns) for part in arrange(tables, recipe)]
    likely = [code for column in undeclared_codes(parts, recipe, ()) for code in column.given]
    recipe = replace(recipe, **meanings({**dict.fromkeys(likely, "omitted"), **recipe.missing}))
    parts = [_usable_rows(part, recipe) for part in parts]
    columns = {name: [group_column(part, name, recipe) for part in parts] for name in recipe.group}
    return {name: make_grouping(name, own)[0] for name, own in columns.items()}


def _refuse_group_of_blanks(name: str, grouping: Grouping, drafted: Draft, recipe: Recipe) -> None:
    """Refuses one label beside empty cells, since Y or nothing may mean yes and no."""
    if len(grouping.labels) != 1 or name in recipe.cut:
        return
    if blanks := drafted.left_out.get(Note("no_group", columns=recipe.group), 0) + np.count_nonzero(
        grouping.codes == NO_GROUP
    ):
        remedy = Note("name_blanks", column=name)
        raise InputError("group_of_blanks", column=name, label=grouping.labels[0], rows=blanks, remedy=remedy)


def _usable_rows(part: Table, recipe: Recipe) -> Table:
    if recipe.count is not None:
        part = _repeated(part, recipe.count)
    if recipe.group:
        grouped = np.zeros(len(part), bool)
        for column in (group_column(part, name, recipe) for name in recipe.group):
            labels = labels_of(column)
            grouped |= True if all(labels) else column.spread(list(map(bool, labels)), bool)
        part = part.without({Note("no_group", columns=recipe.group): ~grouped})
    reasons = {}
    if recipe.match is not None:
        reasons[Note("no_score", column=recipe.match)] = np.isnan(measure(part, recipe.match, recipe))
    if recipe.weight is not None:
        weights = numbers(part, recipe.weight)
        if not (weights >= 0).all():
            row = int(np.argmin(weights >= 0))
            value = part.column(recipe.weight).at(row)
            kind = "bad_weight" if value else "no_weight"
            raise InputError(kind, column=recipe.weight, value=value, **part.where(row))
        reasons[Note("zero_weight")] = weights == 0
    return part.without(reasons) if reasons else part


def _repeated(part: Table, name: str) -> Table:
    """Each row as often as its count says."""
    counts = numbers(part, name)
    if not (whole := (counts >= 0) & (counts % 1 == 0)).all():
        row = int(whole.argmin())
        raise InputError("bad_count", column=name, value=part.column(name).at(row), **part.where(row))
    total = int(counts.clip(max=1e15).sum())
    limits.check(total, limits.EXAMINEES, "examinees", column=name)
    limits.check(total * len(part.columns), limits.CELLS, "responses")
    return part.take(np.repeat(np.arange(len(part)), counts.astype(int)))


def _stopped_early(
    scores: NDArray[np.int8], parts: Sequence[Table], names: Sequence[str], recipe: Recipe
) -> Mask:
    """Who left the last items unanswered, in the order of their own file or form."""
    position = {name: at for at, name in enumerate(names)}
    blocks = _by_part(scores, parts)
    orders = [[position[name] for name in part.columns if name in position] for part in parts]
    return np.concatenate(
        [
            patterns.trailing_omits(block, order, mark=recipe.trailing_not_reached)
            for block, order in zip(blocks, orders, strict=True)
        ]
    )
