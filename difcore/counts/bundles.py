"""The table of a bundle's summed score."""

import numpy as np

from difcore.arrays import Bools
from difcore.counts.sample import Sample
from difcore.counts.table import Moments
from difcore.counts.tally import form_levels


def count_bundle(sample: Sample, bundle: Bools, anchor: Bools) -> Moments:
    """[group, form, level] by the sum over `anchor`, in the forms that show any of the bundle.

    An outside score makes one form of everyone, so there only those who saw the whole bundle count.
    """
    levels = [form_levels(form, anchor[None])[0] for form in sample.forms]
    size = max((int(level.max()) for level in levels), default=0) + 2
    table = np.zeros((4, 2, len(sample.forms) + 1, size))
    for number, (form, level) in enumerate(zip(sample.forms, levels, strict=True)):
        scores = form.scores[0, bundle[form.items]]
        total = np.maximum(scores, 0).sum(axis=0, dtype=np.int32).astype(float)
        people = ((scores >= 0).all(axis=0) & bool(len(scores))).astype(float)
        weight = people if form.weights is None else people * form.weights
        cell = form.group.astype(np.intp) * size + level
        for part, values in zip(table, (people, weight, weight * total, weight * total**2), strict=True):
            part[:, number] = np.bincount(cell, values, 2 * size).reshape(2, size)
    return Moments(*table)
