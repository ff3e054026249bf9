"""An item's status and its past, in words."""

from difcore.methods import METHODS
from pages.language import _
from pages.review.decisions import Past, PastResult
from pages.review.model import Test
from pages.text.plain import at_most, clauses, labelled, listed, shortened
from pages.text.wording import OUTCOME_WORDS, VERDICT_WORDS, easier_for


def status(test: Test, item: str) -> str:
    return _("Field test") if item in test.plan.field_test else ""


def sentences(test: Test, item: str, *, brief: bool = False) -> list[str]:
    """One for each earlier review, the latest first. `brief` is for the slide: the latest decision alone."""
    past = test.past.get(item, ())
    if brief:
        past = tuple(sorted(past, key=lambda each: not each.outcome)[:1])
    return [_sentence(each, item, brief=brief) for each in past]


def _sentence(past: Past, item: str, *, brief: bool) -> str:
    review = shortened(past.review, 40) if brief else past.review
    where = (
        _("Earlier, in “{review}”", review=review)
        if past.item == item
        else _("Earlier, as {item} in “{review}”", review=review, item=past.item)
    )
    results = clauses(at_most(list(map(_result, past.results)), 1 if brief else 6))
    reason = past.reason and _("“{text}”", text=shortened(past.reason, 160) if brief else past.reason)
    decision = labelled(OUTCOME_WORDS[past.outcome], reason) if past.outcome else _("No decision")
    year = f" ({past.time.year})" if past.time else ""
    return f"{labelled(where + year, results)}. {decision}."


def _result(result: PastResult) -> str:
    letters = ", ".join(
        f"{_(METHODS[name].short)}\xa0{letter}" for name, letter in result.letters.items() if letter
    )
    verdict = VERDICT_WORDS[result.verdict]
    way = (
        easier_for(result.favors)
        if result.favors
        else f"{listed(result.names)}, {verdict[0].lower()}{verdict[1:]}"
    )
    gap = _("{n:.0f} in 100", n=100 * result.gap) if result.favors else ""
    return f"{way} ({clauses([gap, letters])})" if letters else way
