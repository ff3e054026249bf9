"""Results in plain sentences. A flag is a reason to look, never a finding of bias."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from difcore.methods import NONUNIFORM
from difcore.notes import Note
from difcore.stats.bundles import Bundle
from difcore.stats.classification import highest_class
from difcore.stats.plan import Pair
from difcore.stats.results import Row
from pages.language import N_, Words, _, ngettext
from pages.review.agenda import Entry
from pages.review.cases import Case
from pages.review.decisions import CAUSES
from pages.review.errors import DASHBOARD
from pages.review.model import Test
from pages.text.numbers import decimal
from pages.text.plain import at_most, clauses, listed, told_apart

CLASS_WORDS = Words({"": N_("no estimate"), "A": N_("negligible"), "B": N_("moderate"), "C": N_("large")})
VERDICT_WORDS = Words(
    {
        "flagged": N_("Flagged"),
        "unconfirmed": N_("Unconfirmed"),
        "inconclusive": N_("Large DIF not ruled out"),
        "not analyzed": N_("Not analyzed"),
        "clear": N_("Clear"),
    }
)
PRESET_NAMES = Words({"recommended": N_("Recommended"), "papers": N_("As in the papers"), "ets": "ETS"})
OUTCOME_WORDS = Words(
    {"keep": N_("Keep"), "revise": N_("Revise"), "remove": N_("Remove"), "defer": N_("Defer")}
    | {"amend": N_("Amended"), "undo": N_("Undone")}
)
UNCONFIRMED_EXPLAINED = N_(
    "An unconfirmed item shows a gap among examinees with the same score, which a closer measure of their "
    "ability does not confirm: it may be ability alone, or chance."
)
LETTERS_EXPLAINED = N_("A is a negligible or unproven difference, B a moderate one, C a large one.")


def cause_words(cause: str) -> str:
    """The committee's own causes stay as they were typed."""
    return _(cause) if cause in CAUSES else cause


def easier_for(group: str) -> str:
    return _("easier for {group}", group=group)


def expectation_words(test: Test, pair: Pair, favors: str) -> str:
    if favors:
        return _("Easier for {group}", group=test.group_name(pair.group, favors))
    return _("Easier for neither {reference} nor {focal}", **test.sides(pair))


def votes(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{OUTCOME_WORDS[outcome].lower()} {count}" for outcome, count in counts.items())


def verdict_words(row: Row) -> str:
    return VERDICT_WORDS[row["verdict"]]


def direction_unclear(row: Row) -> bool:
    return bool(row["verdict"] == "flagged" and not row["favors"])


def summary(case: Case) -> str:
    """The results in brief, with the field-test items counted apart."""
    comparison, apart = case.comparison, {*case.comparison.field_test}
    said = _summary(case, [row for item, row in comparison.rows.items() if item not in apart])
    field_test = ngettext(
        "Field test: {n} of {total} is flagged.",
        "Field test: {n} of {total} are flagged.",
        len(apart.intersection(comparison.flagged)),
        total=len(apart),
    )
    return f"{said} {field_test}" if apart else said


def _summary(case: Case, rows: Sequence[Row]) -> str:
    comparison, total = case.comparison, len(rows)
    favors = Counter(row["favors"] for row in rows if row["verdict"] == "flagged")
    verdicts = Counter(row["verdict"] for row in rows)
    items = ngettext("{n} item", "{n} items", total)
    if verdicts["not analyzed"] == total:
        none = _(
            "None of the {items} could be analyzed for {reference} and {focal}.", items=items, **case.sides
        )
        return f"{none} {note(case, next(iter(comparison.rows)))}"
    if flagged := favors.total():
        ordered = sorted(favors.items(), key=lambda way: (not way[0], -way[1]))
        sentence = ngettext(
            "{n} of {items} needs a look: {ways}",
            "{n} of {items} need a look: {ways}",
            flagged,
            items=items,
            ways=listed(
                [_way(case.name_of(label), number, every=number == flagged) for label, number in ordered]
            ),
        )
    else:
        sentence = _("None of the {items} is flagged for {reference} and {focal}", items=items, **case.sides)
    others = {
        "unconfirmed": ngettext(
            "{n} more is unconfirmed", "{n} more are unconfirmed", verdicts["unconfirmed"]
        ),
        "inconclusive": _("for {n} large DIF is not ruled out", n=verdicts["inconclusive"]),
        "not analyzed": ngettext(
            "{n} could not be analyzed", "{n} could not be analyzed", verdicts["not analyzed"]
        ),
    }
    return f"{clauses([sentence, listed([text for verdict, text in others.items() if verdicts[verdict]])])}."


def _way(group: str, number: int, *, every: bool) -> str:
    if group and every:
        return ngettext("it is easier for {group}", "all are easier for {group}", number, group=group)
    if group:
        return ngettext("{n} easier for {group}", "{n} easier for {group}", number, group=group)
    if every:
        return ngettext("it is unclear in direction", "all are unclear in direction", number)
    return _("{n} unclear in direction", n=number)


def item_sentence(case: Case, item: str) -> str:
    row = case.comparison.rows[item]
    easier = row["favors"] == case.pair.focal if row["favors"] else row["std_p_dif"] > 0
    facts = {"item": item, "gap": _gap(row, easier), "why": note(case, item), **case.sides}
    return " ".join(_(message, **facts) for message in _item_messages(row, easier))


def _item_messages(row: Row, easier: bool) -> list[str]:
    verdict, inconclusive = row["verdict"], row["verdict"] == "inconclusive"
    if verdict == "not analyzed":
        return [N_("{item} was not analyzed. {why}")]
    if verdict == "unconfirmed":
        return [
            N_("{item} is unconfirmed."),
            N_(
                "It looks easier for {focal} than for {reference}: among examinees with the same score, "
                "{gap}."
            )
            if easier
            else N_(
                "It looks harder for {focal} than for {reference}: among examinees with the same score, "
                "{gap}."
            ),
            N_(
                "But the same score is not quite the same ability, and a model that allows for this does not "
                "confirm the gap. It may be ability alone, or chance."
            ),
        ]
    if verdict != "flagged" and highest_class(row) > "A":
        seen = N_(
            "{item} is not flagged under the chosen rule, though a method sees a gap between {reference} "
            "and {focal}."
        )
        return [seen, N_("Large DIF is not ruled out.")] if inconclusive else [seen]
    if verdict != "flagged" and row[f"{NONUNIFORM.name}_class"] > "A":
        seen = N_(
            "{item} is not flagged, but the gap between {reference} and {focal} changes with the score."
        )
        return [seen, N_("Large DIF overall is not ruled out.")] if inconclusive else [seen]
    if inconclusive:
        return [N_("{item} is not flagged, but large DIF between {reference} and {focal} is not ruled out.")]
    if verdict == "clear":
        return [
            N_(
                "{item} is clear: among examinees with the same score, {reference} and {focal} do about as "
                "well on it."
            )
        ]
    if not row["severity"]:
        return [
            N_("{item} is flagged because the gap between {reference} and {focal} changes with the score.")
        ]
    if direction_unclear(row):
        return [
            N_(
                "{item} is flagged, but the direction is unclear: the measures disagree on whether it is "
                "easier for {reference} or for {focal}."
            )
        ]
    return [
        N_("{item} is easier for {focal} than for {reference}: among examinees with the same score, {gap}.")
        if easier
        else N_(
            "{item} is harder for {focal} than for {reference}: among examinees with the same score, {gap}."
        )
    ]


def model_sentence(case: Case, item: str) -> str:
    """What the ability check made of the methods' flag, if it had one to check."""
    row = case.comparison.rows[item]
    gap, points = row["model_gap"], row["score_range"]
    if not case.comparison.checked or row["verdict"] not in ("flagged", "unconfirmed") or math.isnan(gap):
        return ""
    if gap * row["std_p_dif"] < 0:
        message = N_(
            "The ability model finds it easier for {group} by {size}: the other way round from the scores, "
            "so their gap is not to be trusted."
        )
    elif row["verdict"] == "flagged":
        message = N_("The ability model finds it easier for {group} by {size}, which confirms the flag.")
    else:
        message = N_("The ability model finds it easier for {group} by {size}, which could be chance.")
    size = _points(abs(gap) * points) if points > 1 else _("{n:.0f} in 100", n=100 * abs(gap))
    return _(message, group=case.names[1] if gap > 0 else case.names[0], size=size)


def _points(value: float) -> str:
    """English has one form for all fractions. French takes the singular below two."""
    return ngettext("{value} points", "{value} points", int(round(abs(value), 2)), value=decimal(value))


def note(case: Case, item: str) -> str:
    """Why a method has no estimate for the item, if one has none."""
    return sentences(case.comparison.item_notes.get(item, ()), **case.sides)


def cautions(case: Case) -> str:
    return sentences(case.comparison.notes, **case.sides)


def sentences(notes: Iterable[Note], **facts: object) -> str:
    return " ".join(DASHBOARD.words(note, **facts) for note in notes)


def comparisons(cases: Sequence[Case], most: int, longest: int = 40) -> str:
    short = told_apart([name for case in cases for name in case.names], longest)
    return clauses(at_most([listed([short[name] for name in case.names]) for case in cases], most))


def net_effect(case: Case) -> str:
    """Says how far the flagged items' effects add up or cancel out."""
    if (bundle := case.findings.net_effect) is None:
        return ""
    if not bundle.se > 0:
        return _("The flagged items' net effect on the test score can't be estimated.")
    if bundle.low <= 0 <= bundle.high:
        return ngettext(
            "On the test score, the flagged item could favour either group: from {low} for {focal} to {high} "
            "for {reference}, at equal ability.",
            "On the test score, the {n} flagged items together could favour either group: from {low} for "
            "{focal} to {high} for {reference}, at equal ability.",
            len(bundle.items),
            **_bundle_facts(case, bundle),
        )
    return ngettext(
        "On the test score, the flagged item puts {ahead} ahead of {behind} by {size} at equal ability "
        "(95% interval {least} to {most}).",
        "On the test score, the {n} flagged items together put {ahead} ahead of {behind} by {size} at equal "
        "ability (95% interval {least} to {most}).",
        len(bundle.items),
        **_bundle_facts(case, bundle),
    )


def bundle_gap(case: Case, bundle: Bundle) -> str:
    """Names the group that a bundle's sum favours, since the sign of β is the opposite of a gap's."""
    if not bundle.se > 0:
        return _("No estimate")
    if bundle.low <= 0 <= bundle.high:
        return _(
            "No clear gap (from {low} easier for {focal} to {high} for {reference})",
            **_bundle_facts(case, bundle),
        )
    return _("{size} easier for {ahead} (95% interval {least} to {most})", **_bundle_facts(case, bundle))


def _bundle_facts(case: Case, bundle: Bundle) -> dict[str, str]:
    ahead, behind = case.names if bundle.beta > 0 else case.names[::-1]
    least, most = map(decimal, sorted((abs(bundle.low), abs(bundle.high))))
    ends = {"low": _points(-bundle.low), "high": decimal(bundle.high), "least": least, "most": most}
    return {"ahead": ahead, "behind": behind, "size": _points(abs(bundle.beta)), **ends, **case.sides}


def _gap(row: Row, easier: bool) -> str:
    gap, points = abs(row["std_p_dif"]), row["score_range"]
    if math.isnan(gap):
        return ""
    if points > 1:
        message = (
            N_("their mean is {size} higher, on a scale {width} points wide")
            if easier
            else N_("their mean is {size} lower, on a scale {width} points wide")
        )
        return _(message, size=_points(gap * points), width=points)
    if not (n := round(100 * gap)):
        return _("the gap is under 1 correct answer in 100")
    if easier:
        return ngettext("{n} more in 100 answers it correctly", "{n} more in 100 answer it correctly", n)
    return ngettext("{n} fewer in 100 answers it correctly", "{n} fewer in 100 answer it correctly", n)


def why_unflagged(entry: Entry) -> str:
    if not entry.cases:
        return _("No longer in the data")
    if entry.is_bundle:
        return ngettext("{n} item", "{n} items", len(entry.items))
    unconfirmed = any(entry.item in case.comparison.unconfirmed for case in entry.cases)
    return _("Unconfirmed") if unconfirmed else _("Not flagged")
