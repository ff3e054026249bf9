"""The methods paragraph, which follows the settings and the kind of test."""

from collections.abc import Iterator, Sequence

from difcore.methods import LR, METHOD_NAMES, MH, SIBTEST
from difcore.settings import Settings
from difcore.stats.purification import REPEATS, SMALLEST_ANCHOR
from pages.language import N_, Words, _, ngettext
from pages.review.cases import Case
from pages.text.methods import PROSE
from pages.text.plain import clauses, listed

ADJUSTED = Words(
    {
        "none": N_("without adjustment for the number of items"),
        "holm": N_("after Holm's adjustment across items"),
        "bh": N_("after the Benjamini-Hochberg adjustment across items"),
    }
)
FLAG_RULES = Words(
    {"any": N_("any method"), "two": N_("at least two methods"), "all": N_("every method"), **METHOD_NAMES}
)


def paragraph(cases: Sequence[Case]) -> str:
    """The paragraph for the comparisons of one test."""
    settings, ranges = cases[0].comparison.settings, cases[0].comparison.layout.ranges
    binary, partial = bool((ranges == 1).any()), int((ranges > 1).sum())
    return " ".join(
        [
            *_design(cases),
            *_matching(cases),
            _(
                "A method gave class B (moderate) or C (large) only where its test was significant at "
                "{alpha}, {adjusted}, and its effect size reached a cut-off.",
                alpha=settings.alpha,
                adjusted=ADJUSTED[settings.adjust],
            ),
            *(_right_wrong(settings, alone=not partial) if binary else ()),
            *(_partial_credit(settings, partial) if partial else ()),
            *_details(settings),
            *_verdicts(settings),
            *_ability_model(cases),
            _own_rules(cases),
        ]
    )


def _design(cases: Sequence[Case]) -> Iterator[str]:
    test, settings = cases[0].test, cases[0].comparison.settings
    cited = listed([_(PROSE[each].cited) for each in settings.running])
    groups = clauses(
        _(
            "{focal} (n = {n_focal}) against the reference group {reference} (n = {n_reference})",
            n_reference=case.comparison.run.sizes[0],
            n_focal=case.comparison.run.sizes[1],
            **case.sides,
        )
        for case in cases
    )
    yield ngettext(
        "The {n} item of {test} was screened for differential item functioning (DIF) in DIF Review "
        "{version}, by {methods}.",
        "The {n} items of {test} were screened for differential item functioning (DIF) in DIF Review "
        "{version}, by {methods}.",
        len(test.source.items),
        test=test.name,
        version=cases[0].findings.version,
        methods=cited,
    )
    yield ngettext(
        "The comparison was of {groups}.",
        "Each comparison was analyzed on its own: {groups}.",
        len(cases),
        groups=groups,
    )
    if any((case.findings.omit_rates > 0).any() for case in cases):
        yield _("Omitted responses were given the item's lowest score.")
    if any(any(case.comparison.run.not_reached) for case in cases):
        yield _("Examinees who did not reach the end of the test were left out.")
    if test.source.weighted:
        yield _("Sampling weights were applied, rescaled within each group to Kish's effective sample size.")


def _matching(cases: Sequence[Case]) -> Iterator[str]:
    test, comparison = cases[0].test, cases[0].comparison
    if comparison.layout.outside and test.source.outside_score:
        name, reliability = test.source.outside_score
        yield _(
            "Examinees were matched on an outside score, {name}, in levels of about equal size.", name=name
        )
        if reliability < 1:
            yield _("It was regressed to each group's mean by its reliability of {value}.", value=reliability)
        yield _("Purification does not apply to such a score.")
        return
    methods = comparison.settings.running
    which = _("with the studied item")
    if SIBTEST in methods:
        which = (
            _("with the studied item (for SIBTEST, without it)")
            if methods[1:]
            else _("without the studied item")
        )
    yield _("Examinees were matched on their summed score on the anchor items, {which}.", which=which)
    if any(len(case.comparison.layout.booklets) > 1 for case in cases):
        yield _("Matching was within booklets, and the booklets were then pooled.")
    if (band := max(case.comparison.layout.band for case in cases)) > 1:
        yield _(
            "On so long a test, every method matched on the anchor's sum in bands of {band} points.",
            band=band,
        )
    if field_test := test.plan.field_test:
        yield _(
            "Field-test items were analyzed, but never joined the anchor: {items}.",
            items=listed(field_test, 30),
        )
    if kept_out := test.plan.not_in_anchor:
        yield _("The anchor never held {items}.", items=listed(kept_out, 30))
    if (purify := comparison.settings.purify) == "none":
        yield _("The anchor was not purified.")
        return
    if purify == "model" and all(case.comparison.model for case in cases):
        yield _(
            "The anchor was the largest set of items that agreed under the ability model, and at least half "
            "of them."
        )
        return
    if purify == "model":
        yield _(
            "Where the ability model could be fitted it chose the anchor, and elsewhere the following "
            "applied."
        )
    again = _("until an anchor came round again, at most {n} times", n=REPEATS[purify])
    yield _(
        "The anchor was purified: items that any method classed B or C were taken out and the analysis was "
        "repeated {how_often}, keeping at least half of the items and no fewer than {fewest}.",
        how_often=_("once") if purify == "two-step" else again,
        fewest=SMALLEST_ANCHOR,
    )


def _with_cutoffs(message: str, cutoffs: tuple[float, ...]) -> str:
    return _(message, b=cutoffs[0], c=cutoffs[1])


def _right_wrong(settings: Settings, *, alone: bool) -> Iterator[str]:
    cutoffs = clauses(
        _with_cutoffs(PROSE[each].right_wrong, settings.cutoffs(each)) for each in settings.running
    )
    if alone:
        yield _("The cut-offs for B and C were {cutoffs}.", cutoffs=cutoffs)
    else:
        yield _("For right/wrong items, the cut-offs for B and C were {cutoffs}.", cutoffs=cutoffs)
    if MH in settings.running and settings.mh_strict_c:
        yield _(
            "As at ETS, a Mantel-Haenszel C also needed |Δ| to be significantly above {b}.", b=settings.mh_b
        )


def _partial_credit(settings: Settings, items: int) -> Iterator[str]:
    used = clauses(
        _with_cutoffs(PROSE[each].partial_credit, settings.cutoffs(each, partial_credit=True))
        for each in settings.running
    )
    yield ngettext(
        "The {n} item with more than two scores had {methods}.",
        "The {n} items with more than two scores had {methods}.",
        items,
        methods=used,
    )


def _details(settings: Settings) -> Iterator[str]:
    if SIBTEST in settings.running:
        yield _(
            "SIBTEST used the score levels with at least {n} examinees of each group{varied}, weighted by "
            "{whose}, with {variances}.",
            n=settings.sibtest_min_cell,
            varied=_(" and with varying responses in both") if settings.sibtest_drop_constant else "",
            whose=_("both groups' sizes")
            if settings.sibtest_weights == "both"
            else _("the focal group's size"),
            variances=_("pooled variances")
            if settings.sibtest_variance == "pooled"
            else _("separate variances"),
        )
    if LR in settings.running and settings.lr_balance_groups:
        yield _("For ΔR², the two groups were given equal weight.")
    if LR in settings.running and settings.lr_min_log_odds:
        yield _(
            "Logistic regression gave A where its |log odds ratio| was under {least}.",
            least=settings.lr_min_log_odds,
        )


def _verdicts(settings: Settings) -> Iterator[str]:
    rule = N_("An item was flagged if {who} gave it B or C.")
    if LR in settings.running:
        rule = (
            N_("An item was flagged if {who} gave it B or C, or it showed non-uniform DIF.")
            if settings.flag_nonuniform
            else N_("An item was flagged if {who} gave it B or C; non-uniform DIF flagged nothing.")
        )
    yield _(rule, who=FLAG_RULES[settings.flag_rule if len(settings.methods) > 1 else settings.methods[0]])
    yield _(
        "For an unflagged item, large DIF was not ruled out if the one-sided 95% bound of its "
        "Mantel-Haenszel effect reached class C. Items seen by fewer than {n} examinees of a group were not "
        "analyzed.",
        n=settings.min_group,
    )


def _ability_model(cases: Sequence[Case]) -> Iterator[str]:
    settings = cases[0].comparison.settings
    if settings.strict_minimums:
        yield _(
            "That minimum also held for effective sizes, and groups whose scores hardly overlapped were not "
            "compared."
        )
    if settings.uses_model and any(case.comparison.model for case in cases):
        yield _(
            "The ability model was a two-group graded response model (Samejima, 1969), with guessing for "
            "right/wrong items and a shift for every item."
        )
    if any(case.comparison.checked for case in cases):
        yield _(
            "A flag stood only if that model found a gap in the same direction (one-sided, at {alpha}, with "
            "an allowance for misfit); otherwise the item was called unconfirmed.",
            alpha=settings.alpha,
        )


def _own_rules(cases: Sequence[Case]) -> str:
    settings = cases[0].comparison.settings
    with_lr, modelled = LR in settings.running, any(case.comparison.model for case in cases)
    rules = {
        _("the rule that combines the methods' classes"): len(settings.methods) > 1,
        _("the verdict that large DIF is not ruled out"): True,
        _("the floor on the anchor"): settings.purify != "none" and not cases[0].comparison.layout.outside,
        _("the choice of the anchor by the ability model"): modelled and settings.purify == "model",
        _("the ability check"): modelled and settings.ability_check,
        _("SIBTEST's pooled variance"): SIBTEST in settings.running and settings.sibtest_variance == "pooled",
        _("the equal weight of the groups in ΔR²"): with_lr and settings.lr_balance_groups,
        _("the smallest log odds ratio"): with_lr and settings.lr_min_log_odds,
        _("the minimums on effective size and overlap"): settings.strict_minimums,
    }
    own = listed([rule for rule, applies in rules.items() if applies])
    return _(
        "The procedures cited are published. These rules are DIF Review's own, and are not: {rules}.",
        rules=own,
    )
