"""The responses to which the ability model is fitted, chosen whatever the order of rows and columns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from difcore.stats.arrays import Floats

PER_ITEM = 3000  # of each group; beyond that the allowance for misfit outweighs the standard error
MOST_RESPONSES = 8_000_000  # of each group, for an item that few saw


def subsample(
    scores: NDArray[np.int8], names: Sequence[str], weights: Floats | None
) -> tuple[NDArray[np.int8], Floats]:
    """One group's scores [item, examinee] and weights, taken evenly from the rows by score and pattern.

    The weights sum to Kish's effective size. A negative score is an item not presented.
    """
    pattern = (
        np.zeros(scores.shape[1], np.uint64)
        if weights is None
        else weights.astype(np.float32).view(np.uint32).astype(np.uint64)
    )
    for item in np.argsort(names):
        pattern *= np.uint64(0x9E3779B97F4A7C15)
        pattern += scores[item].view(np.uint8)
    pattern *= np.uint64(0x9E3779B97F4A7C15)
    total = scores.sum(axis=0, dtype=np.int32)
    order = np.argsort((total - total.min()).astype(np.uint64) << np.uint64(45) | pattern >> np.uint64(19))

    seen = (scores >= 0).mean(axis=1) if scores.min() < 0 else np.ones(1)
    wanted = min(PER_ITEM / seen[seen > 0].min(initial=1), max(PER_ITEM, MOST_RESPONSES / len(scores)))
    rows, kept = order, np.ones(len(order)) if weights is None else weights[order]
    if len(rows) > wanted:  # evenly by weight, so that the heavy rows are all there
        points = (np.arange(int(wanted)) + 0.5) * kept.sum() / int(wanted)
        chosen, times = np.unique(np.searchsorted(kept.cumsum(), points), return_counts=True)
        rows, kept = rows[chosen], times.astype(float)
    return scores.take(rows, axis=1), kept * kept.sum() / (kept @ kept)
