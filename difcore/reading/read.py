"""From tables to Responses, by a recipe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.reading import cells, limits, notes, patterns
from difcore.reading.column import Mask
from difcore.reading.formats import Data, load
from difcore.reading.groups import group_column, labels_of, make_grouping
from difcore.reading.items import Item, choose_items, gather
from difcore.reading.measures import measure, undeclared_codes
from difcore.reading.names import select
from difcore.reading.numbers import numbers
from difcore.reading.questions import Questions, ask, refuse
from difcore.reading.recipe import Recipe
from difcore.reading.scoring import keep_choices, score
from difcore.reading.shapes import arrange
from difcore.reading.table import Table
from difcore.reading.tidy import SUMMARY, TOTALS, is_summary
from difcore.responses import NO_GROUP, NOT_PRESENTED, NOT_REACHED, OMITTED, Grouping, OutsideScore, Responses

# In a shorter test, someone who sat it may well omit every item.
_ITEMS_TO_TELL_ABSENCE = 10


@dataclass(frozen=True, eq=False)
class Draft:
    """The examinees who stay, their responses, and what is still to be asked. Once every value has a
    meaning, there are `scores`. Until then, `items` end with any measure that holds a code to ask about."""

    parts: Sequence[Table]
    items: Sequence[Item]
    left_out: dict[str, int]
    questions: Questions
    scores: NDArray[np.int8] | None = None
    lowest: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()


def read(data: Data, recipe: Recipe) -> Responses:
    return to_responses(load(data, recipe), recipe)


def draft(tables: Sequence[Table], recipe: Recipe) -> Draft:
    parts = arrange(tables, recipe)
    for part in parts:
        for name in recipe.person_columns:
            part.column(name)
    names = choose_items(parts, recipe)
    said = [note for part in parts for note in part.notes]
    said += [*notes.on_key_names(parts, names, recipe), *notes.on_item_map(parts, names, recipe)]
    parts = [_usable_rows(part.only([*names, *recipe.person_columns]), recipe) for part in parts]
    left_out: Counter[str] = Counter()
    parts = _filled(parts, left_out)
    examinees = sum(map(len, parts))
    limits.check(examinees, limits.EXAMINEES, "examinees", "The test")
    limits.check(examinees * len(names), limits.CELLS, "responses", "The test")

    items = gather(parts, names, recipe)
    short = len(items) < _ITEMS_TO_TELL_ABSENCE
    absent = _all_missing(items, {NOT_PRESENTED} if short else {NOT_PRESENTED, NOT_REACHED, OMITTED})
    if absent.any():
        rows = _by_part(absent, parts)
        parts = [
            part.without({"no response to any item": own}) for part, own in zip(parts, rows, strict=True)
        ]
        parts = _filled(parts, left_out)
        items = gather(parts, names, recipe)
    if short and (silent := np.count_nonzero(_all_missing(items, {OMITTED}))):
        said.append(f"Examinees who omitted every item, and have the lowest score: {silent:,}.")

    scored = set(select(recipe.scored, [*names, *recipe.measures])) if recipe.scored else set()
    questions = ask(items, parts, scored)
    coded = undeclared_codes(parts, recipe, scored)
    codes = dict(questions.codes)
    for column in coded:
        codes |= {code: [*codes.get(code, ()), column.name] for code in column.given}
    if codes or questions.unkeyed:
        return Draft(parts, [*items, *coded], dict(left_out), replace(questions, codes=codes))
    scores, lowest = score(items)
    highest = [0 if item.is_keyed or item.name in scored else _highest(item) for item in items]
    doubts = patterns.unlike_scores(names, scores, highest)
    for more in (questions.doubts, patterns.stray_ends(names, scores, lowest, highest)):
        doubts |= {name: doubt for name, doubt in more.items() if name not in doubts}
    return Draft(parts, items, dict(left_out), replace(questions, doubts=doubts), scores, lowest, tuple(said))


def _filled(parts: Sequence[Table], left_out: Counter[str]) -> list[Table]:
    """The parts that still have rows. Their counts of rows left out move to `left_out`."""
    for part in parts:
        left_out.update(part.left_out)
    if not any(map(len, parts)):
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
        raise InputError(f"No examinee is left ({reasons}). Check those columns, or choose others.")
    return [replace(part, left_out={}) for part in parts if len(part)]


def _all_missing(items: Sequence[Item], kinds: set[int]) -> Mask:
    """The examinees whose every response is missing in one of these ways."""
    found = np.zeros(len(items[0].column.codes), bool)
    if all(kinds.intersection(item.missing) for item in items):
        rows = np.arange(len(found))
        for item in items:
            rows = rows[np.array([kind in kinds for kind in item.missing])[item.column.codes[rows]]]
        found[rows] = True
    return found


def _by_part(examinees: NDArray[Any], parts: Sequence[Table]) -> list[NDArray[Any]]:
    return np.split(examinees, np.cumsum([len(part) for part in parts])[:-1], axis=-1)


def to_responses(tables: Sequence[Table], recipe: Recipe) -> Responses:
    """Refuses while any question is open."""
    if not recipe.groups:
        raise InputError("No group column is chosen. Name the column that holds the groups (--group).")
    drafted = draft(tables, recipe)
    parts, items, scores = drafted.parts, drafted.items, drafted.scores
    refuse(drafted.questions, items, parts)
    assert scores is not None
    names = tuple(item.name for item in items)

    said = [*notes.on_files(tables, recipe), *drafted.notes]
    said += [*notes.on_unpaired_items(parts, names, recipe), *notes.on_scoring(items)]
    groupings = {}
    for name in recipe.groups:
        groupings[name], merged = make_grouping(name, [group_column(part, name, recipe) for part in parts])
        said += merged
        _refuse_group_of_blanks(name, groupings[name], drafted, recipe)
    choices = keep_choices(items, scores)
    if choices:
        said += patterns.miskeys(names, scores, choices)
    kinds = {kind for item in items for kind in item.missing}
    if kinds & {OMITTED, NOT_REACHED}:
        stopped = _stopped_early(scores, parts, names, recipe)
        scored_wrong = NOT_REACHED not in kinds and not recipe.trailing_not_reached
        said += patterns.uneven_time(stopped, groupings, scored_wrong=scored_wrong)
        if choices and recipe.trailing_not_reached:
            choices.codes[scores == NOT_REACHED] = NOT_REACHED

    def joined(name: str) -> NDArray[np.float64]:
        return np.concatenate([numbers(part, name) for part in parts])

    weights = None if recipe.weight is None else joined(recipe.weight)
    outside = None
    if recipe.match is not None:
        outside = OutsideScore(recipe.match, joined(recipe.match), float(recipe.match_reliability or 1))
    return Responses(
        names, scores, groupings, drafted.lowest, choices, weights, outside, drafted.left_out, tuple(said)
    )


def find_groups(tables: Sequence[Table], recipe: Recipe) -> dict[str, Grouping]:
    """The groups that `to_responses` will give, before the items are settled."""
    parts = [part.only(recipe.person_columns) for part in arrange(tables, recipe)]
    likely = [code for column in undeclared_codes(parts, recipe, ()) for code in column.given]
    recipe = replace(recipe, missing={**dict.fromkeys(likely, "omitted"), **recipe.missing})
    parts = [_usable_rows(part, recipe) for part in parts]
    columns = {name: [group_column(part, name, recipe) for part in parts] for name in recipe.groups}
    return {name: make_grouping(name, own)[0] for name, own in columns.items()}


def _no_group(recipe: Recipe) -> str:
    return f"no group in {cells.listing(recipe.groups)}"


def _refuse_group_of_blanks(name: str, grouping: Grouping, drafted: Draft, recipe: Recipe) -> None:
    """A column of Y or nothing may mean yes and no."""
    if len(grouping.labels) != 1 or name in recipe.cut:
        return
    if blanks := drafted.left_out.get(_no_group(recipe), 0) + np.count_nonzero(grouping.codes == NO_GROUP):
        raise InputError(
            f'The column "{name}" holds only one group, "{grouping.labels[0]}", and is empty in {blanks:,} '
            "of the rows. If those are the other group, fill them in, or name them: "
            f'--merge "{name}" Other "".'
        )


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
        reasons = {TOTALS: totals, _no_group(recipe): ~grouped}
    part = part.without(reasons)
    reasons = {}
    if recipe.match is not None:
        reasons[f'no score in "{recipe.match}"'] = np.isnan(measure(part, recipe.match, recipe))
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
    blocks = _by_part(scores, parts)
    orders = [[position[name] for name in part.columns if name in position] for part in parts]
    return np.concatenate(
        [
            patterns.trailing_omits(block, order, mark=recipe.trailing_not_reached)
            for block, order in zip(blocks, orders, strict=True)
        ]
    )
