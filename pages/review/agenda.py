"""What comes before the committee, and in which order."""

import json
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, cast

from difcore.methods import METHODS
from difcore.stats.agreement import Share
from difcore.stats.bundles import Bundle
from difcore.stats.classification import highest_class
from difcore.stats.results import worst_first
from pages.language import _, spoken
from pages.review.cases import Case, by_test, cases
from pages.review.decisions import OUTCOMES, Decision, Expectation, Figures, Grounds, Past, Rating, standing
from pages.review.model import BUNDLE, ItemKey, Review, Sitting, Test

GROWTH = 0.05  # a gap that has grown by more is worse, even within C, which has no upper end
WORDS = ("verdict", "favors", *(f"{name}_class" for name in METHODS))
NUMBERS = (
    *("n_reference", "n_focal", "std_p_dif", *(f"{name}_p" for name in METHODS)),
    *(method.effect(partial).column for method in METHODS.values() for partial in (False, True)),
)


@dataclass(frozen=True, eq=False)
class Entry:
    """An item or a bundle before the committee. `among` are its test's cases, and `heard` those that feed
    the agenda on which it stands. One that is `set_aside` for its past is also `skipped`."""

    test: Test
    item: str
    among: Sequence[Case]
    heard: Collection[Case]
    skipped: bool = False
    sitting: str = ""
    set_aside: bool = False

    @property
    def key(self) -> ItemKey:
        return self.test.id, self.item

    @property
    def is_bundle(self) -> bool:
        return self.item.startswith(BUNDLE)

    @property
    def name(self) -> str:
        return name_of(self.item)

    @property
    def items(self) -> tuple[str, ...]:
        return self.test.members(self.item)

    def bundle(self, case: Case) -> Bundle | None:
        return next((each for each in case.comparison.bundles if BUNDLE + each.name == self.item), None)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """All that hold it: those heard first, and worst first. There are none once it has left the data."""
        own = self.among
        if self.is_bundle:
            ranks: dict[Case, Any] = {
                case: (math.isnan(bundle.p), bundle.p) for case in own if (bundle := self.bundle(case))
            }
        else:
            ranks = {case: worst_first(row) for case in own if (row := case.comparison.rows.get(self.item))}
        return tuple(sorted(ranks, key=lambda case: (case not in self.heard, ranks[case])))

    @cached_property
    def flagged_in(self) -> tuple[Case, ...]:
        rows = ((case, case.comparison.rows.get(self.item)) for case in self.cases)
        return tuple(case for case, row in rows if row and row["verdict"] == "flagged")

    @property
    def history(self) -> tuple[Decision, ...]:
        return self.test.decisions.get(self.item, ())

    @property
    def decision(self) -> Decision | None:
        return standing(self.history)

    @property
    def figures(self) -> tuple[Figures, ...]:
        return tuple(
            _bundle_figures(case, bundle) if (bundle := self.bundle(case)) else _figures(case, self.item)
            for case in self.cases
        )

    @property
    def draft(self) -> Grounds:
        return self.test.drafts.get(self.item, Grounds())

    @property
    def unrecorded(self) -> bool:
        """Was something typed that is not part of the decision? Only format 1 let that happen."""
        return self.decision is not None and self.draft.of(self.decision.outcome) != self.decision.grounds

    @property
    def expectation(self) -> Expectation | None:
        expected = self.test.expectations.get(self.item)
        return None if expected is None or expected.withdrawn else expected

    @property
    def past(self) -> tuple[Past, ...]:
        """The latest first."""
        return self.test.past.get(self.item, ())

    @property
    def kept_and_no_worse(self) -> bool:
        """Was it last kept, and is each of today's flags one that it had then, the same way and no larger?"""
        last = next((each for each in self.past if each.outcome), None)
        if last is None or last.outcome != "keep" or not self.flagged_in:
            return False
        then = {(frozenset(own.names), own.favors): own for own in last.results if own.verdict == "flagged"}

        def no_worse(case: Case) -> bool:
            row = case.comparison.rows[self.item]
            if (own := then.get((frozenset(case.names), case.name_of(row["favors"])))) is None:
                return False
            return (
                highest_class(row) <= max(own.letters.values()) and abs(row["std_p_dif"]) <= own.gap + GROWTH
            )

        return all(map(no_worse, self.flagged_in))

    @property
    def ratings(self) -> tuple[Rating, ...]:
        return tuple(each for each in self.test.ratings.get(self.item, ()) if not each.is_blank)

    @cached_property
    def results_id(self) -> str:
        """Changes with the item's verdicts, classes and directions, wherever it is not clear."""
        words = sorted(
            (each.pair.reference, each.pair.focal, *each.words.values())
            for each in self.figures
            if each.words["verdict"] != "clear"
        )
        return sha256(json.dumps(words).encode()).hexdigest()[:12]

    def rated_on_earlier_results(self, rating: Rating) -> bool:
        return not rating.blind and rating.results != self.results_id

    @property
    def outdated(self) -> bool:
        return self.decision is not None and self.on_earlier_results(self.decision)

    @property
    def statistics_seen(self) -> bool:
        """Has the committee said what it expects, or decided with the statistics in view?"""
        open_eyed = any(each.outcome in OUTCOMES and not each.statistics_hidden for each in self.history)
        return open_eyed or self.item in self.test.expectations

    def on_earlier_results(self, decision: Decision) -> bool:
        """Has a verdict, class or direction changed since, or a new comparison flagged the item?"""
        then = {figures.pair: figures.words for figures in decision.figures}
        today = {figures.pair: figures.words for figures in self.figures}
        newly_flagged = any(case.pair not in then for case in self.flagged_in)
        return newly_flagged or any(today.get(pair) != words for pair, words in then.items())


def name_of(item: str) -> str:
    return _("Bundle {name}", name=item.removeprefix(BUNDLE)) if item.startswith(BUNDLE) else item


def _figures(case: Case, item: str) -> Figures:
    row = case.comparison.rows[item]
    numbers = {name: float(row[name]) for name in NUMBERS if not math.isnan(row[name])}
    return Figures(case.pair, {name: row[name] for name in WORDS}, numbers)


def _bundle_figures(case: Case, bundle: Bundle) -> Figures:
    favors = case.pair.reference if bundle.low > 0 else case.pair.focal if bundle.high < 0 else ""
    numbers = {name: own for name in ("beta", "low", "high") if not math.isnan(own := getattr(bundle, name))}
    return Figures(
        case.pair, {"verdict": "bundle", "favors": favors, "items": ", ".join(bundle.items)}, numbers
    )


def heard_in(review: Review, among: Sequence[Case], sitting: Sitting | None) -> list[Case]:
    """The comparisons that feed an agenda. One that a sitting names is never left off."""
    named = {key for each in review.agenda.sittings for key in each.comparisons}
    ignored = {*review.agenda.ignored} - named
    heard = [case for case in among if case.key not in ignored]
    if sitting and sitting.tests:
        heard = [case for case in heard if case.test.id in sitting.tests]
    return (
        [case for case in heard if case.key in sitting.comparisons]
        if sitting and sitting.comparisons
        else heard
    )


def entries_for(review: Review, keys: Iterable[ItemKey], sitting: Sitting | None = None) -> list[Entry]:
    among, heard = by_test(review), frozenset(heard_in(review, cases(review), sitting))
    plan, name = review.agenda, sitting.name if sitting else ""
    skipped, wanted = {*plan.skipped}, {*plan.added, *(key for own in plan.sittings for key in own.added)}

    def entry(key: ItemKey) -> Entry:
        found = Entry(review.test(key[0]), key[1], among[key[0]], heard, key in skipped, name)
        open_to_it = plan.set_aside and not (found.skipped or key in wanted or found.decision)
        aside = open_to_it and found.kept_and_no_worse
        return replace(found, skipped=True, set_aside=True) if aside else found

    return list(map(entry, keys))


def agenda(review: Review, sitting: Sitting | None = None) -> tuple[Entry, ...]:
    """Each flagged item once, then those added or already decided; all in the chair's order.

    The worst come first, unless that would tell a committee that is to say first what it expects.
    """
    if (key := ("agenda", sitting, spoken())) not in review.memo:
        review.memo[key] = tuple(entries_for(review, _keys(review, sitting), sitting))
    return cast("tuple[Entry, ...]", review.memo[key])


def _keys(review: Review, sitting: Sitting | None) -> list[ItemKey]:
    plan, name, heard = (
        review.agenda,
        sitting.name if sitting else "",
        heard_in(review, cases(review), sitting),
    )
    flags = [
        (worst_first(case.comparison.rows[item]), (case.test.id, item))
        for case in heard
        for item in case.comparison.flagged
        if not sitting or _passes(sitting, case, item)
    ]
    known = {key: number for number, key in enumerate(addable(review))}
    added = sitting.added if sitting else (*plan.added, *(key for own in plan.sittings for key in own.added))
    keys = [key for rank, key in sorted(flags)] + [key for key in added if key in known]
    keys += [
        (test.id, item)
        for test in review.tests
        for item, history in test.decisions.items()
        if not sitting or any(each.sitting == name for each in history)
    ]
    keys += [(test.id, item) for test in review.tests for item in test.expectations if not sitting]
    if review.blind:
        keys.sort(key=lambda key: known.get(key, len(known)))
    place = {key: number for number, key in enumerate(plan.order)}
    return sorted(dict.fromkeys(keys), key=lambda key: place.get(key, len(place)))


def addable(review: Review) -> list[ItemKey]:
    """Every item and bundle, in test order."""
    return [
        (test.id, item)
        for test in review.tests
        for item in (*test.source.items, *(BUNDLE + name for name in test.plan.bundles))
    ]


def _passes(sitting: Sitting, case: Case, item: str) -> bool:
    area = about.area if (about := case.test.content.get(item)) else ""
    letter = highest_class(case.comparison.rows[item])
    return area in (sitting.areas or [area]) and letter in (sitting.classes or [letter])


def unconfirmed(review: Review, sitting: Sitting | None = None) -> list[ItemKey]:
    """The items that the ability check keeps off the agenda."""
    keys = [
        (case.test.id, item)
        for case in heard_in(review, cases(review), sitting)
        for item in case.comparison.unconfirmed
        if not sitting or _passes(sitting, case, item)
    ]
    listed = {entry.key for entry in agenda(review, sitting)}
    return [key for key in dict.fromkeys(keys) if key not in listed]


def progress(entries: Sequence[Entry]) -> Share:
    """The decided items among those not skipped."""
    decided = [entry.decision is not None for entry in entries if not entry.skipped]
    return Share(sum(decided), len(decided))


def with_sitting(review: Review, name: str, **changes: Any) -> Review:
    sittings = (replace(each, **changes) if each.name == name else each for each in review.agenda.sittings)
    return replace(review, agenda=replace(review.agenda, sittings=tuple(sittings)))
