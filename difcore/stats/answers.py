"""Counts that describe the data: omitted responses, chosen options and total scores."""

import numpy as np

from difcore.responses import OMITTED, Choices, Responses
from difcore.stats.arrays import Bools, Floats, divide
from difcore.stats.counts import Counts
from difcore.stats.sample import Sample
from difcore.stats.tally import form_levels, tally


def omit_rates(responses: Responses, sample: Sample) -> Floats:
    """[item, group]: the share of those who saw the item that left it out."""
    omits = np.zeros(sample.seen.shape)
    for item in np.flatnonzero(responses.scores.min(axis=1, initial=0) < 0):
        for form in sample.forms:
            omitted = responses.scores[item].take(form.rows) == OMITTED
            omits[item] += np.count_nonzero(omitted > form.group), np.count_nonzero(omitted & form.group)
    return divide(omits, sample.seen, np.nan)


def count_options(choices: Choices, sample: Sample, counts: Counts) -> Floats:
    """The summed weight of those who chose each option: [item, option, group, level]."""
    options, levels = max(map(len, choices.options)) or 1, len(counts.score)
    table = np.zeros((len(sample.items), options, 2, levels))
    for form in sample.forms:
        codes = np.maximum(np.stack([choices.codes[item].take(form.rows) for item in form.items]), -1)
        level = form_levels(form, counts.anchor, counts.band)
        table[form.items] += tally(form, codes[None], level, levels, options, weighted=True)[0]
    if counts.holds_item:  # an item outside the anchor adds its own score
        for item in np.flatnonzero(~counts.anchor[0]):
            right = np.flatnonzero(np.isin(choices.options[item], choices.keys[item]))
            table[item, right] = np.roll(table[item, right], 1, axis=-1)
    return table


def count_totals(sample: Sample, counted: Bools) -> Floats:
    """The weight at each total of the `counted` items: [group, form, score]. The last form is empty."""
    levels = max((int((sample.ranges * counted)[form.items].sum()) for form in sample.forms), default=0) + 1
    table = np.zeros((2, len(sample.forms) + 1, levels))
    for number, form in enumerate(sample.forms):
        scores = form.scores[0] if counted.all() else form.scores[0, counted[form.items]]
        total = scores.sum(axis=0, dtype=np.int32, where=form.levels is None or scores > 0)
        cell = form.group.astype(np.intp) * levels + total
        table[:, number] = np.bincount(cell, form.weights, 2 * levels).reshape(2, levels)
    return table


def difficulty_and_discrimination(counts: Counts, item: int) -> tuple[Floats, Floats]:
    """[group]: the item's mean score, and its correlation within forms with the matching score without it."""
    levels = counts.of_items([item]).by_rest_score().moments[0, 0]
    forms = levels.summed(-1)
    rest = counts.score - divide(levels.weight @ counts.score, forms.weight)[..., None]
    covariance, rest_squares = (
        (part * rest).sum(axis=(1, 2)) for part in (levels.total, levels.weight * rest)
    )
    spread = np.sqrt((forms.weight * forms.variance).sum(axis=1) * rest_squares)
    return divide(forms.total.sum(axis=1), forms.weight.sum(axis=1), np.nan), divide(
        covariance, spread, np.nan
    )
