"""The responses to which the ability model is fitted, chosen whatever the order of rows and columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from difcore.stats.arrays import Floats, Ints
from difcore.stats.counts import FOCAL, REFERENCE

PER_ITEM = 3000  # of each group; beyond that the allowance for misfit outweighs the standard error
MOST_RESPONSES = 8_000_000  # of each group, for an item that few saw
_MIX = np.uint64(0x9E3779B97F4A7C15)


def item_order(scores: NDArray[np.int8], names: Sequence[str]) -> Ints:
    """An order that follows the responses, so that neither moving nor renaming columns changes a digit."""
    sums, with_total = scores.sum(axis=1, dtype=np.int32), np.zeros(len(scores))
    if len(tied := np.flatnonzero(np.equal.outer(sums, sums).sum(axis=1) > 1)):
        total = scores.sum(axis=0, dtype=np.int32).astype(float) ** 2
        with_total[tied] = [scores[item] @ total for item in tied]
    return np.lexsort((np.array(names), with_total, sums))


def subsample(
    scores: NDArray[np.int8], group: NDArray[Any], items: Ints, weights: Floats | None
) -> list[tuple[NDArray[np.int8], Floats]]:
    """Each group's scores [item, examinee] and weights, taken evenly from the rows by score and pattern.

    The weights sum to Kish's effective size. A negative score is an item not presented.
    `items` are in `item_order`.
    """
    pattern = (
        (np.zeros(len(group)) if weights is None else weights)
        .astype(np.float32)
        .view(np.uint32)
        .astype(np.uint64)
    )
    for item in items:
        pattern *= _MIX
        pattern += scores[item].view(np.uint8)
    total = scores.sum(axis=0, dtype=np.int32)
    order = np.argsort(
        (total - total.min()).astype(np.uint64) << np.uint64(45) | pattern * _MIX >> np.uint64(19)
    )
    return [_evenly(scores, order[group[order] == own], weights) for own in (REFERENCE, FOCAL)]


def _evenly(scores: NDArray[np.int8], rows: Ints, weights: Floats | None) -> tuple[NDArray[np.int8], Floats]:
    seen = (scores.take(rows[:: len(rows) // 20_000 + 1], axis=1) >= 0).mean(axis=1)
    wanted = int(min(PER_ITEM / seen[seen > 0].min(initial=1), max(PER_ITEM, MOST_RESPONSES / len(scores))))
    kept = np.ones(len(rows)) if weights is None else weights[rows]
    if len(rows) > wanted:  # evenly by weight, so that the heavy rows are all there
        points = (np.arange(wanted) + 0.5) * kept.sum() / wanted
        chosen, times = np.unique(np.searchsorted(kept.cumsum(), points), return_counts=True)
        rows, kept = rows[chosen], times.astype(float)
    return scores.take(rows, axis=1), kept * kept.sum() / (kept @ kept)
