"""A test's responses in, each comparison's results out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from difcore.arrays import Bools, thread_pool
from difcore.bundles import Bundle, assess_bundle
from difcore.counts.matching import sample_of
from difcore.counts.sample import Sample
from difcore.counts.table import Counts
from difcore.errors import InputError
from difcore.limits import Limits, limits_of
from difcore.plan import Pair, Plan
from difcore.purification import purify
from difcore.responses import Responses
from difcore.results import Row, results_table, worst_first
from difcore.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    """How a comparison's analysis went. Pairs of numbers are the reference and the focal group's.

    `sizes` leaves out those who did not reach the end; `unmatched` are among them, but share no form
    with the other group.
    """

    sizes: tuple[int, int]
    not_reached: tuple[int, int]
    unmatched: int
    passes: int
    floor_reached: bool
    settled: bool
    remark: str


@dataclass(frozen=True, eq=False)
class Comparison:
    """One reference group against one focal group. `items` has a row per item, in the file's order."""

    pair: Pair
    settings: Settings
    items: pd.DataFrame = field(repr=False)
    counts: Counts = field(repr=False)
    run: Run
    not_in_anchor: tuple[str, ...]
    bundles: tuple[Bundle, ...]

    @property
    def eligible(self) -> Bools:
        """The items that may join the anchor."""
        return _eligible(self.items["item"], self.not_in_anchor)

    @cached_property
    def limits(self) -> Limits:
        return limits_of(self.counts, self.eligible, self.settings)

    @cached_property
    def rows(self) -> dict[str, Row]:
        """Each item's row of the table, worst first."""
        records = cast("list[Row]", self.items.to_dict("records"))
        return {row["item"]: row for row in sorted(records, key=worst_first)}

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item: position for position, item in enumerate(self.items["item"])}

    @property
    def flagged(self) -> tuple[str, ...]:
        return self.with_verdict("flagged")

    def with_verdict(self, verdict: str) -> tuple[str, ...]:
        return tuple(item for item, row in self.rows.items() if row["verdict"] == verdict)

    def notes(self, reference: str, focal: str) -> list[str]:
        """What a reader of the results must know, in sentences that use these names for the groups."""
        run = self.run
        notes = [run.remark] * bool(run.remark) + self.limits.sentences()
        if any(run.not_reached):
            first, second = run.not_reached
            notes.append(
                f"Left out for not reaching the end: {first:,} of {reference}, {second:,} of {focal}."
            )
        if run.unmatched:
            notes.append(f"Examinees with too rare a set of items to be matched: {run.unmatched:,}.")
        if run.floor_reached:
            notes.append("So many items are flagged that some had to stay in the matching score.")
        if not run.settled:
            notes.append(f"The matching score did not settle; these are the results of pass {run.passes}.")
        return notes


@dataclass(frozen=True, eq=False)
class Analysis:
    comparisons: tuple[Comparison, ...]
    reading_notes: tuple[str, ...] = ()

    @cached_property
    def items(self) -> pd.DataFrame:
        """One row per comparison and item."""
        tables = [comparison.items for comparison in self.comparisons]
        return tables[0].copy(deep=False) if len(tables) == 1 else pd.concat(tables, ignore_index=True)

    @cached_property
    def bundles(self) -> pd.DataFrame:
        """One row per comparison and bundle."""
        numbers = ("beta", "se", "low", "high", "p")
        rows = [
            (
                each.name,
                *astuple(comparison.pair),
                len(each.items),
                *(getattr(each, name) for name in numbers),
            )
            for comparison in self.comparisons
            for each in comparison.bundles
        ]
        statistics = [f"sibtest_{name}" for name in numbers]
        return pd.DataFrame(rows, columns=["bundle", "group", "reference", "focal", "n_items", *statistics])

    @cached_property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.reading_notes)
        for comparison in self.comparisons:
            pair = comparison.pair
            names = f'"{pair.reference}"', f'"{pair.focal}"'
            notes += [f"{pair.group}, {' against '.join(names)}: {note}" for note in comparison.notes(*names)]
        return tuple(notes)


def for_each_pair(
    responses: Responses, plan: Plan, settings: Settings, work: Callable[[Sample, Pair], T]
) -> tuple[T, ...]:
    """A pair that can't be matched is not analyzed. Only if none can is that an error."""

    def one(pair: Pair) -> tuple[str, T]:
        sample = sample_of(responses, pair, settings.min_group)
        return sample.problem, work(sample, pair)

    # Threads pay only where the tables are large enough for NumPy to let go of Python's lock.
    if len(plan.pairs) > 1 and (len(responses.items) >= 100 or responses.examinees >= 100_000):
        with thread_pool() as pool:
            done = list(pool.map(one, plan.pairs))
    else:
        done = list(map(one, plan.pairs))
    if all(problem for problem, _ in done):
        raise InputError(done[0][0])
    return tuple(result for _, result in done)


def analyze_responses(responses: Responses, plan: Plan, settings: Settings) -> Analysis:
    comparisons = for_each_pair(
        responses, plan, settings, lambda sample, pair: compare(sample, pair, plan, settings)
    )
    left_out = (f"Rows left out ({reason}): {rows:,}." for reason, rows in responses.left_out.items() if rows)
    return Analysis(comparisons, (*responses.notes, *left_out))


def compare(sample: Sample, pair: Pair, plan: Plan, settings: Settings) -> Comparison:
    _check_names(plan.not_in_anchor, sample, "kept out of the matching score")
    for name, items in plan.bundles.items():
        _check_names(items, sample, f'in the bundle "{name}"')
    eligible = _eligible(sample.items, plan.not_in_anchor)
    if not eligible.any() and sample.level_scores is None:
        raise InputError(
            "Every item is kept out of the matching score. Leave some in, or name an outside score."
        )

    purified = purify(sample, settings, eligible)
    counts = purified.last.counts
    unmatched = sum(sample.sizes) - sum(len(form.group) for form in sample.forms) if sample.forms else 0
    loop = int(purified.passes[0]), bool(purified.floor_reached[0]), bool(purified.settled[0])
    return Comparison(
        pair,
        settings,
        results_table(sample.items, pair, purified, settings),
        counts,
        Run(sample.sizes, sample.not_reached, unmatched, *loop, sample.problem or sample.remark),
        plan.not_in_anchor,
        tuple(assess_bundle(name, items, sample, counts, settings) for name, items in plan.bundles.items()),
    )


def _eligible(items: Iterable[str], not_in_anchor: Sequence[str]) -> Bools:
    return np.array([item not in not_in_anchor for item in items])


def _check_names(names: Sequence[str], sample: Sample, role: str) -> None:
    for name in names:
        if name not in sample.items:
            raise InputError(f'"{name}" is {role}, but is not one of the items. Check its spelling.')
