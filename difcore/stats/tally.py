"""The pass over the responses that fills the count table."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from difcore.stats.arrays import Bools, Floats, Ints
from difcore.stats.counts import Counts, by_range, shift_categories
from difcore.stats.sample import Form, Sample

ITEMS_AT_ONCE = 120  # so that a long test's table is never held twice


def count(sample: Sample, anchor: Bools, band: int = 1) -> Counts:
    """Counts every item by group, form and matching score. `anchor` is [batch, item]."""
    score, levels = sample.level_scores, [form_levels(form, anchor, band) for form in sample.forms]
    outside = score is not None
    adds_own = ~anchor & (not outside and band == 1)  # to the matching score
    if score is None:
        highest = max((int(level.max()) for level in levels), default=0)
        score = np.arange(highest + (adds_own * sample.ranges).max(initial=1) + 1) * band + (band - 1) / 2

    shown, first_rows = sample.form_items, np.append(0, np.cumsum(sample.ranges + 1))
    slots = shown.cumsum(axis=0) - 1
    forms = np.full((len(sample.items), slots.max(initial=0) + 1), -1)
    numbers, items = np.nonzero(shown)
    forms[items, slots[numbers, items]] = numbers

    def table(weighted: bool) -> Floats:
        filled = np.zeros((len(anchor), first_rows[-1], 2, forms.shape[1], len(score)))
        for form, level, slot in zip(sample.forms, levels, slots, strict=True):
            for some in by_range(sample.ranges[form.items], lambda _: ITEMS_AT_ONCE):
                own = form.items[some]
                categories = int(sample.ranges[own[0]]) + 1
                run = slice(some[0], some[-1] + 1) if np.ptp(some) < len(some) else some  # spares a copy
                part = tally(form, form.scores[:, run], level, len(score), categories, weighted=weighted)
                if (adding := adds_own[:, own]).any():
                    part[adding] = shift_categories(part[adding][..., None, :], +1)[..., 0, :]
                rows = first_rows[own, None] + np.arange(categories)
                filled[:, rows, :, slot[own, None]] = np.moveaxis(part, 0, 2)
        return filled

    people = table(weighted=False)
    weight = table(weighted=True) if any(form.weights is not None for form in sample.forms) else people
    about = forms, score, anchor, sample.lowest, sample.ranges, sample.seen, outside, band
    return Counts(people, weight, tuple(first_rows[:-1].tolist()), *about)


def form_levels(form: Form, anchor: Bools, band: int = 1) -> Ints:
    """[batch, examinee]: the band of the sum over the anchor, or the level of the outside score."""
    if form.levels is not None:
        return form.levels[None]
    total = np.zeros((len(anchor), len(form.group)), dtype=np.int32)
    # Sums of bytes are several times faster than wider ones, so add as many items as a byte holds.
    block = np.cumsum(form.scores.max(axis=(0, 2), initial=1), dtype=int) // 64
    for start, end in pairwise([0, *np.flatnonzero(np.diff(block)) + 1, len(block)]):
        included, scores = anchor[:, form.items[start:end], None], form.scores[:, start:end]
        total += (scores if included.all() else scores * included).sum(axis=1, dtype=np.int8)
    return total // band if band > 1 else total


def tally(
    form: Form, codes: NDArray[np.int8], level: Ints, levels: int, categories: int, *, weighted: bool
) -> Floats:
    """Counts `codes[batch, item, examinee]` as [batch, item, category, group, level]; -1 is skipped.

    Several items are packed into one pattern, so that one bincount serves them all.
    """
    batch, items, examinees = codes.shape
    radix = categories + int(codes.min(initial=0) < 0)
    room = min(256, examinees // (4 * levels))  # more patterns than this cost more than they save
    width = max((width for width in range(1, 9) if radix**width <= room), default=1)
    patterns = radix**width
    cell = ((np.arange(batch)[:, None] * 2 + form.group) * levels + level) * patterns
    weights = np.tile(form.weights, batch) if weighted and form.weights is not None else None

    table = np.empty((items, categories, batch * 2 * levels))
    index = np.empty_like(cell)
    for start in range(0, items, width):
        block = codes[:, start : start + width].view(np.uint8)
        pattern = np.zeros((batch, examinees), dtype=np.uint8)
        for position in range(block.shape[1]):
            pattern *= radix
            pattern += block[:, position]
            if radix > categories:
                pattern += 1
        np.add(cell, pattern, out=index)
        joint = np.bincount(index.ravel(), weights, batch * 2 * levels * patterns).reshape(-1, patterns)
        digits = _digits(radix, width, categories)[-block.shape[1] * categories :]
        table[start : start + width] = (digits @ joint.T.astype(float)).reshape(
            block.shape[1], categories, -1
        )
    return table.reshape(items, categories, batch, 2, levels).transpose(2, 0, 1, 3, 4)


@cache
def _digits(radix: int, width: int, categories: int) -> Floats:
    """[item × category, pattern]: 1 where the pattern gives the item that category."""
    digits = np.indices((radix,) * width).reshape(width, 1, -1) - (radix - categories)
    indicator: Floats = (
        (digits == np.arange(categories)[:, None]).reshape(width * categories, -1).astype(float)
    )
    return indicator
