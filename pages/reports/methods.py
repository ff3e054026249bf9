"""The methods paragraph, which follows the settings and the kind of test."""

from collections.abc import Iterator, Sequence

from difcore import __version__
from difcore.purification import REPEATS, SMALLEST_ANCHOR
from difcore.review.cases import Case
from difcore.settings import METHOD_NAMES, Settings
from pages.style.text import counted, listed

CITED = {
    "mh": "the Mantel-Haenszel procedure (Holland & Thayer, 1988)",
    "sibtest": "SIBTEST (Shealy & Stout, 1993)",
    "lr": "logistic regression (Swaminathan & Rogers, 1990)",
}
ADJUSTED = {
    "none": "without adjustment for the number of items",
    "holm": "after Holm's adjustment across items",
    "bh": "after the Benjamini-Hochberg adjustment across items",
}


def paragraph(cases: Sequence[Case]) -> str:
    """For the comparisons of one test."""
    settings, ranges = cases[0].comparison.settings, cases[0].comparison.counts.ranges
    binary, partial = bool((ranges == 1).any()), int((ranges > 1).sum())
    return " ".join(
        [
            *_design(cases),
            *_matching(cases),
            f"A method gave class B (moderate) or C (large) only where its test was significant at "
            f"{settings.alpha:g}, {ADJUSTED[settings.adjust]}, and its effect size reached a cut-off.",
            *(_right_wrong(settings, "For right/wrong items, " * bool(partial)) if binary else ()),
            *(_partial_credit(settings, partial) if partial else ()),
            *_details(settings),
            *_verdicts(settings),
        ]
    )


def _design(cases: Sequence[Case]) -> Iterator[str]:
    test, settings = cases[0].test, cases[0].comparison.settings
    groups = [
        "{1} (n = {3:,}) against the reference group {0} (n = {2:,})".format(
            *case.names, *case.comparison.run.sizes
        )
        for case in cases
    ]
    yield (
        f"The {counted(len(test.source.items), 'item')} of {test.name} were screened for differential item "
        f"functioning (DIF) in DIF Review {__version__}, "
        f"by {listed([CITED[each] for each in settings.methods])}."
    )
    opening = "Each comparison was analyzed on its own:" if len(cases) > 1 else "The comparison was of"
    yield f"{opening} {'; '.join(groups)}."
    if any((case.findings.omit_rates > 0).any() for case in cases):
        yield "Omitted responses were given the item's lowest score."
    if any(any(case.comparison.run.not_reached) for case in cases):
        yield "Examinees who did not reach the end of the test were left out."
    if test.source.weighted:
        yield "Sampling weights were applied, rescaled within each group to Kish's effective sample size."


def _matching(cases: Sequence[Case]) -> Iterator[str]:
    test, comparison = cases[0].test, cases[0].comparison
    if comparison.counts.outside and test.source.outside_score:
        name, reliability = test.source.outside_score
        shrunk = f", regressed to each group's mean by its reliability of {reliability:g}" * (reliability < 1)
        yield (
            f"Examinees were matched on an outside score, {name}{shrunk}, in levels of about equal size. "
            "Purification does not apply to such a score."
        )
        return
    methods = comparison.settings.methods
    which = "without the studied item" if methods == ("sibtest",) else "with the studied item"
    which += " (for SIBTEST, without it)" * (len(methods) > 1 and "sibtest" in methods)
    yield f"Examinees were matched on their summed score on the anchor items, {which}."
    if any(case.comparison.counts.forms.max() > 0 for case in cases):
        yield "Matching was within booklets, and the booklets were then pooled."
    if kept_out := test.plan.not_in_anchor:
        yield f"The anchor never held {listed(kept_out, 30)}."
    if (purify := comparison.settings.purify) == "none":
        yield "The anchor was not purified."
        return
    how = (
        "once"
        if purify == "two-step"
        else f"until an anchor came round again, at most {REPEATS[purify]} times"
    )
    yield (
        f"The anchor was purified: items that any method classed B or C were taken out and the analysis was "
        f"repeated {how}, keeping at least half of the items and no fewer than {SMALLEST_ANCHOR}."
    )


def _right_wrong(settings: Settings, opening: str) -> Iterator[str]:
    effects = {
        "mh": "Mantel-Haenszel's |Δ|",
        "sibtest": "SIBTEST's |β|",
        "lr": "logistic regression's ΔR² for uniform DIF (weighted least squares; Zumbo & Thomas, 1996)",
    }
    cutoffs = [
        "{:g} and {:g} for ".format(*settings.cutoffs(each)) + effects[each] for each in settings.methods
    ]
    yield f"{f'{opening}the' if opening else 'The'} cut-offs for B and C were {'; '.join(cutoffs)}."
    if "mh" in settings.methods and settings.mh_strict_c:
        yield f"As at ETS, a Mantel-Haenszel C also needed |Δ| to be significantly above {settings.mh_b:g}."


def _partial_credit(settings: Settings, items: int) -> Iterator[str]:
    cutoffs = f"in item SDs (B from {settings.smd_b:g}, C from {settings.smd_c:g})"
    forms = {
        "mh": f"Mantel's test, with the standardized mean difference {cutoffs}",
        "sibtest": f"polytomous SIBTEST, with β {cutoffs}",
        "lr": f"proportional-odds regression, with McFadden's ΔR² (B from {settings.ordinal_lr_b:g}, no C)",
    }
    used = "; ".join(forms[method] for method in settings.methods)
    yield f"The {counted(items, 'item')} with more than two scores had {used}."


def _details(settings: Settings) -> Iterator[str]:
    if "sibtest" in settings.methods:
        whose = "both groups' sizes" if settings.sibtest_weights == "both" else "the focal group's size"
        varied = " and with varying responses in both" * settings.sibtest_drop_constant
        yield (
            f"SIBTEST used the score levels with at least {settings.sibtest_min_cell} examinees of each group"
            f"{varied}, weighted by {whose}, with {settings.sibtest_variance} variances."
        )
    if "lr" in settings.methods and settings.lr_balance_groups:
        yield "For ΔR², the two groups were given equal weight."
    if "lr" in settings.methods and settings.lr_min_log_odds:
        yield f"Logistic regression gave A where its |log odds ratio| was under {settings.lr_min_log_odds:g}."


def _verdicts(settings: Settings) -> Iterator[str]:
    rules = {"any": "any method", "two": "at least two methods", "all": "every method", **METHOD_NAMES}
    who = rules[settings.flag_rule if len(settings.methods) > 1 else settings.methods[0]]
    nonuniform = ""
    if "lr" in settings.methods:
        nonuniform = (
            ", or it showed non-uniform DIF"
            if settings.flag_nonuniform
            else "; non-uniform DIF flagged nothing"
        )
    yield f"An item was flagged if {who} gave it B or C{nonuniform}."
    yield (
        "An unflagged item was called inconclusive if the one-sided 95% bound of its Mantel-Haenszel effect "
        f"did not rule out class C. Items seen by fewer than {settings.min_group} examinees of a group "
        "were not analyzed."
    )
