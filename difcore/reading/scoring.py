"""From responses whose meanings are all known to scores."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from difcore.reading import cells
from difcore.reading.items import Item
from difcore.responses import OMITTED, Choices

OTHER = "(other)"
_MOST_OPTIONS = 100


def score(items: Sequence[Item]) -> tuple[NDArray[np.int8], tuple[int, ...]]:
    """The scores by item and examinee, counted from each item's lowest, and those lowest scores."""
    points = list(map(_points, items))
    lowest = _lowest(items, points)
    scores = np.empty((len(items), len(items[0].column.codes)), np.int8)
    for row, item, own, low in zip(scores, items, points, lowest, strict=True):
        _fill(row, item, [kind or value - low for kind, value in zip(item.missing, own, strict=True)])
    return scores, lowest


def _fill(row: NDArray[np.int8], item: Item, per_value: list[int]) -> None:
    own_codes = per_value == list(range(len(per_value)))
    row[:] = item.column.codes if own_codes else item.column.spread(per_value, np.int8)


def _points(item: Item) -> list[int]:
    if item.is_keyed:
        return list(map(int, item.right))
    return [int(cells.number(answer) or 0) for answer in item.answers]


def _lowest(items: Sequence[Item], points: Sequence[list[int]]) -> tuple[int, ...]:
    """An item's own lowest score. But an omit never earns credit merely because no one who answered was
    wrong: there, and in a constant item, the scale starts where others of its length do."""
    spans = []
    for item, own in zip(items, points, strict=True):
        given = [value for value, kind in zip(own, item.missing, strict=True) if not kind] or [0]
        spans.append((0, 1) if item.is_keyed else (min(given), max(given)))
    scales = {(low, high) for low, high in spans if low < high} or {(0, 1)}
    lowest = []
    for item, (low, high) in zip(items, spans, strict=True):
        unsure = low == high or OMITTED in item.missing
        around = [start for start, end in scales if start <= low and high <= end] if unsure else []
        lowest.append(min(around, default=0 if unsure and low == high == 1 else low))
    return tuple(lowest)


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
