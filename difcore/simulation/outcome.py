"""What the methods made of simulated tests, held against the truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from difcore.settings import Settings
from difcore.stats.arrays import Z_95, Bools, Floats, Ints
from difcore.stats.purification import purify
from difcore.stats.rules import FLAGGED, NO_CLASS, B, effect_of
from difcore.stats.sample import Sample

VERDICT = "verdict"


@dataclass(frozen=True, eq=False)
class Calls:
    """Arrays [replication, item]. `flagged` is the verdict; `effects` are NaN without a class."""

    has_dif: Bools
    flagged: Bools
    confirmed: Bools
    classes: Mapping[str, Ints]
    effects: Mapping[str, Floats]

    @classmethod
    def of(cls, sample: Sample, has_dif: Bools, settings: Settings, eligible: Bools | bool = True) -> Self:
        last = purify(sample, settings, eligible).last
        classes = {name: letters.astype(np.int8) for name, letters in last.ruling.classes.items()}
        effects: dict[str, Floats] = {
            method.name: np.where(
                classes[method.name] == NO_CLASS,
                np.nan,
                effect_of(method, last.statistics, sample.ranges == 1),
            )
            for method in settings.running
        }
        return cls(has_dif, last.ruling.verdict == FLAGGED, last.ruling.confirmed, classes, effects)

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.has_dif for part in parts]),
            np.concatenate([part.flagged for part in parts]),
            np.concatenate([part.confirmed for part in parts]),
            {name: np.concatenate([part.classes[name] for part in parts]) for name in parts[0].classes},
            {name: np.concatenate([part.effects[name] for part in parts]) for name in parts[0].effects},
        )

    def flags(self, method: str) -> Bools:
        return self.flagged if method == VERDICT else self.classes[method] >= B

    def rates(self, flags: Bools) -> dict[str, float]:
        """Type I error and power; then the false flags, misses and their sum per test."""
        wrong = (flags != self.has_dif).sum(axis=1)
        margin = Z_95 * wrong.std(ddof=1) / np.sqrt(len(wrong)) if len(wrong) > 1 else np.nan
        return {
            **share("type_1_error", flags, ~self.has_dif),
            **share("power", flags, self.has_dif),
            "false_flags": float((flags & ~self.has_dif).sum(axis=1).mean()),
            "missed": float((~flags & self.has_dif).sum(axis=1).mean()),
            **_interval(
                "wrong_calls", wrong.mean(), np.maximum(wrong.mean() - margin, 0), wrong.mean() + margin
            ),
        }


def share(name: str, part: Bools, whole: Bools) -> dict[str, float]:
    """The share of `whole` that is in `part`, with its 95% Monte Carlo interval; NaN for 0 / 0.

    A test's items are not independent, so this is Wilson's interval at the number of independent items
    that would give the spread seen between replications.
    """
    counts, totals = (part & whole).sum(axis=1), whole.sum(axis=1)
    if not (size := float(totals.sum())):
        return _interval(name, np.nan, np.nan, np.nan)
    p = counts.sum() / size
    if (squares := ((counts - p * totals) ** 2).sum()) > 1e-9:
        size = p * (1 - p) * size**2 / squares * (1 - 1 / len(counts))
    middle, reach = p + Z_95**2 / (2 * size), Z_95 * np.sqrt(p * (1 - p) / size + Z_95**2 / (4 * size**2))
    low, high = (middle + np.array([-reach, reach])) / (1 + Z_95**2 / size)
    return _interval(name, p, np.clip(low, 0, p), np.clip(high, p, 1))


def _interval(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: float(value), f"{name}_low": float(low), f"{name}_high": float(high)}
