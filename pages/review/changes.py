"""What is changed once there are decisions, from what to what, for the minutes."""

from collections.abc import Iterable
from dataclasses import replace

from pages.review.agenda import name_of
from pages.review.decisions import Event, now
from pages.review.model import Review
from pages.review.ratings import by_reviewer

Subject = tuple[str, str, str]  # the kind of event, the test's id, and what it is about
COME_AND_GO = ("bundle changed", "expectation undone", "ratings changed")


def with_changes_logged(before: Review, after: Review) -> Review:
    if not before.finalized and not any(test.decisions for test in before.tests):
        return after
    then, today = (_facts(each, signed=bool(before.finalized)) for each in (before, after))
    names = {test.id: test.name for test in after.tests}
    changes = []
    for subject in then | today:
        (kind, test_id, about), old, new = subject, then.get(subject), today.get(subject)
        # Bundles, expectations and ratings come and go; anything else only changes.
        if old != new and (kind in COME_AND_GO or None not in (old, new)) and test_id in ("", *names):
            test = names[test_id] if test_id and (len(names) > 1 or not about) else ""
            changes.append((kind, ": ".join(filter(None, [test, about])), old or "", new or ""))
    if before.filed and after.filed:
        for filed, left in zip(before.filed.tests, after.filed.tests, strict=True):
            if items := [item for item in filed.content if item not in left.content]:
                changes.append(("content removed", f"{filed.name}: {_joined(items)}", "", ""))
    events = (Event(kind, now(), after.recorder, *facts) for kind, *facts in changes)
    return replace(after, events=(*after.events, *events)) if changes else after


def _facts(review: Review, *, signed: bool) -> dict[Subject, str]:
    facts = {("causes changed", "", ""): _joined(review.causes)}
    facts["tests changed", "", ""] = _joined(test.name for test in review.tests)
    for name, value in vars(review.settings).items():
        facts["setting changed", "", name] = _joined(value) if isinstance(value, tuple) else str(value)
    for latest, *_ in by_reviewer(review).values() if signed else ():
        facts["ratings changed", "", latest.reviewer] = f"{latest.saved:%Y-%m-%d %H:%M:%S}"
    for test in review.tests:
        plan = test.plan
        own = {
            "comparisons changed": "; ".join(f"{p.group}: {p.reference}, {p.focal}" for p in plan.pairs),
            "anchor changed": _joined(plan.not_in_anchor),
            "field test changed": _joined(plan.field_test),
            "cut score changed": "" if plan.cut_score is None else f"{plan.cut_score:g}",
        }
        facts |= {(kind, test.id, ""): value for kind, value in own.items()}
        facts["past changed", test.id, ""] = _joined(
            sorted({each.review for own in test.past.values() for each in own})
        )
        facts |= {("bundle changed", test.id, name): _joined(items) for name, items in plan.bundles.items()}
        if signed:  # until then, the item's own history says so
            undone = (item for item, own in test.expectations.items() if own.withdrawn)
            facts |= {("expectation undone", test.id, name_of(item)): "" for item in undone}
        for column, label in (
            (pair.group, label) for pair in plan.pairs for label in (pair.reference, pair.focal)
        ):
            facts["group renamed", test.id, f"{column}={label}"] = test.group_name(column, label)
    return facts


def _joined(values: Iterable[str]) -> str:
    return ", ".join(values)
