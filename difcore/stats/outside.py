"""Score levels from a matching score that does not come from the items."""

import zlib

import numpy as np
from numpy.typing import NDArray

from difcore.responses import Responses
from difcore.stats.arrays import Bools, Floats, Ints
from difcore.stats.plan import Pair

MAX_LEVELS = 50
EXAMINEES_PER_LEVEL = 5


def correlation_with_sum(
    values: Floats, scores: NDArray[np.int8], lowest: Ints, absent: Bools | None
) -> float:
    """The values' correlation with the summed score on the items presented; 0 if that does not vary."""
    total = scores.sum(axis=0, dtype=np.int32)
    if absent is not None:
        for item in np.flatnonzero(lowest):
            total -= absent[item] * np.int32(lowest[item])
    return float(np.corrcoef(values, total)[0, 1]) if np.ptp(total) else 0.0


def outside_levels(
    responses: Responses, pair: Pair, rows: Ints, group: Ints, weights: Floats | None
) -> tuple[Ints, Floats]:
    """Each examinee's level of the estimated true score, and each level's mean."""
    assert responses.outside is not None
    values, reliability = responses.outside.values[rows], responses.outside.reliability
    weights = np.ones(len(rows)) if weights is None else weights
    if reliability < 1:
        values = _spread_ties(values, responses, pair, rows)
        means = (np.bincount(group, weights * values) / np.bincount(group, weights))[group]
        values = means + reliability * (values - means)
    count = int(np.clip(np.bincount(group).min() // EXAMINEES_PER_LEVEL, 1, MAX_LEVELS))
    edges = np.quantile(values, np.arange(1, count) / count)
    levels = np.searchsorted(edges, values)
    levels = (np.cumsum(np.bincount(levels) > 0) - 1)[levels]  # ties can leave a level empty
    return levels, np.bincount(levels, weights * values) / np.bincount(levels, weights)


def _spread_ties(values: Floats, responses: Responses, pair: Pair, rows: Ints) -> Floats:
    """Adds seeded noise, or regressing a whole-number score would put the groups into different levels."""
    steps = np.diff(np.unique(values))
    # Noise is dealt out by what examinees answered, so the order of rows and columns has no say.
    answers = np.zeros(responses.examinees, dtype=np.int32)
    for name, scores in zip(responses.items, responses.scores, strict=True):
        answers += scores * np.int32(zlib.crc32(name.encode()) >> 1)
    keys: list[Ints | Floats | None] = [answers, responses.groupings[pair.group].codes, responses.weights]
    order = np.lexsort([values, *(key[rows] for key in keys if key is not None)])
    spread = values.copy()
    spread[order] += np.random.default_rng(0).uniform(-0.5, 0.5, len(values)) * np.median(steps)
    return spread
