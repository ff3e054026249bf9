"""One comparison's examinees, sorted into forms and ready to be counted."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from difcore.notes import Note
from difcore.stats.arrays import Bools, Floats, Ints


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
    """In these two groups, scores run from `lowest[item]` over `ranges[item]`. `seen` is [item, group].

    `not_reached` counts those of each group who ran out of time. `problem` says why nobody could be
    matched, and `remark` what is to be said of the outside score. Where there are several forms,
    `everyone` holds all examinees, matched or not, with −1 for an item not presented.
    """

    items: tuple[str, ...]
    forms: tuple[Form, ...]
    lowest: Ints
    ranges: Ints
    seen: Ints
    sizes: tuple[int, int]
    not_reached: tuple[int, int] = (0, 0)
    level_scores: Floats | None = None
    problem: Note | None = None
    remark: Note | None = None
    everyone: Form | None = None

    @classmethod
    def complete(cls, items: tuple[str, ...], scores: NDArray[np.int8], n_reference: int) -> Self:
        """A batch of complete data sets [batch, item, examinee], each with the reference group first."""
        rows = np.arange(scores.shape[2])
        sizes = (n_reference, len(rows) - n_reference)
        form = Form(np.arange(len(items)), scores, (rows >= n_reference).astype(np.int8), rows)
        ranges, seen = scores.max(axis=(0, 2), initial=1).astype(int), np.tile(sizes, (len(items), 1))
        return cls(items, (form,), np.zeros_like(ranges), ranges, seen, sizes)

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
