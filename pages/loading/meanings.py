"""What the values in the items are likely to mean."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from difcore.reading import cells, patterns
from difcore.reading.column import Mask
from difcore.reading.items import Item
from difcore.reading.recipe import BLANK, NO_ROW, Meaning


def values_found(items: Sequence[Item]) -> dict[str, int]:
    """How often each value occurs in the items that have no key."""
    counts: Counter[str] = Counter()
    for item in (item for item in items if not item.is_keyed):
        for answer, missing, count in zip(
            item.answers, item.missing, item.column.counts.tolist(), strict=True
        ):
            counts[answer] += 0 if missing or answer in (BLANK, NO_ROW) else count
    return {answer: counts[answer] for answer in sorted(+counts, key=cells.natural_order)}


def propose_meaning(code: str, items: Sequence[Item]) -> Meaning:
    """A code's likely meaning, by its value label, or else by where it occurs."""
    label = code_label(code, items).casefold() or code.casefold()
    if "reach" in label or label in ("nr", "r"):
        return "not-reached"
    if re.search("not (admin|present|applic)", label):
        return "not-presented"
    if "omit" in label:
        return "omitted"
    found = np.array([_sampled(item, [answer == code for answer in item.answers]) for item in items])
    found = found[:, found.any(axis=0)]
    if not found.size:
        return "omitted"
    layouts = len(set(map(bytes, np.packbits(found, axis=0).T)))
    trailing = (found[1:] >= found[:-1]).all(axis=0).mean() > 0.95
    if trailing and layouts > 3:
        return "not-reached"
    by_design = layouts * 20 <= found.shape[1] and found.sum(axis=0).mean() >= 2
    return "not-presented" if by_design or (code in (BLANK, NO_ROW) and found.mean() > 0.4) else "omitted"


def code_label(code: str, items: Sequence[Item]) -> str:
    """What SPSS or Stata calls this code, if anything."""
    labels = (pair for item in items for pair in item.column.labels.items())
    return next((label for text, label in labels if cells.answer(text) == code), "")


def _sampled(item: Item, per_value: list[bool]) -> Mask:
    return np.asarray(np.take(per_value, patterns.sample(item.column.codes[None, :], 2_000)[0]))
