"""Results in plain sentences. A flag is a reason to look, never a finding of bias."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from difcore.methods import NONUNIFORM
from difcore.notes import Note
from difcore.stats.bundles import Bundle
from difcore.stats.results import Row
from pages.review.agenda import Entry, highest_class
from pages.review.cases import Case
from pages.review.errors import DASHBOARD
from pages.text.numbers import decimal
from pages.text.plain import counted, listed, told_apart

CLASS_WORDS = {"": "no estimate", "A": "negligible", "B": "moderate", "C": "large"}
VERDICT_WORDS = {
    "flagged": "Flagged",
    "unconfirmed": "Unconfirmed",
    "inconclusive": "Large DIF not ruled out",
    "not analyzed": "Not analyzed",
    "clear": "Clear",
}
PRESET_NAMES = {"recommended": "Recommended", "papers": "As in the papers", "ets": "ETS"}
OUTCOME_WORDS = {"keep": "Keep", "revise": "Revise", "remove": "Remove", "defer": "Defer"} | {
    "amend": "Amended",
    "undo": "Undone",
}
UNCONFIRMED_EXPLAINED = (
    "An unconfirmed item shows a gap among examinees with the same score, which a closer measure of their "
    "ability does not confirm: "
    "it may be ability alone, or chance."
)
LETTERS_EXPLAINED = "A is a negligible or unproven difference, B a moderate one, C a large one."


def verdict_words(row: Row) -> str:
    return VERDICT_WORDS[row["verdict"]]


def direction_unclear(row: Row) -> bool:
    return bool(row["verdict"] == "flagged" and not row["favors"])


def summary(case: Case) -> str:
    comparison, total = case.comparison, len(case.comparison.rows)
    favors = Counter(comparison.rows[item]["favors"] for item in comparison.flagged)
    verdicts = Counter(row["verdict"] for row in comparison.rows.values())
    items = counted(total, "item")
    if verdicts["not analyzed"] == total:
        why = note(case, next(iter(comparison.rows)))
        return f"None of the {items} could be analyzed for {listed(case.names)}. {why}"
    if flagged := favors.total():
        counts = {1: "it is"} if flagged == 1 else {flagged: "all are"}
        ways = [
            f"{counts.get(number, number)} "
            + (f"easier for {case.name_of(label)}" if label else "unclear in direction")
            for label, number in sorted(favors.items(), key=lambda way: (not way[0], -way[1]))
        ]
        sentence = f"{flagged} of {items} {'needs' if flagged == 1 else 'need'} a look: {listed(ways)}"
    else:
        sentence = f"None of the {items} is flagged for {listed(case.names)}"
    others = {
        "{} more is unconfirmed" if verdicts["unconfirmed"] == 1 else "{} more are unconfirmed": verdicts[
            "unconfirmed"
        ],
        "for {} large DIF is not ruled out": verdicts["inconclusive"],
        "{} could not be analyzed": verdicts["not analyzed"],
    }
    rest = [text.format(count) for text, count in others.items() if count]
    return f"{sentence}; {listed(rest)}." if rest else f"{sentence}."


def item_sentence(case: Case, item: str) -> str:
    row, (reference, focal), both = case.comparison.rows[item], case.names, listed(case.names)
    inconclusive = row["verdict"] == "inconclusive"
    if row["verdict"] == "not analyzed":
        return f"{item} was not analyzed. {note(case, item)}"
    if row["verdict"] == "unconfirmed":
        easier = row["std_p_dif"] > 0
        return (
            f"{item} is unconfirmed. It looks {'easier' if easier else 'harder'} "
            f"for {focal} than for {reference}: "
            f"among examinees with the same score, {_gap(row, easier)}. "
            "But the same score is not quite the same "
            "ability, and a model that allows for this does not confirm the gap. "
            "It may be ability alone, or chance."
        )
    if row["verdict"] != "flagged" and highest_class(row) > "A":
        unsure = ", and large DIF is not ruled out" if inconclusive else ""
        return (
            f"{item} is not flagged under the chosen rule, though a method sees a gap between {both}{unsure}."
        )
    if row["verdict"] != "flagged" and row[f"{NONUNIFORM.name}_class"] > "A":
        unsure = " Large DIF overall is not ruled out." if inconclusive else ""
        return f"{item} is not flagged, but the gap between {both} changes with the score.{unsure}"
    if inconclusive:
        return f"{item} is not flagged, but large DIF between {both} is not ruled out."
    if row["verdict"] == "clear":
        return f"{item} is clear: among examinees with the same score, {both} do about as well on it."
    if not row["severity"]:
        return f"{item} is flagged because the gap between {both} changes with the score."
    if direction_unclear(row):
        return (
            f"{item} is flagged, but the direction is unclear: the measures disagree on whether it is "
            f"easier for {reference} or for {focal}."
        )
    easier = row["favors"] == case.pair.focal
    return (
        f"{item} is {'easier' if easier else 'harder'} for {focal} than for {reference}: "
        f"among examinees with the same score, {_gap(row, easier)}."
    )


def model_sentence(case: Case, item: str) -> str:
    """What the ability check made of the methods' flag, if it had one to check."""
    row = case.comparison.rows[item]
    gap, points = row["model_gap"], row["score_range"]
    if not case.comparison.checked or row["verdict"] not in ("flagged", "unconfirmed") or math.isnan(gap):
        return ""
    size = f"{decimal(abs(gap) * points)} points" if points > 1 else f"{100 * abs(gap):.0f} in 100"
    found = f"The ability model finds it easier for {case.names[1] if gap > 0 else case.names[0]} by {size}"
    if gap * row["std_p_dif"] < 0:
        return f"{found}: the other way round from the scores, so their gap is not to be trusted."
    return f"{found}, which {'confirms the flag' if row['verdict'] == 'flagged' else 'could be chance'}."


def note(case: Case, item: str) -> str:
    """Why a method has no estimate for the item, if one has none."""
    return sentences(case.comparison.item_notes.get(item, ()), **case.sides)


def cautions(case: Case) -> str:
    return sentences(case.comparison.notes, **case.sides)


def sentences(notes: Iterable[Note], **facts: object) -> str:
    return " ".join(DASHBOARD.words(note, **facts) for note in notes)


def comparisons(cases: Sequence[Case], most: int, longest: int = 40) -> str:
    short = told_apart([name for case in cases for name in case.names], longest)
    names = [" and ".join(short[name] for name in case.names) for case in cases]
    return "; ".join(names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"])


def net_effect(case: Case) -> str:
    """Says how far the flagged items' effects add up or cancel out."""
    bundle, (reference, focal) = case.findings.net_effect, case.names
    if bundle is None:
        return ""
    if not bundle.se > 0:
        return "The flagged items' net effect on the test score can't be estimated."
    one = len(bundle.items) == 1
    opening = "On the test score, the " + (
        "flagged item" if one else f"{len(bundle.items)} flagged items together"
    )
    if bundle.low <= 0 <= bundle.high:
        return (
            f"{opening} could favour either group: from {decimal(-bundle.low)} points for {focal} "
            f"to {decimal(bundle.high)} for {reference}, at equal ability."
        )
    ahead, behind = (reference, focal) if bundle.beta > 0 else (focal, reference)
    least, most = sorted((abs(bundle.low), abs(bundle.high)))
    return (
        f"{opening} {'puts' if one else 'put'} {ahead} ahead of {behind} by {decimal(abs(bundle.beta))} "
        f"points at equal ability (95% interval {decimal(least)} to {decimal(most)})."
    )


def bundle_gap(case: Case, bundle: Bundle) -> str:
    """Names the group that a bundle's sum favours, since the sign of β is the opposite of a gap's."""
    if not bundle.se > 0:
        return "No estimate"
    if bundle.low <= 0 <= bundle.high:
        return (
            f"No clear gap (from {decimal(-bundle.low)} points easier for {case.names[1]} "
            f"to {decimal(bundle.high)} for {case.names[0]})"
        )
    least, most = map(decimal, sorted((abs(bundle.low), abs(bundle.high))))
    easier = case.names[1] if bundle.beta < 0 else case.names[0]
    return f"{decimal(abs(bundle.beta))} points easier for {easier} (95% interval {least} to {most})"


def _gap(row: Row, easier: bool) -> str:
    gap, points = abs(row["std_p_dif"]), row["score_range"]
    if points > 1:
        way = "higher" if easier else "lower"
        return f"their mean is {decimal(gap * points)} points {way}, on a scale {points} points wide"
    if gap < 0.005:
        return "the gap is under 1 correct answer in 100"
    return f"{100 * gap:.0f} {'more' if easier else 'fewer'} in 100 answer it correctly"


def why_unflagged(entry: Entry) -> str:
    if not entry.cases:
        return "No longer in the data"
    if entry.is_bundle:
        return counted(len(entry.items), "item")
    unconfirmed = any(entry.item in case.comparison.unconfirmed for case in entry.cases)
    return "Unconfirmed" if unconfirmed else "Not flagged"
