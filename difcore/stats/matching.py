"""Who is matched with whom: a comparison's examinees, in their forms or on an outside score."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from difcore.notes import Note
from difcore.responses import NOT_PRESENTED, NOT_REACHED, OutsideScore, Responses
from difcore.stats.arrays import Bools, Floats, Ints
from difcore.stats.outside import correlation_with_sum, outside_levels
from difcore.stats.plan import Pair
from difcore.stats.sample import Form, Sample

MAX_FORMS = 200
IS_THE_SUM = 0.9995  # a correlation that leaves room for rounded percentages and the odd slip
HARDLY_RELATED = 0.5


def sample_of(responses: Responses, pair: Pair, min_group: int) -> Sample:
    """The pair's examinees who reached the end, with omitted responses scored 0."""
    grouping = responses.groupings[pair.group]
    reference, focal = grouping.labels.index(pair.reference), grouping.labels.index(pair.focal)
    rows = np.flatnonzero((grouping.codes == reference) | (grouping.codes == focal))
    scores = responses.scores if len(rows) == responses.examinees else responses.scores.take(rows, axis=1)
    group = (grouping.codes[rows] == focal).view(np.int8)
    least = scores.min(initial=0)

    not_reached = (0, 0)
    if least <= NOT_REACHED and (late := (scores == NOT_REACHED).any(axis=0)).any():
        not_reached = _sizes(group[late])
        rows, group, scores = rows[~late], group[~late], scores.compress(~late, axis=1)
    sizes = _sizes(group)
    seen = np.tile(sizes, (len(scores), 1))
    absent = scores == NOT_PRESENTED if least == NOT_PRESENTED else None
    if absent is not None:
        seen -= [(np.count_nonzero(row > group), np.count_nonzero(row & group)) for row in absent]
    floors = _floors(scores, responses.ranges > 1)
    if least < 0 or floors.any():
        scores = np.maximum(scores - floors[:, None], 0)

    lowest, ranges = np.add(responses.lowest_scores, floors), scores.max(axis=1, initial=1).astype(int)
    sample = Sample(responses.items, (), lowest, ranges, seen, sizes, not_reached)
    if min(sizes) == 0:
        return sample
    weights = None if responses.weights is None else _effective_weights(responses.weights[rows], group)
    everyone = Form(np.arange(len(scores)), scores[None], group, rows, weights)
    if responses.outside:
        sample = _on_outside_score(sample, everyone, absent, responses.outside, responses, pair)
        if sample.forms or sample.problem:
            return sample
    if absent is None:
        return replace(sample, forms=(everyone,))
    return _in_forms(sample, everyone, absent, min_group)


def _floors(scores: NDArray[np.int8], graded: Bools) -> NDArray[np.int8]:
    """The lowest score that these examinees have on each item of more than two scores."""
    floors = np.zeros(len(scores), dtype=np.int8)
    for item in np.flatnonzero(graded):
        unsigned = scores[item].view(np.uint8)  # so that missing responses sort last
        floors[item] = unsigned.min(initial=255).view(np.int8)
    return np.maximum(floors, 0)


def _on_outside_score(
    sample: Sample,
    everyone: Form,
    absent: Bools | None,
    outside: OutsideScore,
    responses: Responses,
    pair: Pair,
) -> Sample:
    """The sample matched on the outside score. It has no forms if that score is only the items' sum."""
    values, name = outside.values[everyone.rows], outside.name
    if not np.ptp(values):
        return replace(sample, problem=Note("outside_score_constant", column=name))
    related = abs(correlation_with_sum(values, everyone.scores[0], sample.lowest, absent))
    if related > IS_THE_SUM:
        return replace(sample, remark=Note("outside_score_is_sum", column=name))
    # In an adaptive test, able examinees get harder items and no higher sum.
    if absent is None and related < HARDLY_RELATED:
        sample = replace(sample, remark=Note("outside_score_unrelated", column=name, correlation=related))
    levels, level_scores = outside_levels(responses, pair, everyone.rows, everyone.group, everyone.weights)
    scores = everyone.scores if absent is None else everyone.scores - absent
    return replace(
        sample, forms=(replace(everyone, scores=scores, levels=levels),), level_scores=level_scores
    )


def _in_forms(sample: Sample, everyone: Form, absent: Bools, min_group: int) -> Sample:
    """The sample sorted into forms.

    An item that few of one group saw would put the groups into different forms, so it is set aside: at
    once if those few are strays, and otherwise only if it must be.
    """
    share, too_few = sample.seen / sample.sizes, sample.seen.min(axis=1) < min_group
    rarer, commoner = share.min(axis=1), share.max(axis=1)
    for set_aside in (too_few & (rarer <= commoner / 10), rarer <= commoner / 2):
        absent[set_aside] = True
        forms = _shared_forms(everyone, absent)
        matched = np.array([_sizes(form.group) for form in forms]).reshape(-1, 2).sum(axis=0)
        if too_few.all() or (2 * matched >= sample.sizes).all():
            scores = np.where(absent, np.int8(-1), everyone.scores)
            return replace(sample, forms=forms, everyone=replace(everyone, scores=scores))
    return replace(sample, problem=Note("no_shared_forms"))


def _sizes(group: Ints) -> tuple[int, int]:
    focal = int(np.count_nonzero(group))
    return len(group) - focal, focal


def _effective_weights(weights: Floats, group: Ints) -> Floats:
    """The weights, rescaled to sum to each group's effective size, (Σw)² / Σw² (Kish)."""
    weights = weights / weights.max()
    scaled: Floats = weights * (np.bincount(group, weights) / np.bincount(group, weights**2))[group]
    return scaled


def _shared_forms(everyone: Form, absent: Bools) -> tuple[Form, ...]:
    """The largest forms among those that hold both groups."""
    pattern, distinct = pd.factorize(_pattern_hashes(absent), sort=True)
    sizes = np.bincount(2 * pattern + everyone.group, minlength=2 * len(distinct)).reshape(-1, 2)
    shared = np.flatnonzero(sizes.min(axis=1))
    forms = []
    for number in shared[np.argsort(-sizes[shared].sum(axis=1), kind="stable")[:MAX_FORMS]]:
        members = np.flatnonzero(pattern == number)
        items = np.flatnonzero(~absent[:, members[0]])
        if len(items):
            scores = np.stack([everyone.scores[0, item].take(members) for item in items])
            weights = None if everyone.weights is None else everyone.weights[members]
            forms.append(Form(items, scores[None], everyone.group[members], everyone.rows[members], weights))
    return tuple(forms)


def _pattern_hashes(absent: Bools) -> NDArray[np.uint64]:
    hashes = np.zeros(absent.shape[1], dtype=np.uint64)
    for start in range(0, len(absent), 8):
        byte = np.zeros(absent.shape[1], dtype=np.uint8)
        for row in absent[start : start + 8].view(np.uint8):
            byte += byte
            byte += row
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += byte
    return hashes
