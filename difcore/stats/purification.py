"""The one loop that counts, estimates and rules, for a comparison or a batch of simulated ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from difcore.methods import LR, MODEL_COLUMNS, SIBTEST
from difcore.settings import Settings
from difcore.stats.ability import AbilityModel, ability_model
from difcore.stats.arrays import Bools, Floats, Ints, Statistics
from difcore.stats.counts import Counts, ItemCounts, by_range
from difcore.stats.logistic import logistic
from difcore.stats.mantel_haenszel import mantel_haenszel
from difcore.stats.rules import FLAGGED, Ruling, rule
from difcore.stats.sample import Sample
from difcore.stats.sibtest import anchor_by_form, sibtest
from difcore.stats.tally import count
from difcore.stats.threads import one_blas_thread

# The model's anchor settles at once. Its repeats are for where its fit fails.
REPEATS = {"none": 0, "two-step": 1, "iterative": 10, "model": 10}
SMALLEST_ANCHOR = 4
MOST_UNPOOLED_ITEMS, POOLED_LEVELS = 200, 100
CELLS_AT_ONCE = 240_000  # the methods' working arrays then stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Pass:
    counts: Counts
    statistics: Statistics
    ruling: Ruling


@dataclass(frozen=True, eq=False)
class Purified:
    """The last pass, the first pass's flags [batch, item], how each batch's loop went, and its model."""

    last: Pass
    flagged_at_first: Bools
    passes: Ints
    floor_reached: Bools
    settled: Bools
    models: tuple[AbilityModel | None, ...]


def one_pass(sample: Sample, anchor: Bools, checks: Statistics, settings: Settings) -> Pass:
    """`checks` are the ability model's statistics."""
    statistics = defaultdict[str, Floats](lambda: np.empty(anchor.shape))
    with one_blas_thread():
        counts = count(sample, anchor, _band(sample) if settings.pool_scores else 1)
        totals, row = anchor_by_form(counts, anchor), counts.people[:, 0].size
        for items in by_range(sample.ranges, lambda categories: CELLS_AT_ONCE // (categories * row) + 1):
            for name, values in _statistics(counts.of_items(items), totals, settings).items():
                statistics[name][:, items] = values
    found = {**statistics, **checks}
    return Pass(counts, found, rule(found, counts, settings))


def _band(sample: Sample) -> int:
    """How many neighbouring sums make one level."""
    if (
        sample.level_scores is not None
        or min((len(form.items) for form in sample.forms), default=0) <= MOST_UNPOOLED_ITEMS
    ):
        return 1
    return min(int(sample.ranges[form.items].sum()) for form in sample.forms) // POOLED_LEVELS


def _statistics(counts: ItemCounts, anchor: tuple[Floats, Floats], settings: Settings) -> Statistics:
    statistics = mantel_haenszel(counts)
    if SIBTEST in settings.running:
        statistics |= sibtest(counts, anchor, settings)
    if LR in settings.running:
        statistics |= logistic(counts, settings)
    return statistics


def purify(sample: Sample, settings: Settings, eligible: Bools | bool = True) -> Purified:
    """Repeats the analysis without the items with DIF in the anchor. Only `eligible` items join it."""
    outside = sample.level_scores is not None
    allowed = np.asarray(sample.form_items.any(axis=0) & eligible & (not outside))
    anchors = [np.tile(allowed, (sample.batch, 1))]
    models = fit_models(sample, allowed, settings) if settings.uses_model else (None,) * sample.batch
    checks, leaving = _from_models(models, len(sample.items))
    by_model = np.array([settings.purify == "model" and model is not None for model in models])
    last = one_pass(sample, anchors[0], checks, settings)
    flagged_at_first = last.ruling.verdict == FLAGGED
    active, passes = np.arange(sample.batch), np.ones(sample.batch, dtype=int)
    floor_reached, settled = np.zeros(sample.batch, dtype=bool), np.ones(sample.batch, dtype=bool)

    repeats = 0 if outside else REPEATS[settings.purify]
    rounds = repeats + 1 if repeats > 1 else repeats  # the extra round only asks whether the loop settled
    for repeat in range(rounds):
        severity = np.where(by_model[active, None], leaving[active], last.ruling.severity)
        proposed, floor_reached[active] = _next_anchor(severity, by_model[active], allowed, sample, settings)
        settled[active] = (proposed == anchors[-1][active]).all(axis=1) | (settings.purify == "two-step")
        new = ~np.any([(proposed == anchor[active]).all(axis=1) for anchor in anchors], axis=0)
        if repeat == repeats or not new.any():
            break
        active = active[new]
        anchors.append(anchors[-1].copy())
        anchors[-1][active] = proposed[new]
        passes[active] += 1
        own = {name: values[active] for name, values in checks.items()}
        last = one_pass(sample.part(active), anchors[-1][active], own, settings)

    if len(last.counts.anchor) < sample.batch:
        last = one_pass(sample, anchors[-1], checks, settings)
    return Purified(last, flagged_at_first, passes, floor_reached, settled, models)


def fit_models(sample: Sample, eligible: Bools, settings: Settings) -> tuple[AbilityModel | None, ...]:
    """One for each batch. There is none under an outside score, or where no item can be analyzed."""
    eligible = eligible & (sample.seen.min(axis=1) >= settings.min_group)
    if sample.level_scores is not None or not sample.forms or not eligible.any():
        return (None,) * sample.batch
    return tuple(ability_model(sample, batch, eligible) for batch in range(sample.batch))


def _from_models(models: Sequence[AbilityModel | None], items: int) -> tuple[Statistics, Floats]:
    """Their statistics, and the gaps of the items that are to leave the anchor; all [batch, item]."""
    none = np.full(items, np.nan)
    checks = {
        name: np.stack([model.statistics[name] if model else none for model in models])
        for name in MODEL_COLUMNS
    }
    apart = np.stack([model.apart if model else np.zeros(items, bool) for model in models])
    return checks, np.where(apart, np.abs(checks["model_gap"]), 0)


def _next_anchor(
    severity: Floats, by_model: Bools, allowed: Bools, sample: Sample, settings: Settings
) -> tuple[Bools, Bools]:
    """The allowed items less the flagged, most severe first, down to each floor; and whether one was met."""
    # A form of a few strays has no floor, or it would keep flagged items in everyone's anchor.
    sizeable = [len(form.group) >= settings.min_group for form in sample.forms]
    floored = np.vstack([allowed, sample.form_items[sizeable] & allowed])
    lengths = floored.sum(axis=1)
    smallest = np.where(by_model[:, None], np.minimum(SMALLEST_ANCHOR, lengths - 2), SMALLEST_ANCHOR)
    room = lengths - np.maximum((lengths + 1) // 2, smallest)

    flagged = (severity > 0) & allowed
    by_name = np.broadcast_to(np.argsort(np.argsort(sample.items)), severity.shape)  # breaks ties
    order = np.lexsort((by_name, -np.where(flagged, severity, 0)))
    anchor, batch = np.tile(allowed, (len(severity), 1)), np.arange(len(severity))
    for item in order.T[: flagged.sum(axis=1).max()]:
        within = floored[:, item].T
        goes = flagged[batch, item] & ((room > 0) | ~within).all(axis=1)
        anchor[batch, item] &= ~goes
        room -= within & goes[:, None]
    return anchor, np.count_nonzero(anchor & flagged, axis=1) > 0
