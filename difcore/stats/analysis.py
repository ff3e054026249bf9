"""A test's responses in, each comparison's results out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.notes import PYTHON, Note, Wording
from difcore.responses import Responses, rows_left_out
from difcore.settings import Settings
from difcore.stats.ability import AbilityModel
from difcore.stats.arrays import Bools
from difcore.stats.bundles import Bundle, assess_bundle
from difcore.stats.cautions import cautions
from difcore.stats.counts import Counts
from difcore.stats.layout import Layout
from difcore.stats.matching import sample_of
from difcore.stats.plan import Pair, Plan
from difcore.stats.purification import purify
from difcore.stats.results import Row, item_notes, results_table, worst_first
from difcore.stats.sample import Sample
from difcore.stats.threads import thread_pool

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
    remark: Note | None


@dataclass(frozen=True, eq=False)
class Comparison:
    """One reference group against one focal group. `table` has a row per item, in the file's order.

    What is handed out has no `counts`, and keeps only their layout.
    """

    pair: Pair
    settings: Settings
    table: pd.DataFrame = field(repr=False)
    item_notes: Mapping[str, tuple[Note, ...]] = field(repr=False)
    counts: Counts | None = field(repr=False)
    run: Run
    not_in_anchor: tuple[str, ...]
    bundles: tuple[Bundle, ...]
    model: AbilityModel | None = field(repr=False)
    field_test: tuple[str, ...] = ()
    kept_layout: Layout | None = field(default=None, repr=False)

    @cached_property
    def layout(self) -> Layout:
        if self.counts is None:
            assert self.kept_layout
            return self.kept_layout
        found = cautions(self.counts, self.eligible, self.settings, checked=self.checked)
        return Layout.of(self.counts, found)

    @property
    def eligible(self) -> Bools:
        """The items that may join the anchor."""
        return _eligible(self.table["item"], self.not_in_anchor)

    @property
    def operational(self) -> Bools:
        """The items that count towards the total score."""
        return _eligible(self.positions, self.field_test)

    @cached_property
    def rows(self) -> dict[str, Row]:
        """Each item's row of the table, worst first."""
        names = self.table.columns.tolist()
        records = (dict(zip(names, row, strict=True)) for row in self.table.to_numpy(object).tolist())
        return {row["item"]: row for row in sorted(records, key=worst_first)}

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """The table as arrays, worst first. Over many comparisons, that is far quicker."""
        rows = list(self.rows.values())
        return dict(
            zip(rows[0], map(np.array, zip(*(row.values() for row in rows), strict=True)), strict=True)
        )

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item: position for position, item in enumerate(self.table["item"].tolist())}

    @cached_property
    def flagged(self) -> tuple[str, ...]:
        return self.with_verdict("flagged")

    @cached_property
    def unconfirmed(self) -> tuple[str, ...]:
        return self.with_verdict("unconfirmed")

    @property
    def checked(self) -> bool:
        """Did the ability check run?"""
        return self.settings.ability_check and self.model is not None

    def with_verdict(self, verdict: str) -> tuple[str, ...]:
        return tuple(item for item, row in self.rows.items() if row["verdict"] == verdict)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What a reader of the results must know. To be worded with the names `reference` and `focal`."""
        run, settings = self.run, self.settings
        notes = list(self.layout.cautions)
        analyzed = (self.table["verdict"] != "not analyzed").any()
        if settings.uses_model and analyzed and not (self.model or self.layout.outside):
            notes.append(Note("model_failed", purified=settings.purify == "model"))
        if any(run.not_reached):
            notes.append(Note("not_reached", n_reference=run.not_reached[0], n_focal=run.not_reached[1]))
        if run.unmatched:
            notes.append(Note("unmatched", examinees=run.unmatched))
        if run.floor_reached:
            notes.append(Note("floor_reached"))
        if not run.settled:
            notes.append(Note("not_settled", passes=run.passes))
        return (run.remark, *notes) if run.remark else tuple(notes)

    @property
    def quoted(self) -> dict[str, str]:
        """The groups' labels as the command and Python show them."""
        return {"reference": f'"{self.pair.reference}"', "focal": f'"{self.pair.focal}"'}

    def items(self, names: Mapping[str, str]) -> pd.DataFrame:
        """The table with its column `note`, which calls the groups `reference` and `focal` by these names."""
        notes = [
            " ".join(PYTHON.words(note, **names) for note in self.item_notes.get(item, ()))
            for item in self.table["item"].tolist()
        ]
        table = self.table.copy(deep=False)
        table.insert(list(table.columns).index("favors") + 1, "note", notes)
        return table


@dataclass(frozen=True, eq=False)
class Analysis:
    comparisons: tuple[Comparison, ...]
    reading_notes: tuple[Note, ...] = ()

    @cached_property
    def items(self) -> pd.DataFrame:
        """One row per comparison and item."""
        tables = [comparison.items(comparison.quoted) for comparison in self.comparisons]
        return tables[0] if len(tables) == 1 else pd.concat(tables, ignore_index=True)

    @cached_property
    def bundles(self) -> pd.DataFrame:
        """One row per comparison and bundle."""
        rows = [
            (
                each.name,
                *astuple(comparison.pair),
                len(each.items),
                each.beta,
                each.se,
                each.low,
                each.high,
                each.p,
            )
            for comparison in self.comparisons
            for each in comparison.bundles
        ]
        statistics = [f"sibtest_{name}" for name in ("beta", "se", "low", "high", "p")]
        return pd.DataFrame(rows, columns=["bundle", "group", "reference", "focal", "n_items", *statistics])

    @cached_property
    def notes(self) -> list[str]:
        return self.sentences(PYTHON)

    def sentences(self, wording: Wording) -> list[str]:
        """The notes from reading, and then each comparison's."""
        sentences = list(map(wording.words, self.reading_notes))
        for comparison in self.comparisons:
            about = "{0}, {reference} against {focal}".format(comparison.pair.group, **comparison.quoted)
            sentences += [f"{about}: {wording.words(note, **comparison.quoted)}" for note in comparison.notes]
        return sentences


def for_each_pair(
    responses: Responses, plan: Plan, settings: Settings, work: Callable[[Sample, Pair], T]
) -> tuple[T, ...]:
    """Does the work on each pair's sample. It is an error only if no pair at all can be matched."""

    def one(pair: Pair) -> tuple[Note | None, T]:
        sample = sample_of(responses, pair, settings.min_group)
        return sample.problem, work(sample, pair)

    # Threads pay only where the tables are large enough for NumPy to let go of Python's lock.
    if len(plan.pairs) > 1 and (len(responses.items) >= 100 or responses.examinees >= 100_000):
        with thread_pool() as pool:
            done = list(pool.map(one, plan.pairs))
    else:
        done = list(map(one, plan.pairs))
    problems = [problem for problem, _ in done if problem]
    if len(problems) == len(done):
        raise InputError(problems[0].kind, **problems[0].facts)
    return tuple(result for _, result in done)


def analyze_responses(responses: Responses, plan: Plan, settings: Settings) -> Analysis:
    comparisons = for_each_pair(
        responses, plan, settings, lambda sample, pair: compare(sample, pair, plan, settings)
    )
    return Analysis(comparisons, (*responses.notes, *rows_left_out(responses.left_out)))


def compare(sample: Sample, pair: Pair, plan: Plan, settings: Settings) -> Comparison:
    eligible = _eligible(sample.items, plan.kept_out)
    if not eligible.any() and sample.level_scores is None:
        raise InputError("no_anchor")

    purified = purify(sample, settings, eligible)
    counts = purified.last.counts
    unmatched = sum(sample.sizes) - sum(len(form.group) for form in sample.forms) if sample.forms else 0
    loop = int(purified.passes[0]), bool(purified.floor_reached[0]), bool(purified.settled[0])
    return Comparison(
        pair,
        settings,
        results_table(sample.items, pair, purified, settings),
        item_notes(sample.items, purified.last, settings),
        counts,
        Run(sample.sizes, sample.not_reached, unmatched, *loop, sample.problem or sample.remark),
        plan.kept_out,
        tuple(assess_bundle(name, items, sample, counts, settings) for name, items in plan.bundles.items()),
        purified.models[0],
        plan.field_test,
    )


def _eligible(items: Iterable[str], not_in_anchor: Sequence[str]) -> Bools:
    return np.array([item not in not_in_anchor for item in items])
