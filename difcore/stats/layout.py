"""Who was presented what, and how they were matched. It holds no one's answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from difcore.notes import Note
from difcore.stats.arrays import Bools, Floats, Ints, divide
from difcore.stats.counts import Counts

ROUTED = 0.25  # booklets whose shared items differ so in proportion correct were given by ability


@dataclass(frozen=True, eq=False)
class Layout:
    """`booklets[form, item]` and their `sizes` run from the weakest examinees' to the strongest's.

    `cautions` are the conditions under which the flags deserve less trust. The rest is as in `Counts`.
    """

    lowest: Ints
    ranges: Ints
    seen: Ints
    effective: Floats
    outside: bool
    band: int
    booklets: Bools
    sizes: Floats
    routed: bool
    cautions: tuple[Note, ...]

    @classmethod
    def of(cls, counts: Counts, cautions: Iterable[Note]) -> Self:
        item, slot = np.nonzero(counts.forms >= 0)
        forms, form = np.unique(counts.forms[item, slot], return_inverse=True)
        totals = counts.by_form[0].summed(1)[item, slot]
        people, means = np.zeros((2, len(forms), len(counts.ranges)))
        people[form, item], means[form, item] = totals.people, totals.mean
        booklets, sizes = np.zeros(people.shape, bool), people.max(axis=1)
        booklets[form, item] = True
        shared = booklets.all(axis=0)
        ability = means @ (shared / counts.ranges) / max(shared.sum(), 1)
        routed = len(forms) > 1 and bool(np.ptp(ability[sizes >= sizes.max() / 10]) > ROUTED)
        order = np.argsort(ability, kind="stable")
        by_item = counts.lowest, counts.ranges, counts.seen, counts.effective
        return cls(
            *by_item, counts.outside, counts.band, booklets[order], sizes[order], routed, tuple(cautions)
        )

    def items_seen(self, items: Sequence[int]) -> float:
        """How many of these items an examinee who saw any of them saw, on average."""
        shown = self.booklets[:, items].sum(axis=1)
        return float(divide(self.sizes @ shown, self.sizes @ (shown > 0), len(items)))
