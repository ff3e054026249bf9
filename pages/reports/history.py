"""An item's history and the review's events, in words."""

from dataclasses import dataclass, fields
from datetime import datetime

from difcore.settings import Settings
from pages.language import N_, Words, _, number
from pages.review.agenda import Entry
from pages.review.decisions import Decision, Event, Grounds, standing
from pages.review.errors import LABELS
from pages.text.plain import clauses, labelled
from pages.text.wording import OUTCOME_WORDS, cause_words, expectation_words, votes

EVENT_WORDS = Words(
    {
        "unlocked": N_("Settings unlocked"),
        "finalized": N_("Minutes finalized"),
        "data replaced": N_("Data replaced"),
        "setting changed": N_("Setting changed"),
        "tests changed": N_("Tests changed"),
        "comparisons changed": N_("Comparisons changed"),
        "cut score changed": N_("Cut score changed"),
        "bundle changed": N_("Bundle changed"),
        "group renamed": N_("Group renamed"),
        "expectation undone": N_("Expectation undone"),
        "ratings changed": N_("Reviewers' ratings changed"),
        "causes changed": N_("List of causes changed"),
        "anchor changed": N_("Items kept out of the matching score changed"),
        "field test changed": N_("Field-test items changed"),
        "past changed": N_("Earlier reviews changed"),
        "content removed": N_("Item content removed, from the signed minutes too"),
    }
)
GROUND_WORDS = Words(
    {
        "cause": N_("cause"),
        "reason": N_("reason"),
        "votes": N_("votes"),
        "version": N_("version to revise"),
        "wording": N_("proposed wording"),
        "assignee": N_("who will do it"),
    }
)


@dataclass(frozen=True)
class Step:
    time: datetime
    entered_by: str
    what: str


def steps(entry: Entry, *, item_text: bool = True) -> list[Step]:
    found = []
    if expected := entry.test.expectations.get(entry.item):
        words = labelled(_("Expected"), expectation_words(entry.test, expected.pair, expected.favors))
        found.append(Step(expected.time, expected.entered_by, words))
        if expected.withdrawn:
            undo = expected.undo or expected
            found.append(Step(undo.time, undo.entered_by, _("Expectation undone")))
    for at, each in enumerate(entry.history):
        what, reason = OUTCOME_WORDS[each.outcome], each.grounds.reason
        if each.outcome == "amend":
            reason = amended(standing(entry.history[:at]), each, item_text=item_text)
        elif each.outcome == "undo" and (before := standing(entry.history[:at])):
            reason = OUTCOME_WORDS[before.outcome]
        what += f" ({reason})" if reason else ""
        found.append(
            Step(
                each.time,
                each.entered_by,
                _("{what}, in {sitting}", what=what, sitting=each.sitting) if each.sitting else what,
            )
        )
    return sorted(found, key=lambda step: step.time)


def amended(before: Decision | None, amendment: Decision, *, item_text: bool) -> str:
    old, new = (
        vars(own) | {"votes": votes(own.votes), "cause": cause_words(own.cause)}
        for own in (before.grounds if before else Grounds(), amendment.grounds)
    )
    changed = _("changed")
    return clauses(
        f"{words} {_from_to(old[name], new[name]) if item_text or name != 'wording' else changed}"
        for name, words in GROUND_WORDS.items()
        if old[name] != new[name]
    )


def event_words(event: Event) -> str:
    detail, before, after = event.detail, event.before, event.after
    if event.kind == "setting changed":
        about = next(each.metadata for each in fields(Settings) if each.name == detail)
        words = Words({"True": N_("on"), "False": N_("off"), **about.get("choices", {})})
        detail = _(LABELS[detail])
        before, after = (
            ", ".join((words.get(part) or number(part, "")) for part in own.split(", "))
            for own in (before, after)
        )
    said = [EVENT_WORDS.get(event.kind, event.kind.capitalize()), f"({detail})" if detail else ""]
    return " ".join(filter(None, [*said, _from_to(before, after) if before or after else ""]))


def _from_to(before: str, after: str) -> str:
    old, new = (_("“{text}”", text=value) if value else _("none") for value in (before, after))
    return _("from {old} to {new}", old=old, new=new)
