"""One test's responses, as reading and simulation hand them to the analysis."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from difcore.notes import Note

# A missing response is a negative score that says which kind it is.
OMITTED, NOT_REACHED, NOT_PRESENTED = -1, -2, -3
NO_GROUP = -1


@dataclass(frozen=True, eq=False)
class Grouping:
    """One group column: each examinee's position in the sorted `labels`, or NO_GROUP."""

    labels: tuple[str, ...]
    codes: NDArray[np.int16]

    @cached_property
    def sizes(self) -> dict[str, int]:
        counts = np.bincount(self.codes - NO_GROUP, minlength=len(self.labels) + 1)
        return dict(zip(self.labels, counts[1:].tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Choices:
    """The answers behind the scores. `codes[item, examinee]` is a position in that item's `options`,
    or negative where the response is missing; `keys[item]` are the options that score."""

    options: tuple[tuple[str, ...], ...]
    keys: tuple[tuple[str, ...], ...]
    codes: NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class OutsideScore:
    """A finite matching score for every examinee that does not come from the items."""

    name: str
    values: NDArray[np.float64]
    reliability: float


@dataclass(frozen=True, eq=False)
class Responses:
    """`scores[item, examinee]` counts from 0; the file's own score is that plus `lowest_scores[item]`.

    Weights are positive. `left_out` counts the file's rows that are not here, by reason, and `notes`
    say what reading did or noticed. Nothing here identifies an examinee.
    """

    items: tuple[str, ...]
    scores: NDArray[np.int8]
    groupings: Mapping[str, Grouping]
    lowest_scores: tuple[int, ...]
    choices: Choices | None = None
    weights: NDArray[np.float64] | None = None
    outside: OutsideScore | None = None
    left_out: tuple[tuple[Note, int], ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def examinees(self) -> int:
        return int(self.scores.shape[1])

    @cached_property
    def ranges(self) -> NDArray[np.int64]:
        """Each item's highest score: 1 for a right/wrong item."""
        return np.asarray(self.scores.max(axis=1, initial=1), dtype=np.int64)

    def fingerprint(self) -> str:
        """A SHA-256 of all that the results depend on."""
        labels = {name: grouping.labels for name, grouping in self.groupings.items()}
        reliability = self.outside and self.outside.reliability
        digest = hashlib.sha256(json.dumps([self.items, labels, reliability]).encode())
        codes = (grouping.codes for grouping in self.groupings.values())
        for array in (self.scores, *codes, self.weights, self.outside and self.outside.values):
            digest.update(b"" if array is None else np.ascontiguousarray(array).data)
        return digest.hexdigest()


def rows_left_out(left_out: Iterable[tuple[Note, int]]) -> list[Note]:
    return [Note("rows_left_out", reason=reason, rows=rows) for reason, rows in left_out]
