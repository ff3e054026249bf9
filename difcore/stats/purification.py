"""The one loop that counts, estimates and rules, for a comparison or a batch of simulated ones."""

from dataclasses import dataclass

import numpy as np

from difcore.methods import LR, SIBTEST
from difcore.settings import Settings
from difcore.stats.arrays import Bools, Floats, Ints, Statistics
from difcore.stats.counts import Counts
from difcore.stats.logistic import logistic
from difcore.stats.mantel_haenszel import mantel_haenszel
from difcore.stats.rules import FLAGGED, Ruling, rule
from difcore.stats.sample import Sample
from difcore.stats.sibtest import anchor_by_form, sibtest
from difcore.stats.tally import count
from difcore.stats.threads import one_blas_thread

REPEATS = {"none": 0, "two-step": 1, "iterative": 10}
SMALLEST_ANCHOR = 4
CELLS_AT_ONCE = 240_000  # the methods' working arrays then stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Pass:
    counts: Counts
    statistics: Statistics
    ruling: Ruling


@dataclass(frozen=True, eq=False)
class Purified:
    """The last pass, the first pass's flags [batch, item], and how each batch's loop went."""

    last: Pass
    flagged_at_first: Bools
    passes: Ints
    floor_reached: Bools
    settled: Bools


def one_pass(sample: Sample, anchor: Bools, settings: Settings) -> Pass:
    with one_blas_thread():
        counts = count(sample, anchor)
        totals, step = anchor_by_form(counts, anchor), CELLS_AT_ONCE // counts.people[:, 0].size + 1
        starts = range(0, len(sample.items), step)
        parts = [
            _statistics(counts.of_items(slice(start, start + step)), totals, settings) for start in starts
        ]
    statistics = {name: np.hstack([part[name] for part in parts]) for name in parts[0]}
    return Pass(counts, statistics, rule(statistics, counts, settings))


def _statistics(counts: Counts, anchor: tuple[Floats, Floats], settings: Settings) -> Statistics:
    statistics = mantel_haenszel(counts)
    if SIBTEST in settings.running:
        statistics |= sibtest(counts, anchor, settings)
    if LR in settings.running:
        statistics |= logistic(counts, settings)
    return statistics


def purify(sample: Sample, settings: Settings, eligible: Bools | bool = True) -> Purified:
    """Repeats the analysis without the flagged items in the anchor. Only `eligible` items ever join it."""
    outside = sample.level_scores is not None
    allowed = np.asarray(sample.form_items.any(axis=0) & eligible & (not outside))
    anchors = [np.tile(allowed, (sample.batch, 1))]
    last = one_pass(sample, anchors[0], settings)
    flagged_at_first = last.ruling.verdict == FLAGGED
    active, passes = np.arange(sample.batch), np.ones(sample.batch, dtype=int)
    floor_reached, settled = np.zeros(sample.batch, dtype=bool), np.ones(sample.batch, dtype=bool)

    repeats = 0 if outside else REPEATS[settings.purify]
    rounds = repeats + 1 if repeats > 1 else repeats  # the extra round only asks whether the loop settled
    for repeat in range(rounds):
        proposed, floor_reached[active] = _next_anchor(last.ruling.severity, allowed, sample, settings)
        settled[active] = (proposed == anchors[-1][active]).all(axis=1) | (settings.purify == "two-step")
        new = ~np.any([(proposed == anchor[active]).all(axis=1) for anchor in anchors], axis=0)
        if repeat == repeats or not new.any():
            break
        active = active[new]
        anchors.append(anchors[-1].copy())
        anchors[-1][active] = proposed[new]
        passes[active] += 1
        last = one_pass(sample.part(active), anchors[-1][active], settings)

    if len(last.counts.anchor) < sample.batch:
        last = one_pass(sample, anchors[-1], settings)
    return Purified(last, flagged_at_first, passes, floor_reached, settled)


def _next_anchor(severity: Floats, allowed: Bools, sample: Sample, settings: Settings) -> tuple[Bools, Bools]:
    """The allowed items less the flagged, most severe first, down to each floor; and whether one was met."""
    # A form of a few strays has no floor, or it would keep flagged items in everyone's anchor.
    sizeable = [len(form.group) >= settings.min_group for form in sample.forms]
    floored = np.vstack([allowed, sample.form_items[sizeable] & allowed])
    lengths = floored.sum(axis=1)
    room = np.tile(lengths - np.maximum((lengths + 1) // 2, SMALLEST_ANCHOR), (len(severity), 1))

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
