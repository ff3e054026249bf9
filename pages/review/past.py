"""An earlier review as history: pairing its items with this one's, and taking over what it found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """An item, and the one in the earlier review that it may be. A `sure_id` can mean no other item."""

    test: Test
    item: str
    earlier: Entry
    by_id: bool
    sure_id: bool = False

    @property
    def texts(self) -> tuple[str, str]:
        return _text(self.test, self.item), _text(self.earlier.test, self.earlier.item)

    @property
    def is_likely(self) -> bool:
        """A name alone is no evidence: this year's Q1 is seldom last year's."""
        if any((own.test_id, own.item) == self.earlier.key for own in self.test.past.get(self.item, ())):
            return True  # it was confirmed before
        now, then = map(fold, self.texts)
        return now == then if now and then else self.sure_id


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
    by_id = defaultdict(list)
    for entry in every:
        by_id[_id(entry.test, entry.item)].append(entry)
    for test in review.tests:
        names = item_names(earlier.test(tests[test.id])) if tests.get(test.id) else None
        for item in test.source.items:
            if (own := _id(test, item)) and own in by_id:
                yield _by_id(test, item, by_id[own], tests.get(test.id, ""))
            elif names and (name := names.find(item)):
                entry = by_key[tests[test.id], name]
                if not (_id(test, item) and _id(entry.test, name)):
                    yield Pairing(test, item, entry, by_id=False)


def _by_id(test: Test, item: str, bearers: Sequence[Entry], paired: str) -> Pairing:
    """Forms may share an item, and then its latest decision counts. But subjects may also number alike."""
    text = fold(_text(test, item))
    same = [each for each in bearers if text and fold(_text(each.test, each.item)) == text]
    likely = same or [each for each in bearers if each.test.id == paired] or bearers
    latest = max(
        likely,
        key=lambda each: (each.decision.time.timestamp() if each.decision else 0, bool(each.flagged_in)),
    )
    return Pairing(test, item, latest, by_id=True, sure_id=len(bearers) == 1)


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
    """A decided item has the results on which it was decided."""
    every = entry.decision.figures if entry.decision else entry.figures
    results = []
    for figures in [each for each in every if each.words["verdict"] == "flagged"] or every[:1]:
        pair, words = figures.pair, figures.words
        reference, focal = entry.test.sides(pair).values()
        favors = words["favors"] and entry.test.group_name(pair.group, words["favors"])
        letters = {name: words[f"{name}_class"] for name in METHODS}
        gap = abs(figures.numbers.get("std_p_dif", 0.0))
        results.append(PastResult((reference, focal), words["verdict"], favors, letters, gap))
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
