"""From responses whose meanings are all known to scores."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from difcore.notes import Note
from difcore.reading import cells, limits
from difcore.reading.items import Item
from difcore.responses import OMITTED, Choices

OTHER = "(other)"
_MOST_OPTIONS = 100


def score(items: Sequence[Item]) -> tuple[NDArray[np.int8], tuple[int, ...], list[Note]]:
    """The scores by item and examinee, in steps from each item's lowest; those lowest scores; and notes."""
    points = list(map(_points, items))
    given = [
        {value for value, kind in zip(own, item.missing, strict=True) if not kind}
        for item, own in zip(items, points, strict=True)
    ]
    scores = np.empty((len(items), len(items[0].column.codes)), np.int8)
    lowest, rescaled = [], defaultdict(list)
    for row, item, own, marks, low in zip(scores, items, points, given, _lowest(items, given), strict=True):
        step = step_of(sorted({low, *marks})) or 1
        _fill(
            row,
            item,
            [kind or round((value - low) / step) for kind, value in zip(item.missing, own, strict=True)],
        )
        lowest.append(int(low) if step == 1 else 0)
        if step != 1:
            rescaled["marks_in_steps" if len({low, *marks}) > 2 else "marks_right_or_wrong"].append(item.name)
    return scores, tuple(lowest), [Note(kind, items=names) for kind, names in rescaled.items()]


def step_of(marks: Sequence[float]) -> float | None:
    """What one point is among an item's sorted marks. Two marks are one point apart, whatever they are."""
    if len(marks) == 2:
        return marks[1] - marks[0]
    if all(mark == int(mark) for mark in marks):
        return math.gcd(*map(int, marks)) if len(marks) > 2 and marks[0] == 0 else 1
    if len(marks) < 2:
        return 1
    above = np.subtract(marks, marks[0])
    for step in (above[-1] / round(above[-1] / np.diff(marks).min()), 0.5, 0.25):
        # Thirds come rounded to two decimals.
        if step >= 0.1 and np.allclose(above, np.round(above / step) * step, rtol=0, atol=0.0051):
            return float(step)
    return None


def _fill(row: NDArray[np.int8], item: Item, per_value: list[int]) -> None:
    own_codes = per_value == list(range(len(per_value)))
    row[:] = item.column.codes if own_codes else item.column.spread(per_value, np.int8)


def _points(item: Item) -> list[float]:
    return list(map(float, item.right)) if item.is_keyed else [cells.number(a) or 0.0 for a in item.answers]


def _lowest(items: Sequence[Item], given: Sequence[set[float]]) -> list[float]:
    """An item's own lowest score. But an omit never earns credit merely because no one who answered was
    wrong: there, and in a constant item, the scale starts where others of its length do."""
    spans = [
        (0.0, 1.0) if item.is_keyed else (min(own, default=0), max(own, default=0))
        for item, own in zip(items, given, strict=True)
    ]
    scales = {(low, high) for low, high in spans if 0 < high - low <= limits.ITEM_RANGE} or {(0, 1)}
    lowest = []
    for item, (low, high) in zip(items, spans, strict=True):
        unsure = low == high or OMITTED in item.missing
        around = [start for start, end in scales if start <= low and high <= end] if unsure else []
        lowest.append(min(around, default=min(low, 0) if low == high else low))
    return lowest


def keep_choices(items: Sequence[Item], scores: NDArray[np.int8]) -> Choices | None:
    """The options behind the scores. An item that came scored has none, and only negative codes."""
    if not any(item.is_keyed for item in items):
        return None
    codes = np.full_like(scores, OMITTED)
    options, keys = [], []
    for row, item in zip(codes, items, strict=True):
        own, right = _options(item, row) if item.is_keyed else ((), ())
        options.append(own)
        keys.append(right)
    return Choices(tuple(options), tuple(keys), codes)


def _options(item: Item, row: NDArray[np.int8]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Fills the row with positions among the options; gives the options, and those that score."""
    versions = set(item.keys) - {()}

    def named(answer: str, key: tuple[str, ...]) -> str:
        # Where forms have different keys, one letter is not the same option in each.
        return f"{answer} (key {'|'.join(key)})" if len(versions) > 1 else answer

    names = list(map(named, item.answers, item.keys))
    counts: Counter[str] = Counter()
    for name, kind, count in zip(names, item.missing, item.column.counts.tolist(), strict=True):
        if not kind:
            counts[name] += count
    right = {name for name, scores in zip(names, item.right, strict=True) if scores}
    right = right or {named(key[0], key) for key in versions}
    common = {name for name, _ in counts.most_common(_MOST_OPTIONS)}
    options = sorted(common | right, key=cells.natural_order)
    if len(counts) > _MOST_OPTIONS:
        options.append(OTHER)
    position = {name: at for at, name in enumerate(options)}
    other = len(options) - 1
    _fill(
        row, item, [kind or position.get(name, other) for name, kind in zip(names, item.missing, strict=True)]
    )
    return tuple(options), tuple(sorted(right))
