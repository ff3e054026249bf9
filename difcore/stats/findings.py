"""Everything that the dashboard shows of one comparison, and the part of it that may be handed out."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from difcore.responses import Responses
from difcore.settings import Settings
from difcore.stats.analysis import Comparison, compare, for_each_pair
from difcore.stats.answers import count_options, count_totals, difficulty_and_discrimination, omit_rates
from difcore.stats.arrays import Bools, Floats, divide
from difcore.stats.bundles import Bundle, assess_bundle
from difcore.stats.counts import Counts, Moments
from difcore.stats.curves import Curves, banded
from difcore.stats.matching import sample_of
from difcore.stats.plan import Pair, Plan
from difcore.stats.purification import fit_models
from difcore.stats.removal import Remainder
from difcore.stats.sample import Sample
from difcore.stats.sibtest import anchor_by_form, coefficient_alpha
from difcore.stats.sketch import FEWEST, Sketches, Subject, in_steps, sketch
from difcore.stats.tally import count
from difcore.version import __version__


@dataclass(frozen=True, eq=False)
class Totals:
    """Each group's total scores on the items it saw: `shares[group, score]`, and the rest [group].

    `reliability` is coefficient alpha, averaged over the forms.
    """

    shares: Floats | None
    mean: Floats
    sd: Floats
    reliability: Floats


@dataclass(frozen=True, eq=False)
class Options:
    """`weight[item, option, group, level]` sums those who chose each of the options in `names[item]`."""

    names: tuple[tuple[str, ...], ...]
    keys: tuple[tuple[str, ...], ...]
    weight: Floats


@dataclass(frozen=True, eq=False)
class Findings:
    """`net_effect` takes the flagged items as one bundle. `omit_rates` is [item, group].

    `version` is that of the program that made them. The last three fields stand in for the rows and the
    count tables, where those were dropped: `kept_figures` is [item, difficulty or discrimination, group].
    A curve is in bands of `width` score levels; with no width, or no count table, it is a sketch.
    """

    comparison: Comparison
    totals: Totals
    omit_rates: Floats
    options: Options | None
    net_effect: Bundle | None
    version: str = __version__
    remainders: tuple[Remainder, ...] = ()
    sketches: Sketches | None = None
    kept_figures: Floats | None = None

    def difficulty_and_discrimination(self, item: str) -> Floats:
        position, counts = self.comparison.positions[item], self.comparison.counts
        if counts:
            return np.array(difficulty_and_discrimination(counts, position))
        assert self.kept_figures is not None
        return np.asarray(self.kept_figures[position])

    def curves(self, item: str, width: int | None = None) -> Curves:
        if (counts := self.comparison.counts) is None:
            kept = self._kept(("item", item, ""))
            assert kept
            return kept
        position = self.comparison.positions[item]
        points = int(counts.ranges[position])
        strata = counts.of_items([position]).moments[0, 0]
        return _drawn(strata, counts.score, width, points, binary=points == 1)

    def bundle_curves(self, name: str, width: int | None = None) -> Curves | None:
        """The bundle's summed score, along the matching score without it. Format 1 did not keep that."""
        bundle = next(each for each in self.comparison.bundles if each.name == name)
        if (counts := self.comparison.counts) is None or bundle.levels is None:
            return self._kept(("bundle", bundle.name, ""))
        steps = np.arange(bundle.levels.people.shape[-1], dtype=float)
        score = np.interp(steps, np.arange(len(counts.score)), counts.score) if counts.outside else steps
        points = max((counts.ranges[self.comparison.positions[item]] for item in bundle.items), default=1)
        return _drawn(bundle.levels, score, width and width * counts.band, int(points), binary=False)

    def wrong_options(self, item: str, width: int | None = None, most: int = 6) -> dict[str, Curves]:
        """The share of each group that chose each wrong option, the most popular options first."""
        if (counts := self.comparison.counts) is None or self.options is None:
            subjects = self.sketches.subjects if self.sketches else ()
            return {
                own[2]: kept for own in subjects if own[:2] == ("option", item) and (kept := self._kept(own))
            }
        position = self.comparison.positions[item]
        names, everyone = (
            self.options.names[position],
            counts.of_items([position]).moments[0, 0].summed(1)[:, None],
        )
        chosen = self.options.weight[position, : len(names), :, None]
        wrong = [
            option
            for option in np.argsort(-chosen.sum(axis=(1, 2, 3)), kind="stable")
            if names[option] not in self.options.keys[position] and chosen[option].any()
        ]
        curves = {}
        for option in wrong[:most]:
            choosing = replace(everyone, total=chosen[option], squares=chosen[option])
            curves[names[option]] = _drawn(choosing, counts.score, width, 1, binary=True)
        return curves

    def results_only(self) -> Self:
        """Without any count table, curve or figure of single items' answers."""
        whole = self.comparison
        bundles = tuple(replace(bundle, levels=None) for bundle in whole.bundles)
        return replace(
            self,
            comparison=replace(whole, counts=None, kept_layout=whole.layout, bundles=bundles),
            totals=replace(self.totals, shares=None),
            options=None,
            net_effect=self.net_effect and replace(self.net_effect, levels=None),
            sketches=None,
            kept_figures=None,
        )

    def to_file(self) -> Self:
        """The results, without what describes a group of fewer than five."""
        results, few = self.results_only(), self.comparison.layout.effective < FEWEST
        described = {
            name: np.where(few.all(axis=0), np.nan, getattr(self.totals, name))
            for name in ("mean", "sd", "reliability")
        }
        return replace(
            results, totals=Totals(None, **described), omit_rates=np.where(few, np.nan, self.omit_rates)
        )

    def to_hand_out(self) -> Self:
        """What is filed, with every curve as a sketch and each item's figures rounded likewise."""
        items = self.comparison.positions
        curves: dict[Subject, Curves] = {("item", item, ""): self.curves(item) for item in items}
        for item in items:
            curves |= {("option", item, name): own for name, own in self.wrong_options(item).items()}
        for bundle in self.comparison.bundles:
            if own := self.bundle_curves(bundle.name):
                curves["bundle", bundle.name, ""] = own
        figures = np.array([self.difficulty_and_discrimination(item) for item in items])
        layout = self.comparison.layout
        figures[:, 0] = in_steps(figures[:, 0], layout.effective, layout.ranges[:, None])
        figures[(layout.effective < FEWEST)[:, None].repeat(2, axis=1)] = np.nan
        return replace(self.to_file(), sketches=Sketches.of(curves), kept_figures=figures.round(2))

    def _kept(self, subject: Subject) -> Curves | None:
        return self.sketches.get(subject) if self.sketches else None


def _drawn(strata: Moments, score: Floats, width: int | None, points: int, *, binary: bool) -> Curves:
    return (
        banded(strata, score, width, binary=binary) if width else sketch(strata, score, points, binary=binary)
    )


def findings_of(responses: Responses, plan: Plan, settings: Settings) -> tuple[Findings, ...]:
    return for_each_pair(responses, plan, settings, partial(_findings, responses, plan, settings))


def _findings(responses: Responses, plan: Plan, settings: Settings, sample: Sample, pair: Pair) -> Findings:
    comparison = compare(sample, pair, plan, settings)
    if not settings.uses_model:  # the trust check needs it all the same
        comparison = replace(comparison, model=fit_models(sample, comparison.eligible, settings)[0])
    counts, flagged = comparison.counts, [item for item in comparison.flagged if item not in plan.field_test]
    assert counts
    net_effect = assess_bundle("", flagged, sample, counts, settings) if flagged else None
    totals, options = _totals(sample, counts, comparison.operational), _options(responses, sample, counts)
    return Findings(comparison, totals, omit_rates(responses, sample), options, net_effect)


def recounted(results: Findings, responses: Responses) -> Findings:
    """The results with their count tables again. With the anchor known, that is one pass and no fit."""
    found, settings = results.comparison, results.comparison.settings
    sample = sample_of(responses, found.pair, settings.min_group)
    counts = count(sample, found.table["in_matching_score"].to_numpy(bool)[None], found.layout.band)
    bundles = tuple(assess_bundle(each.name, each.items, sample, counts, settings) for each in found.bundles)
    return replace(
        results,
        comparison=replace(found, counts=counts, bundles=bundles),
        totals=_totals(sample, counts, found.operational),
        options=_options(responses, sample, counts),
    )


def _options(responses: Responses, sample: Sample, counts: Counts) -> Options | None:
    choices = responses.choices
    return Options(choices.options, choices.keys, count_options(choices, sample, counts)) if choices else None


def _totals(sample: Sample, counts: Counts, operational: Bools) -> Totals:
    by_form = count_totals(sample, operational)
    score, weight = np.arange(by_form.shape[-1]), by_form.sum(axis=1)
    size = weight.sum(axis=1)
    moments = Moments(np.array(sample.sizes, dtype=float), size, weight @ score, weight @ score**2)
    items, variances = anchor_by_form(counts, operational[None])
    alpha = coefficient_alpha(items[0], variances[0], by_form)
    if counts.outside and (sample.seen[operational] != sample.sizes).any():  # examinees saw different items
        alpha[:] = np.nan
    known = by_form.sum(axis=2) * ~np.isnan(alpha)
    reliability = divide((np.nan_to_num(alpha) * known).sum(axis=1), known.sum(axis=1), np.nan)
    mean, sd = np.where(size > 0, [moments.mean, np.sqrt(moments.sample_variance)], np.nan)
    return Totals(divide(weight, size[:, None]), mean, sd, reliability)
