"""An earlier review as history: pairing its items with this one's, and taking over what it found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from difcore.methods import METHODS
from difcore.reading.cells import fold
from pages.review.agenda import Entry, entries_for
from pages.review.content.model import ItemContent
from pages.review.content.names import item_names
from pages.review.decisions import Past, PastResult, standing
from pages.review.model import Review, Test


@dataclass(frozen=True)
class Pairing:
    """An item, and the one in the earlier review that it may be."""

    test: Test
    item: str
    earlier: Entry
    by_id: bool

    @property
    def texts(self) -> tuple[str, str]:
        return _text(self.test, self.item), _text(self.earlier.test, self.earlier.item)

    @property
    def is_likely(self) -> bool:
        """A name alone is no evidence: this year's Q1 is seldom last year's."""
        now, then = map(fold, self.texts)
        return self.by_id or (bool(now) and now == then)


def likely_tests(review: Review, earlier: Review) -> dict[str, str]:
    """For each test's id, that of the earlier test with the same name, or else the closest."""
    names = {fold(test.name): test.id for test in earlier.tests}
    cutoff = 0 if len(review.tests) == len(earlier.tests) == 1 else 0.7
    found = {test.id: get_close_matches(fold(test.name), names, 1, cutoff) for test in review.tests}
    return {test: names[close[0]] for test, close in found.items() if close}


def pairings(review: Review, earlier: Review, tests: Mapping[str, str]) -> Iterator[Pairing]:
    """By id, in any earlier test. Where either item has none, by name within the test that `tests` gives."""
    every = entries_for(earlier, ((test.id, item) for test in earlier.tests for item in test.source.items))
    by_key = {entry.key: entry for entry in every}
    # Of the forms that shared an item, one that decided on it says the most.
    ordered = sorted(every, key=lambda entry: (bool(entry.decision), bool(entry.flagged_in)))
    by_id = {own: entry for entry in ordered if (own := _id(entry.test, entry.item))}
    for test in review.tests:
        names = item_names(earlier.test(tests[test.id])) if tests.get(test.id) else None
        for item in test.source.items:
            if entry := by_id.get(_id(test, item)):
                yield Pairing(test, item, entry, by_id=True)
            elif names and (name := names.find(item)):
                entry = by_key[tests[test.id], name]
                if not (_id(test, item) and _id(entry.test, name)):
                    yield Pairing(test, item, entry, by_id=False)


def with_past(review: Review, earlier: Review, confirmed: Iterable[Pairing]) -> Review:
    """Replaces what was taken from that review before. Its own past comes along."""
    review = without_past(review, {test.id for test in earlier.tests})
    past: dict[str, dict[str, tuple[Past, ...]]] = defaultdict(dict)
    for each in confirmed:
        new = (_past(earlier, each.earlier), *each.earlier.past)
        known = review.test(each.test.id).past.get(each.item, ())
        distinct = {own.test_id: own for own in (*new, *known)}.values()
        past[each.test.id][each.item] = _latest_first(distinct)
    return replace(
        review, tests=tuple(replace(test, past={**test.past, **past[test.id]}) for test in review.tests)
    )


def without_past(review: Review, earlier_tests: set[str]) -> Review:
    def kept(test: Test) -> dict[str, tuple[Past, ...]]:
        left = {
            item: tuple(each for each in own if each.test_id not in earlier_tests)
            for item, own in test.past.items()
        }
        return {item: own for item, own in left.items() if own}

    return replace(review, tests=tuple(replace(test, past=kept(test)) for test in review.tests))


def attached(review: Review) -> dict[str, Counter[str]]:
    """For each earlier review's title, the number of items paired with each of its tests."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for each in (each for test in review.tests for own in test.past.values() for each in own):
        found[each.review][each.test_id] += 1
    return found


def _latest_first(past: Iterable[Past]) -> tuple[Past, ...]:
    return tuple(sorted(past, key=lambda each: each.time.timestamp() if each.time else 0, reverse=True))


def _past(earlier: Review, entry: Entry) -> Past:
    results = []
    for case in entry.flagged_in or entry.cases[:1]:
        row = case.comparison.rows[entry.item]
        letters = {name: row[f"{name}_class"] for name in METHODS}
        results.append(PastResult(case.names, row["verdict"], case.name_of(row["favors"]), letters))
    found = Past(earlier.title, entry.test.id, entry.item, tuple(results))
    decision = standing(entry.test.decisions.get(entry.test.removed.get(entry.item, entry.item), ()))
    if decision is None:
        return found
    return replace(found, outcome=decision.outcome, reason=decision.grounds.reason, time=decision.time)


def _id(test: Test, item: str) -> str:
    return fold(test.content.get(item, ItemContent()).id)


def _text(test: Test, item: str) -> str:
    """The question with its options, in the version that comes first by name."""
    versions = test.content.get(item, ItemContent()).versions
    first = next((versions[key] for key in sorted(versions) if versions[key].text), None)
    return " | ".join([first.text, *first.options]) if first else ""
