"""Where the exact statistics themselves would spell out an examinee's answers."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from difcore.responses import Responses
from difcore.stats.analysis import Comparison
from difcore.stats.arrays import Ints
from difcore.stats.plan import Pair
from difcore.stats.sketch import FEWEST


def rests_on_a_few(comparison: Comparison) -> bool:
    """Was an item analyzed on fewer than five of a group? The default settings never do that."""
    analyzed = (comparison.table["verdict"] != "not analyzed").to_numpy()
    return bool((comparison.layout.effective[analyzed] < FEWEST).any())


def near_twins(responses: Responses, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Pair, int]]:
    """Comparisons that only a few examinees tell apart, and how many. Their results' difference is theirs."""

    def sizes(pair: Pair) -> Ints:
        return np.sort(
            [responses.groupings[pair.group].sizes[label] for label in (pair.reference, pair.focal)]
        )

    def sides(pair: Pair) -> Ints:
        grouping = responses.groupings[pair.group]
        reference, focal = (
            grouping.codes == grouping.labels.index(label) for label in (pair.reference, pair.focal)
        )
        return np.asarray(focal.astype(np.int8) - reference)

    for one, other in combinations(pairs, 2):
        if one.group != other.group and np.abs(sizes(one) - sizes(other)).max() < FEWEST:
            apart = min(int(np.count_nonzero(sides(one) != way * sides(other))) for way in (1, -1))
            if 0 < apart < FEWEST:
                yield one, other, apart
