"""Can these flags be trusted? Simulates tests from a comparison's ability model, under its settings."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from difcore.methods import LR
from difcore.notes import Note
from difcore.settings import Settings
from difcore.simulation.model import LARGE, MODERATE, D, Design
from difcore.simulation.outcome import Calls
from difcore.simulation.study import Progress, simulate
from difcore.stats.analysis import Comparison
from difcore.stats.arrays import Bools

# The size needed is given as the range over which the power lies in this one, around four in five.
WANTED_POWER = (0.72, 0.88)
ITEMS = (5, 200)  # for each examinee
ITEMS_PER_RUN = 640  # test length × replications
# Flags hang on effect sizes well before so many see an item, so more examinees would only cost time.
MAX_SMALLER, MAX_LARGER = 4000, 12_000
LADDER = (100, 300, 1000, MAX_SMALLER)


@dataclass(frozen=True)
class Trust:
    """`false_flags` is per test of `items` items, none with DIF. `moderate` and `large` are power.

    `size_needed` is a range for two equal groups, whose ends are None beyond `largest_tried`. `sizes` are the
    groups as simulated, which `capped` says are smaller than the real ones.
    """

    items: int
    sizes: tuple[int, int]
    capped: bool
    ability_gap: float
    false_flags: float
    moderate: float
    large: float
    size_needed: tuple[int | None, ...]
    largest_tried: int


def trust_of(comparison: Comparison, progress: Progress | None = None) -> Trust | Note:
    """The check's result, which is seeded; or why there is none."""
    return why_no_check(comparison) or _check(comparison, progress or (lambda done: None))


def why_no_check(comparison: Comparison) -> Note | None:
    layout, model, settings = comparison.layout, comparison.model, comparison.settings
    analyzed = _analyzed(comparison)
    if layout.outside:
        return Note("untrusted_outside")
    if not analyzed.any():
        return Note("untrusted_empty")
    if model is None:
        return Note("untrusted_unfitted")
    length = layout.items_seen(np.flatnonzero(analyzed).tolist())
    smaller, larger = sorted(comparison.run.sizes)
    reasons = {
        "untrusted_length": not ITEMS[0] <= length <= ITEMS[1],
        "untrusted_unrelated": np.median(model.items.slope[analyzed]) < 0.2 * D,
        "untrusted_unbalanced": LR in settings.running
        and not settings.lr_balance_groups
        and larger * min(1, MAX_SMALLER / smaller) > 1.5 * MAX_LARGER,
    }
    return next(
        (Note(kind, fewest=ITEMS[0], most=ITEMS[1]) for kind, applies in reasons.items() if applies), None
    )


def _analyzed(comparison: Comparison) -> Bools:
    analyzed = (comparison.table["verdict"] != "not analyzed").to_numpy()
    return np.asarray(analyzed & ~np.isnan(comparison.model.gap) if comparison.model else analyzed)


def design_of(comparison: Comparison) -> Design:
    """The comparison's test without its DIF, in units of the groups' mean SD of ability."""
    layout, model, analyzed = comparison.layout, comparison.model, _analyzed(comparison)
    assert model is not None
    abilities = model.abilities(np.linspace(0.001, 0.999, 500))
    unit = model.spreads.mean()
    slope, guessing, intercepts, points = (part[analyzed] for part in astuple(model.items))
    cuts = np.where(points > 0, -intercepts / (slope[:, None] * unit), np.inf)

    used = layout.booklets[:, analyzed].any(axis=1)
    booklets, sizes = layout.booklets[used][:, analyzed], layout.sizes[used]
    # Lognormal weights with this SD have the same effective size.
    weight_sds = np.sqrt(
        np.log(layout.seen[analyzed].sum(axis=0) / layout.effective[analyzed].sum(axis=0))
    ).round(2)
    return Design(
        *(slope * unit / D, cuts[:, 0], guessing, np.zeros(len(slope)), comparison.run.sizes),
        steps=cuts[:, 1:] - cuts[:, :1] if np.isfinite(cuts[:, 1:]).any() else None,
        abilities=abilities / unit,
        booklets=None if booklets.all() else booklets,
        shares=sizes / sizes.sum(),
        routed=layout.routed,
        weight_sds=(float(weight_sds[0]), float(weight_sds[1])),
    )


def _check(comparison: Comparison, progress: Progress) -> Trust:
    settings, real, analyzed = comparison.settings, design_of(comparison), _analyzed(comparison)
    assert comparison.model is not None
    eligible, replications = comparison.eligible[analyzed], min(max(ITEMS_PER_RUN // len(real.a), 5), 30)
    spread = len(real.a) / comparison.layout.items_seen(np.flatnonzero(analyzed).tolist())  # over booklets
    smaller, larger = (max(round(most * spread), settings.min_group) for most in (MAX_SMALLER, MAX_LARGER))
    reference, focal = (min(round(size * min(1, smaller / min(real.sizes))), larger) for size in real.sizes)
    design = replace(real, sizes=(reference, focal))
    rates = error_rates(
        design, settings, replications, eligible=eligible, progress=lambda done: progress(done / 2)
    )

    ladder, powers = [float(f"{size * spread:.2g}") for size in LADDER], list[float]()
    for size in map(round, ladder):
        series = [_planted(replace(design, sizes=(size, size)), MODERATE, replications // 2)]
        powers.append(_power(simulate(series, [settings], 1, eligible=eligible)[0][0]))
        progress(0.5 + len(powers) / len(ladder) / 2)
        if powers[-1] >= WANTED_POWER[-1]:
            break
    needed = tuple(_size_for(power, ladder, powers) for power in WANTED_POWER)
    about = len(real.a), design.sizes, design.sizes != real.sizes, comparison.model.ability_gap
    return Trust(*about, *rates, needed, round(ladder[-1]))


def error_rates(
    design: Design, settings: Settings, replications: int, seed: int = 1, **options: Any
) -> tuple[float, float, float]:
    """False flags per test when no item has DIF, and the power for moderate and for large DIF."""
    series = [
        [design] * replications,
        _planted(design, MODERATE, replications),
        _planted(design, LARGE, replications // 2),
    ]
    clean, moderate, large = (found[0] for found in simulate(series, [settings], seed, **options))
    return float(clean.flagged.sum(axis=1).mean()), _power(moderate), _power(large)


def _power(calls: Calls) -> float:
    return float(calls.flagged[calls.has_dif].mean())


def _planted(design: Design, size: float, replications: int) -> list[Design]:
    """Designs with DIF in a fifth of the items. All items take their turn, against each group alike."""
    items, rng, designs = len(design.a), np.random.default_rng(0), list[Design]()
    while len(designs) < replications:
        turns = np.array_split(rng.permutation(items), 5)
        for sign, chosen in product((1, -1), turns):
            shift = np.zeros(items)
            shift[chosen] = sign * size * (-1) ** np.arange(len(chosen))
            designs.append(replace(design, shift=shift))
    return designs[:replications]


def _size_for(wanted: float, sizes: Sequence[float], powers: Sequence[float]) -> int | None:
    """The size, to two digits, at which the power first reaches the wanted one."""
    reached = next((at for at, power in enumerate(powers) if power >= wanted), None)
    if reached is None:
        return None
    around = slice(max(reached - 1, 0), reached + 1)
    return int(float(f"{np.exp(np.interp(wanted, powers[around], np.log(sizes[around]))):.2g}"))
