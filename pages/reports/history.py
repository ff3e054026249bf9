"""An item's history and the review's events, in words."""

from dataclasses import dataclass, fields
from datetime import datetime

from difcore.settings import Settings
from pages.reports.decisions import expectation_words, votes
from pages.review.agenda import Entry
from pages.review.decisions import Decision, Event, Grounds, standing
from pages.text.wording import OUTCOME_WORDS

EVENT_WORDS = {
    "unlocked": "Settings unlocked",
    "finalized": "Minutes finalized",
    "causes changed": "List of causes changed",
    "anchor changed": "Items kept out of the matching score changed",
    "content removed": "Item content removed, from the signed minutes too",
}
GROUND_WORDS = {
    "cause": "cause",
    "reason": "reason",
    "votes": "votes",
    "version": "version to revise",
    "wording": "proposed wording",
    "assignee": "who will do it",
}


@dataclass(frozen=True)
class Step:
    time: datetime
    entered_by: str
    what: str


def steps(entry: Entry, *, item_text: bool = True) -> list[Step]:
    found = []
    if expected := entry.test.expectations.get(entry.item):
        words = f"Expected: {expectation_words(entry.test, expected)}"
        found.append(Step(expected.time, expected.entered_by, words))
        if expected.withdrawn:
            undo = expected.undo or expected
            found.append(Step(undo.time, undo.entered_by, "Expectation undone"))
    for number, each in enumerate(entry.history):
        what, reason = OUTCOME_WORDS[each.outcome], each.grounds.reason
        if each.outcome == "amend":
            reason = amended(standing(entry.history[:number]), each, item_text=item_text)
        elif each.outcome == "undo" and (before := standing(entry.history[:number])):
            reason = OUTCOME_WORDS[before.outcome]
        what += f" ({reason})" if reason else ""
        found.append(Step(each.time, each.entered_by, f"{what}, in {each.sitting}" if each.sitting else what))
    return sorted(found, key=lambda step: step.time)


def amended(before: Decision | None, amendment: Decision, *, item_text: bool) -> str:
    old, new = (
        vars(own) | {"votes": votes(own)}
        for own in (before.grounds if before else Grounds(), amendment.grounds)
    )
    return "; ".join(
        f"{words} {_from_to(old[name], new[name]) if item_text or name != 'wording' else 'changed'}"
        for name, words in GROUND_WORDS.items()
        if old[name] != new[name]
    )


def event_words(event: Event) -> str:
    detail, before, after = event.detail, event.before, event.after
    if event.kind == "setting changed":
        about = next(each.metadata for each in fields(Settings) if each.name == detail)
        words = {"True": "on", "False": "off", **about.get("choices", {})}
        detail = about["label"]
        before, after = (
            ", ".join(words.get(part, part) for part in own.split(", ")) for own in (before, after)
        )
    said = [EVENT_WORDS.get(event.kind, event.kind.capitalize()), f"({detail})" if detail else ""]
    return " ".join(filter(None, [*said, _from_to(before, after) if before or after else ""]))


def _from_to(before: str, after: str) -> str:
    return "from {} to {}".format(*(f"“{value}”" if value else "none" for value in (before, after)))
