"""The methods paragraph, which follows the settings and the kind of test."""

from collections.abc import Iterator, Sequence

from difcore.methods import LR, METHOD_NAMES, MH, SIBTEST
from difcore.settings import Settings
from difcore.stats.purification import REPEATS, SMALLEST_ANCHOR
from pages.review.cases import Case
from pages.text.methods import PROSE
from pages.text.plain import counted, listed

ADJUSTED = {
    "none": "without adjustment for the number of items",
    "holm": "after Holm's adjustment across items",
    "bh": "after the Benjamini-Hochberg adjustment across items",
}


def paragraph(cases: Sequence[Case]) -> str:
    """The paragraph for the comparisons of one test."""
    settings, ranges = cases[0].comparison.settings, cases[0].comparison.counts.ranges
    binary, partial = bool((ranges == 1).any()), int((ranges > 1).sum())
    return " ".join(
        [
            *_design(cases),
            *_matching(cases),
            f"A method gave class B (moderate) or C (large) only where its test was significant at "
            f"{settings.alpha:g}, {ADJUSTED[settings.adjust]}, and its effect size reached a cut-off.",
            *(_right_wrong(settings, "For right/wrong items, the" if partial else "The") if binary else ()),
            *(_partial_credit(settings, partial) if partial else ()),
            *_details(settings),
            *_verdicts(settings),
            *_ability_model(cases),
            _own_rules(cases),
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
        f"functioning (DIF) in DIF Review {cases[0].findings.version}, "
        f"by {listed([PROSE[each].cited for each in settings.running])}."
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
        shrunk = f", regressed to each group's mean by its reliability of {reliability:g}"
        yield (
            f"Examinees were matched on an outside score, {name}{shrunk if reliability < 1 else ''}, "
            "in levels of about equal size. Purification does not apply to such a score."
        )
        return
    methods = comparison.settings.running
    which = "without the studied item" if methods == (SIBTEST,) else "with the studied item"
    which += " (for SIBTEST, without it)" if len(methods) > 1 and SIBTEST in methods else ""
    yield f"Examinees were matched on their summed score on the anchor items, {which}."
    if any(case.comparison.counts.forms.max() > 0 for case in cases):
        yield "Matching was within booklets, and the booklets were then pooled."
    if (band := max(case.comparison.counts.band for case in cases)) > 1:
        yield f"On so long a test, every method matched on the anchor's sum in bands of {band} points."
    if kept_out := test.plan.not_in_anchor:
        yield f"The anchor never held {listed(kept_out, 30)}."
    if (purify := comparison.settings.purify) == "none":
        yield "The anchor was not purified."
        return
    if purify == "model" and all(case.comparison.model for case in cases):
        yield (
            "The anchor was the largest set of items that agreed under the "
            "ability model, and at least half of them."
        )
        return
    again = f"until an anchor came round again, at most {REPEATS[purify]} times"
    if purify == "model":
        yield (
            "Where the ability model could be fitted it chose the anchor, "
            "and elsewhere the following applied."
        )
    yield (
        f"The anchor was purified: items that any method classed B or C were taken out and the analysis was "
        f"repeated {'once' if purify == 'two-step' else again}, keeping at least half of the items and no "
        f"fewer than {SMALLEST_ANCHOR}."
    )


def _right_wrong(settings: Settings, opening: str) -> Iterator[str]:
    cutoffs = [
        "{:g} and {:g} for ".format(*settings.cutoffs(each)) + PROSE[each].right_wrong
        for each in settings.running
    ]
    yield f"{opening} cut-offs for B and C were {'; '.join(cutoffs)}."
    if MH in settings.running and settings.mh_strict_c:
        yield f"As at ETS, a Mantel-Haenszel C also needed |Δ| to be significantly above {settings.mh_b:g}."


def _partial_credit(settings: Settings, items: int) -> Iterator[str]:
    used = "; ".join(
        PROSE[each].partial_credit.format(*settings.cutoffs(each, partial_credit=True))
        for each in settings.running
    )
    yield f"The {counted(items, 'item')} with more than two scores had {used}."


def _details(settings: Settings) -> Iterator[str]:
    if SIBTEST in settings.running:
        whose = "both groups' sizes" if settings.sibtest_weights == "both" else "the focal group's size"
        varied = " and with varying responses in both" if settings.sibtest_drop_constant else ""
        yield (
            f"SIBTEST used the score levels with at least {settings.sibtest_min_cell} examinees of each group"
            f"{varied}, weighted by {whose}, with {settings.sibtest_variance} variances."
        )
    if LR in settings.running and settings.lr_balance_groups:
        yield "For ΔR², the two groups were given equal weight."
    if LR in settings.running and settings.lr_min_log_odds:
        yield f"Logistic regression gave A where its |log odds ratio| was under {settings.lr_min_log_odds:g}."


def _verdicts(settings: Settings) -> Iterator[str]:
    rules = {"any": "any method", "two": "at least two methods", "all": "every method", **METHOD_NAMES}
    who = rules[settings.flag_rule if len(settings.methods) > 1 else settings.methods[0]]
    nonuniform = ""
    if LR in settings.running:
        nonuniform = (
            ", or it showed non-uniform DIF"
            if settings.flag_nonuniform
            else "; non-uniform DIF flagged nothing"
        )
    yield f"An item was flagged if {who} gave it B or C{nonuniform}."
    yield (
        "For an unflagged item, large DIF was not ruled out if the one-sided 95% bound of its "
        "Mantel-Haenszel effect "
        f"reached class C. Items seen by fewer than {settings.min_group} examinees of a group "
        "were not analyzed."
    )


def _ability_model(cases: Sequence[Case]) -> Iterator[str]:
    settings = cases[0].comparison.settings
    if settings.strict_minimums:
        yield (
            "That minimum also held for effective sizes, and groups whose "
            "scores hardly overlapped were not compared."
        )
    if settings.uses_model and any(case.comparison.model for case in cases):
        yield (
            "The ability model was a two-group graded response model (Samejima, 1969), with guessing for "
            "right/wrong items and a shift for every item."
        )
    if any(case.comparison.checked for case in cases):
        yield (
            "A flag stood only if that model found a gap in the same "
            f"direction (one-sided, at {settings.alpha:g}, "
            "with an allowance for misfit); otherwise the item was called unconfirmed."
        )


def _own_rules(cases: Sequence[Case]) -> str:
    settings = cases[0].comparison.settings
    with_lr, modelled = LR in settings.running, any(case.comparison.model for case in cases)
    rules = {
        "the rule that combines the methods' classes": len(settings.methods) > 1,
        "the verdict that large DIF is not ruled out": True,
        "the floor on the anchor": settings.purify != "none" and not cases[0].comparison.counts.outside,
        "the choice of the anchor by the ability model": modelled and settings.purify == "model",
        "the ability check": modelled and settings.ability_check,
        "SIBTEST's pooled variance": SIBTEST in settings.running and settings.sibtest_variance == "pooled",
        "the equal weight of the groups in ΔR²": with_lr and settings.lr_balance_groups,
        "the smallest log odds ratio": with_lr and settings.lr_min_log_odds,
        "the minimums on effective size and overlap": settings.strict_minimums,
    }
    own = listed([rule for rule, applies in rules.items() if applies])
    return f"The procedures cited are published. These rules are DIF Review's own, and are not: {own}."
