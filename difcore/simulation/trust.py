"""Can these flags be trusted? Simulates tests like a comparison's, under its settings."""

from dataclasses import dataclass, replace
from statistics import harmonic_mean
from weakref import WeakKeyDictionary

import numpy as np

from difcore.methods import LR
from difcore.settings import Settings
from difcore.simulation.calibration import calibrate
from difcore.simulation.model import LARGE, MODERATE, Design
from difcore.simulation.study import simulate
from difcore.stats.analysis import Comparison
from difcore.stats.arrays import Bools

WANTED_POWER = 0.8
ITEMS = (5, 200)
ITEMS_PER_RUN = 2400  # test length × replications
# Flags hang on effect sizes well before groups are this large, so more examinees would only cost time.
MAX_SMALLER, MAX_LARGER = 4000, 12_000
SMALLEST_SEARCHED = 50


@dataclass(frozen=True)
class Trust:
    """`false_flags` is per test of `items` items, none with DIF. `moderate` and `large` are power.

    `size_needed` is for two equal groups, and None if even MAX_SMALLER each would not do. `sizes` are the
    groups as simulated, which `capped` says are smaller than the real ones.
    """

    items: int
    sizes: tuple[int, int]
    capped: bool
    ability_gap: float
    false_flags: float
    moderate: float
    large: float
    size_needed: int | None


@dataclass(frozen=True)
class NotModelled:
    """`reason` completes the sentence "This test …"."""

    reason: str


_checked: WeakKeyDictionary[Comparison, Trust | NotModelled] = WeakKeyDictionary()


def trust_of(comparison: Comparison) -> Trust | NotModelled:
    """The check's result. It is seeded, and computed once for each comparison."""
    if comparison not in _checked:
        _checked[comparison] = _check(comparison)
    return _checked[comparison]


def _check(comparison: Comparison) -> Trust | NotModelled:
    counts, settings = comparison.counts, comparison.settings
    analyzed = (comparison.table["verdict"] != "not analyzed").to_numpy()
    if reason := _not_modelled(comparison, analyzed):
        return NotModelled(reason)
    shown = counts.forms[:, 0] == 0  # in the largest form
    fitted = calibrate(counts.by_rest_score().people[0, shown, :2, :, 0], counts.anchor[0, shown])
    a, b, c, shift = (values[analyzed[shown]] for values in (fitted.a, fitted.b, fitted.c, fitted.shift))
    if np.median(a) < 0.2:
        return NotModelled("has items that hardly measure a common ability")
    if abs(fitted.focal_mean) > 3:
        return NotModelled("compares groups that hardly overlap in ability")

    scale = min(1, max(MAX_SMALLER, settings.min_group) / min(fitted.sizes))
    most = max(MAX_LARGER, settings.min_group)
    reference, focal = (min(round(size * scale), most) for size in fitted.sizes)
    if LR in settings.running and not settings.lr_balance_groups and max(fitted.sizes) * scale > 1.5 * most:
        return NotModelled("has very large, unequal groups that its settings do not balance")
    design = replace(fitted, a=a, b=b, c=c, shift=shift, sizes=(reference, focal))
    eligible = comparison.eligible[analyzed]
    replications = max(ITEMS_PER_RUN // len(a), 12)
    false_flags, moderate, large = error_rates(design, settings, replications, eligible=eligible)
    needed = _size_needed(design, moderate, settings, replications, eligible)
    capped = design.sizes != fitted.sizes
    return Trust(len(a), design.sizes, capped, design.focal_mean, false_flags, moderate, large, needed)


def _not_modelled(comparison: Comparison, analyzed: Bools) -> str | None:
    counts = comparison.counts
    if not analyzed.any():
        return "has no item that could be analyzed"
    in_largest_form = counts.people[0, analyzed, :, :, 0].sum(axis=(1, 3)) * (counts.forms[analyzed, :1] == 0)
    reasons = {
        "has partial-credit items": (counts.ranges[counts.forms[:, 0] >= 0] > 1).any(),
        "is matched on an outside score": counts.outside,
        "has sampling weights": not np.allclose(counts.weight, counts.people),
        "gives different items to different examinees": (
            in_largest_form < 0.95 * np.array(comparison.run.sizes)
        ).any(),
        f"has fewer than {ITEMS[0]} items that could be analyzed": analyzed.sum() < ITEMS[0],
        f"has more than {ITEMS[1]} items": analyzed.sum() > ITEMS[1],
        "is matched on fewer than 4 items": (counts.anchor[0] & analyzed).sum() < 4,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def error_rates(
    design: Design, settings: Settings, replications: int, *, seed: int = 1, eligible: Bools | bool = True
) -> tuple[float, float, float]:
    """False flags per test when no item has DIF, and the power for moderate and for large DIF."""
    # Moderate DIF is caught at a middling rate, which takes more replications to pin down.
    planted = _planted(design, MODERATE, 3 * replications), _planted(design, LARGE, replications)
    series = [[design] * replications, *planted]
    clean, moderate, large = (found[0] for found in simulate(series, [settings], seed, eligible=eligible))
    caught = [float(outcome.flagged[outcome.has_dif].mean()) for outcome in (moderate, large)]
    return float(clean.flagged.sum(axis=1).mean()), caught[0], caught[1]


def _planted(design: Design, size: float, replications: int) -> list[Design]:
    """Designs with DIF in a tenth of the items. All items take their turn, against each group alike."""
    items, rng, designs = len(design.a), np.random.default_rng(0), list[Design]()
    while len(designs) < replications:
        for chosen in np.array_split(rng.permutation(items), min(items, 10)):
            shift = np.zeros(items)
            shift[chosen] = size * (-1) ** np.arange(len(chosen))
            designs += [replace(design, shift=shift), replace(design, shift=-shift)]
    return designs[:replications]


def _size_needed(
    design: Design, power: float, settings: Settings, replications: int, eligible: Bools
) -> int | None:
    """Steps away from the present size until the power crosses the wanted one, and interpolates."""
    smallest = max(SMALLEST_SEARCHED, settings.min_group)
    size, enough = round(harmonic_mean(design.sizes)), power >= WANTED_POWER
    while size > smallest if enough else size < MAX_SMALLER:
        other = max(round(size / 2.5), smallest) if enough else min(round(size * 2.5), MAX_SMALLER)
        series = [_planted(replace(design, sizes=(other, other)), MODERATE, replications)]
        outcome = simulate(series, [settings], 1, eligible=eligible)[0][0]
        found = float(outcome.flagged[outcome.has_dif].mean())
        if (found >= WANTED_POWER) != enough:
            return int(float(f"{size * (other / size) ** ((WANTED_POWER - power) / (found - power)):.2g}"))
        size, power = other, found
    return size if enough else None
