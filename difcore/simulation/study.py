"""Runs a study: every condition's replications, in batches, under each of its settings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from difcore.choices import check, choice
from difcore.errors import InputError
from difcore.settings import Settings
from difcore.simulation.model import PAIR, Design
from difcore.simulation.outcome import VERDICT, Calls
from difcore.stats.arrays import Bools
from difcore.stats.matching import sample_of
from difcore.stats.sample import Sample
from difcore.stats.threads import thread_pool

MAX_REPLICATIONS = 10_000
MAX_WORK = 10**10  # in the units of _work: a few minutes
MODEL_WORK = 6  # times that of an analysis without the ability model
WORK_AT_ONCE = 6_000_000


Progress = Callable[[float], object]
Labels = Mapping[str, str | float]


@dataclass(frozen=True, eq=False)
class Condition:
    """With `redraw`, which takes a seed, each replication has a test of its own, shaped like `design`."""

    labels: Labels
    design: Design
    redraw: Callable[[int], Design] | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """Conditions to simulate, and `settings` that are all tried on the same data sets."""

    conditions: tuple[Condition, ...]
    settings: Mapping[str, Settings]
    replications: int = choice(
        100, "Replications", "How many tests to simulate for each condition.", bounds=(1, MAX_REPLICATIONS)
    )
    seed: int = choice(1, "Seed", "The same seed always gives the same result.", bounds=(0, 2**32 - 1))

    def __post_init__(self) -> None:
        if not self.settings:
            raise InputError("no_settings")
        check(self)
        smallest = min(min(condition.design.sizes) for condition in self.conditions)
        if smallest < (needed := max(settings.min_group for settings in self.settings.values())):
            raise InputError("group_too_small", size=smallest, needed=needed)
        cost = sum(MODEL_WORK if settings.uses_model else 1 for settings in self.settings.values())
        work = cost * sum(_work(condition.design) for condition in self.conditions)
        if self.replications > (room := MAX_WORK // work):
            raise InputError("study_too_large", replications=self.replications, room=room)


@dataclass(frozen=True, eq=False)
class Results:
    """What a study found: `outcomes[condition][name of the settings]`."""

    study: Study
    outcomes: tuple[Mapping[str, Calls], ...]

    def __iter__(self) -> Iterator[tuple[Labels, str, Calls]]:
        for condition, outcomes in zip(self.study.conditions, self.outcomes, strict=True):
            for name, outcome in outcomes.items():
                yield condition.labels, name, outcome

    def rates(self) -> pd.DataFrame:
        """A row per condition, settings and method; the method "verdict" is the settings' flag rule."""
        return pd.DataFrame(
            {**labels, "settings": name, "method": method, **outcome.rates(outcome.flags(method))}
            for labels, name, outcome in self
            for method in (*(each.name for each in self.study.settings[name].classed), VERDICT)
        )

    def verdict_rates(self) -> pd.DataFrame:
        rates = self.rates()
        return rates[rates.pop("method") == VERDICT].reset_index(drop=True)


def run(study: Study, progress: Progress | None = None, threads: int | None = None) -> Results:
    """Runs the study. `progress` hears the share done, and cancels the run by raising."""
    seeds = range(study.seed * MAX_REPLICATIONS, study.seed * MAX_REPLICATIONS + study.replications)
    series = [
        [each.redraw(seed) if each.redraw else each.design for seed in seeds] for each in study.conditions
    ]
    found = simulate(series, list(study.settings.values()), study.seed, progress=progress, threads=threads)
    return Results(study, tuple(dict(zip(study.settings, each, strict=True)) for each in found))


def simulate(
    series: Sequence[Sequence[Design]],
    settings: Sequence[Settings],
    seed: int,
    *,
    eligible: Bools | bool = True,
    progress: Progress | None = None,
    threads: int | None = None,
) -> list[list[Calls]]:
    """Outcomes [series][settings] of one data set per design. The designs of a series have one shape.

    Each data set has its own random stream, and batches depend on the design alone, so the number of
    threads changes nothing.
    """

    def analyze(number: int, batch: range) -> list[Calls]:
        designs = series[number][batch.start : batch.stop]
        if designs[0].is_plain:
            scores = np.stack([each.draw(seed, number, at) for at, each in zip(batch, designs, strict=True)])
            sample = Sample.complete(designs[0].items, scores, designs[0].sizes[0])
        else:
            sample = sample_of(designs[0].responses(seed, number, batch.start), PAIR, settings[0].min_group)
        has_dif = np.stack([design.has_dif for design in designs])
        return [Calls.of(sample, has_dif, each, eligible) for each in settings]

    jobs = [(number, batch) for number, designs in enumerate(series) for batch in _batches(designs)]
    parts: list[list[list[Calls]]] = [[] for _ in series]
    with thread_pool(threads) as pool:
        futures = [pool.submit(analyze, *job) for job in jobs]
        for done, ((number, _), future) in enumerate(zip(jobs, futures, strict=True), start=1):
            parts[number].append(future.result())
            if progress:
                progress(done / len(jobs))
    return [[Calls.pooled(batches) for batches in zip(*part, strict=True)] for part in parts]


def _work(design: Design) -> int:
    """One replication's cost. Fitting an item at one score level takes about as long as 100 responses."""
    return len(design.a) * (sum(design.sizes) + 100 * len(design.a))


def _batches(designs: Sequence[Design]) -> list[range]:
    count = len(designs)
    if designs[0].is_plain:
        count = min(-(-count * _work(designs[0]) // WORK_AT_ONCE), count)
    return [range(len(designs) * at // count, len(designs) * (at + 1) // count) for at in range(count)]
