"""Everything that the dashboard shows of one comparison. It holds no examinee's row."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from difcore.responses import Responses
from difcore.settings import Settings
from difcore.stats.analysis import Comparison, compare, for_each_pair
from difcore.stats.answers import count_options, count_totals, omit_rates
from difcore.stats.arrays import Floats, divide
from difcore.stats.bundles import Bundle, assess_bundle
from difcore.stats.counts import Counts, Moments
from difcore.stats.curves import Curves, banded
from difcore.stats.plan import Pair, Plan
from difcore.stats.purification import fit_models
from difcore.stats.removal import Remainder
from difcore.stats.sample import Sample
from difcore.stats.sibtest import anchor_by_form, coefficient_alpha
from difcore.version import __version__


@dataclass(frozen=True, eq=False)
class Totals:
    """Each group's total scores on the items it saw: `shares[group, score]`, and the rest [group].

    `reliability` is coefficient alpha, averaged over the forms.
    """

    shares: Floats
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

    `version` is that of the program that made them. `remainders` are filled in before the rows are dropped.
    """

    comparison: Comparison
    totals: Totals
    omit_rates: Floats
    options: Options | None
    net_effect: Bundle | None
    version: str = __version__
    remainders: tuple[Remainder, ...] = ()

    def wrong_options(self, item: int, width: int, most: int = 6) -> dict[str, Curves]:
        """The share of each group that chose each wrong option, the most popular options first."""
        if self.options is None:
            return {}
        counts, names = self.comparison.counts, self.options.names[item]
        everyone = counts.of_items([item]).moments[0, 0].summed(1)[:, None]
        chosen = self.options.weight[item, : len(names), :, None]
        wrong = [
            option
            for option in np.argsort(-chosen.sum(axis=(1, 2, 3)), kind="stable")
            if names[option] not in self.options.keys[item] and chosen[option].any()
        ]
        curves = {}
        for option in wrong[:most]:
            choosing = replace(everyone, total=chosen[option], squares=chosen[option])
            curves[names[option]] = banded(choosing, counts.score, width, binary=True)
        return curves


def findings_of(responses: Responses, plan: Plan, settings: Settings) -> tuple[Findings, ...]:
    return for_each_pair(responses, plan, settings, partial(_findings, responses, plan, settings))


def _findings(responses: Responses, plan: Plan, settings: Settings, sample: Sample, pair: Pair) -> Findings:
    comparison = compare(sample, pair, plan, settings)
    if not settings.uses_model:  # the trust check needs it all the same
        comparison = replace(comparison, model=fit_models(sample, comparison.eligible, settings)[0])
    counts, flagged, choices = comparison.counts, comparison.flagged, responses.choices
    return Findings(
        comparison,
        _totals(sample, counts),
        omit_rates(responses, sample),
        Options(choices.options, choices.keys, count_options(choices, sample, counts)) if choices else None,
        assess_bundle("", flagged, sample, counts, settings) if flagged else None,
    )


def _totals(sample: Sample, counts: Counts) -> Totals:
    by_form = count_totals(sample)
    score, weight = np.arange(by_form.shape[-1]), by_form.sum(axis=1)
    size = weight.sum(axis=1)
    moments = Moments(np.array(sample.sizes, dtype=float), size, weight @ score, weight @ score**2)
    items, variances = anchor_by_form(counts, np.ones_like(counts.anchor))
    alpha = coefficient_alpha(items[0], variances[0], by_form)
    if counts.outside and (sample.seen != sample.sizes).any():  # examinees saw different items
        alpha[:] = np.nan
    known = by_form.sum(axis=2) * ~np.isnan(alpha)
    reliability = divide((np.nan_to_num(alpha) * known).sum(axis=1), known.sum(axis=1), np.nan)
    mean, sd = np.where(size > 0, [moments.mean, np.sqrt(moments.sample_variance)], np.nan)
    return Totals(divide(weight, size[:, None]), mean, sd, reliability)
