"""One comparison's examinees, sorted into forms and ready to be counted."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from difcore.arrays import Bools, Floats, Ints
from difcore.counts.outside import is_item_sum, outside_levels
from difcore.errors import InputError
from difcore.plan import Pair
from difcore.responses import NOT_PRESENTED, NOT_REACHED, Responses

MAX_FORMS = 200


@dataclass(frozen=True, eq=False)
class Form:
    """Examinees who were presented the same items.

    `scores` is [batch, item, examinee], over the test's items at the positions `items`. `group` is 0 for
    reference and 1 for focal. Under an outside score, `levels` holds each examinee's level, and a
    negative score is an item not presented. `rows` are the examinees' positions in the responses.
    """

    items: Ints
    scores: NDArray[np.int8]
    group: Ints
    rows: Ints
    weights: Floats | None = None
    levels: Ints | None = None


@dataclass(frozen=True, eq=False)
class Sample:
    """`seen` is [item, group]; `not_reached` counts those of each group who ran out of time."""

    items: tuple[str, ...]
    forms: tuple[Form, ...]
    ranges: Ints
    seen: Ints
    sizes: tuple[int, int]
    not_reached: tuple[int, int] = (0, 0)
    level_scores: Floats | None = None

    @classmethod
    def complete(cls, items: tuple[str, ...], scores: NDArray[np.int8], n_reference: int) -> Self:
        """A batch of complete data sets [batch, item, examinee], each with the reference group first."""
        rows = np.arange(scores.shape[2])
        sizes = (n_reference, len(rows) - n_reference)
        form = Form(np.arange(len(items)), scores, (rows >= n_reference).astype(np.int8), rows)
        return cls(items, (form,), scores.max(axis=(0, 2), initial=1), np.tile(sizes, (len(items), 1)), sizes)

    @property
    def batch(self) -> int:
        return len(self.forms[0].scores) if self.forms else 1

    @property
    def form_items(self) -> Bools:
        """[form, item]: does the form show the item?"""
        shown = np.zeros((len(self.forms), len(self.items)), dtype=bool)
        for row, form in zip(shown, self.forms, strict=True):
            row[form.items] = True
        return shown

    def part(self, batch: Ints) -> Self:
        if len(batch) == self.batch:
            return self
        return replace(self, forms=tuple(replace(form, scores=form.scores[batch]) for form in self.forms))


def sample_of(responses: Responses, pair: Pair, min_group: int) -> Sample:
    """The pair's examinees who reached the end, with omitted responses scored 0."""
    grouping = responses.groupings[pair.group]
    reference, focal = grouping.labels.index(pair.reference), grouping.labels.index(pair.focal)
    rows = np.flatnonzero((grouping.codes == reference) | (grouping.codes == focal))
    scores = responses.scores if len(rows) == responses.examinees else responses.scores.take(rows, axis=1)
    group = (grouping.codes[rows] == focal).view(np.int8)
    lowest = scores.min(initial=0)

    not_reached = (0, 0)
    if lowest <= NOT_REACHED and (late := (scores == NOT_REACHED).any(axis=0)).any():
        not_reached = _sizes(group[late])
        rows, group, scores = rows[~late], group[~late], scores.compress(~late, axis=1)
    sizes = _sizes(group)
    seen = np.tile(sizes, (len(scores), 1))
    absent = scores == NOT_PRESENTED if lowest == NOT_PRESENTED else None
    if absent is not None:
        seen -= [(np.count_nonzero(row > group), np.count_nonzero(row & group)) for row in absent]
    if lowest < 0:
        scores = np.maximum(scores, 0)

    sample = Sample(responses.items, (), responses.ranges, seen, sizes, not_reached)
    if min(sizes) == 0:
        return sample
    weights = None if responses.weights is None else _effective_weights(responses.weights[rows], group)
    everyone = Form(np.arange(len(scores)), scores[None], group, rows, weights)

    if responses.outside and not is_item_sum(responses.outside.values[rows], scores):
        levels, level_scores = outside_levels(responses, pair, rows, group, weights)
        marked = scores if absent is None else scores - absent
        form = replace(everyone, scores=marked[None], levels=levels)
        return replace(sample, forms=(form,), level_scores=level_scores)
    if absent is None:
        return replace(sample, forms=(everyone,))

    # An item that one group never saw, but for a stray few, would put the groups into different forms.
    share = seen / sizes
    set_aside = (seen.min(axis=1) < min_group) & (share.min(axis=1) <= share.max(axis=1) / 10)
    absent[set_aside] = True
    forms = _shared_forms(everyone, absent)
    matched = np.array([_sizes(form.group) for form in forms]).reshape(-1, 2).sum(axis=0)
    if (seen.min(axis=1) >= min_group).any() and (2 * matched < sizes).any():
        raise InputError(
            f'Most examinees of "{pair.reference}" and "{pair.focal}" were not presented the same items, as '
            "in an adaptive test, so their scores cannot be compared. Name an outside matching score "
            "(--match), or check that missing responses really mean not presented."
        )
    return replace(sample, forms=forms)


def _sizes(group: Ints) -> tuple[int, int]:
    focal = int(np.count_nonzero(group))
    return len(group) - focal, focal


def _effective_weights(weights: Floats, group: Ints) -> Floats:
    """Rescaled to sum to each group's effective size, (Σw)² / Σw² (Kish)."""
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
