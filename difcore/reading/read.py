"""From tables to Responses, by a recipe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.reading import cells, limits, patterns
from difcore.reading.column import Mask
from difcore.reading.formats import Data, load
from difcore.reading.groups import group_column, labels_of, make_grouping
from difcore.reading.items import Item, choose_items, gather
from difcore.reading.names import select
from difcore.reading.numbers import numbers
from difcore.reading.questions import Questions, ask, has_stray_zeros, refuse
from difcore.reading.recipe import Recipe
from difcore.reading.scoring import keep_choices, score
from difcore.reading.shapes import arrange
from difcore.reading.table import Table
from difcore.reading.tidy import SUMMARY, TOTALS, is_summary
from difcore.responses import NOT_REACHED, OMITTED, Grouping, OutsideScore, Responses


@dataclass(frozen=True, eq=False)
class Draft:
    """The examinees who stay, their responses, and what is still to be asked. Once every value has a
    meaning, there are `scores`."""

    parts: Sequence[Table]
    items: Sequence[Item]
    left_out: dict[str, int]
    questions: Questions
    scores: NDArray[np.int8] | None = None
    lowest: tuple[int, ...] = ()


def read(data: Data, recipe: Recipe) -> Responses:
    return to_responses(load(data, recipe), recipe)


def draft(tables: Sequence[Table], recipe: Recipe) -> Draft:
    parts = arrange(tables, recipe)
    for part in parts:
        for name in recipe.person_columns:
            part.column(name)
    names = choose_items(parts, recipe)
    parts = [_usable_rows(part.only([*names, *recipe.person_columns]), recipe) for part in parts]
    left_out = dict(sum((Counter(part.left_out) for part in parts), Counter()))
    parts = [part for part in parts if len(part)]
    if not parts:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
        raise InputError(f"No examinee is left ({reasons}). Check those columns, or choose others.")
    examinees = sum(map(len, parts))
    limits.check(examinees, limits.EXAMINEES, "examinees", "The test")
    limits.check(examinees * len(names), limits.CELLS, "responses", "The test")

    items = gather(parts, names, recipe)
    scored = set(select(recipe.scored, names)) if recipe.scored else set()
    questions = ask(items, parts, scored)
    if questions.codes or questions.unkeyed:
        return Draft(parts, items, left_out, questions)
    scores, lowest = score(items)
    highest = [0 if item.is_keyed or item.name in scored else _highest(item) for item in items]
    doubts = patterns.unlike_scores(names, scores, highest)
    doubts |= {name: doubt for name, doubt in questions.doubts.items() if name not in doubts}
    return Draft(parts, items, left_out, replace(questions, doubts=doubts), scores, lowest)


def to_responses(tables: Sequence[Table], recipe: Recipe) -> Responses:
    """Refuses while any question is open."""
    if not recipe.groups:
        raise InputError("No group column is chosen. Name the column that holds the groups (--group).")
    drafted = draft(tables, recipe)
    parts, items, scores = drafted.parts, drafted.items, drafted.scores
    refuse(drafted.questions, items, parts)
    assert scores is not None
    names = tuple(item.name for item in items)

    notes = _notes(tables, drafted, recipe)
    groupings = {}
    for name in recipe.groups:
        groupings[name], merged = make_grouping(name, [group_column(part, name, recipe) for part in parts])
        notes += merged
    choices = keep_choices(items, scores)
    if choices:
        notes += patterns.miskeys(names, scores, choices)
    kinds = {kind for item in items for kind in item.missing}
    if kinds & {OMITTED, NOT_REACHED}:
        stopped = _stopped_early(scores, parts, names, recipe)
        scored_wrong = NOT_REACHED not in kinds and not recipe.trailing_not_reached
        notes += patterns.uneven_time(stopped, groupings, scored_wrong=scored_wrong)
        if choices and recipe.trailing_not_reached:
            choices.codes[scores == NOT_REACHED] = NOT_REACHED

    def joined(name: str) -> NDArray[np.float64]:
        return np.concatenate([numbers(part, name) for part in parts])

    weights = None if recipe.weight is None else joined(recipe.weight)
    outside = None
    if recipe.match is not None:
        outside = OutsideScore(recipe.match, joined(recipe.match), float(recipe.match_reliability or 1))
    return Responses(
        names, scores, groupings, drafted.lowest, choices, weights, outside, drafted.left_out, tuple(notes)
    )


def find_groups(tables: Sequence[Table], recipe: Recipe) -> dict[str, Grouping]:
    """The groups that `to_responses` will give, before the items are settled."""
    parts = [_usable_rows(part.only(recipe.person_columns), recipe) for part in arrange(tables, recipe)]
    columns = {name: [group_column(part, name, recipe) for part in parts] for name in recipe.groups}
    return {name: make_grouping(name, own)[0] for name, own in columns.items()}


def _highest(item: Item) -> int:
    return 0 if len(item.answers) < 3 else int(max((cells.number(a) or 0 for a in item.given), default=0))


def _usable_rows(part: Table, recipe: Recipe) -> Table:
    reasons: dict[str, Mask] = {}
    grouped, totals = np.zeros(len(part), bool), np.zeros(len(part), bool)
    for name in recipe.groups:
        column = group_column(part, name, recipe)
        labels = labels_of(column)
        grouped |= True if all(labels) else column.spread(list(map(bool, labels)), bool)
        # Subtotals stand anywhere.
        for code, label in enumerate(labels):
            if column.counts[code] < 10 and SUMMARY.search(label):
                for row in np.flatnonzero(column.codes == code).tolist():
                    totals[row] |= is_summary(label, part, row)
    if recipe.groups:
        reasons = {TOTALS: totals, f"no group in {cells.listing(recipe.groups)}": ~grouped}
    part = part.without(reasons)
    reasons = {}
    if recipe.match is not None:
        reasons[f'no score in "{recipe.match}"'] = np.isnan(numbers(part, recipe.match))
    if recipe.weight is not None:
        weights = numbers(part, recipe.weight)
        if not (weights >= 0).all():
            row = int(np.argmin(weights >= 0))
            value = part.column(recipe.weight).at(row)
            found = f'holds "{value}"' if value else "is empty"
            raise InputError(
                f'The weight column "{recipe.weight}" {found} in {part.where(row)}. '
                "Give every examinee a weight of 0 or more."
            )
        reasons["a weight of 0"] = weights == 0
    return part.without(reasons) if reasons else part


def _stopped_early(
    scores: NDArray[np.int8], parts: Sequence[Table], names: Sequence[str], recipe: Recipe
) -> Mask:
    """Each file or form has its own order of items."""
    position = {name: at for at, name in enumerate(names)}
    blocks = np.split(scores, np.cumsum([len(part) for part in parts])[:-1], axis=1)
    orders = [[position[name] for name in part.columns if name in position] for part in parts]
    return np.concatenate(
        [
            patterns.trailing_omits(block, order, mark=recipe.trailing_not_reached)
            for block, order in zip(blocks, orders, strict=True)
        ]
    )


def _notes(tables: Sequence[Table], drafted: Draft, recipe: Recipe) -> list[str]:
    items = drafted.items
    notes = [
        f'{table.name} has several sheets; "{table.found.sheet}" was read.'
        for table in tables
        if len(table.found.sheets) > 1 and recipe.sheet is None
    ]
    for part in drafted.parts if len(tables) > 1 and not recipe.item_map else ():
        if lacking := [item.name for item in items if item.name not in part.columns]:
            if len(lacking) == len(items):
                raise InputError(
                    f"{part.name} has none of the items, such as {cells.listing(lacking, most=3)}. Give "
                    "the items the same names in all files, or pair them with an item map (--item-map)."
                )
            notes.append(
                f"Not in {part.name}, and so not presented there: {cells.listing(lacking, most=50)}."
            )
    keyed = [item for item in items if item.is_keyed]
    if keyed and len(keyed) < len(items):
        rest = [item.name for item in items if not item.is_keyed]
        notes.append(f"Without a key, and taken as scored already: {cells.listing(rest)}.")
    if unchosen := [i.name for i in keyed if not any(i.right)]:
        notes.append(f"No one gave the key's answer to {cells.listing(unchosen)}. Check the key.")
    if has_stray_zeros(items):
        notes.append("The answer 0 was scored as wrong. If it stands for no answer, declare it as a code.")
    return notes
