"""What the reviewers' ratings come to."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from difcore.stats.agreement import RaterAgreement, Share, rater_agreement
from pages.review.agenda import Entry, entries_for
from pages.review.decisions import RATINGS, Rating
from pages.review.meeting import met
from pages.review.model import Review


def rated(review: Review) -> list[Entry]:
    """Every item that someone has rated, in test order. Those that left the data come last."""
    keys = (
        (test.id, item)
        for test in review.tests
        for item in dict.fromkeys((*test.source.items, *test.ratings))
        if item in test.ratings
    )
    return [entry for entry in entries_for(review, keys) if entry.ratings]


def by_reviewer(review: Review) -> dict[str, list[Rating]]:
    """Each reviewer's ratings, the latest first."""
    every = [
        each for test in review.tests for own in test.ratings.values() for each in own if not each.is_blank
    ]
    found: dict[str, list[Rating]] = {author: [] for author in sorted({each.author for each in every})}
    for each in sorted(every, key=lambda each: each.saved, reverse=True):
        found[each.author].append(each)
    return found


def without_reviewer(review: Review, author: str) -> Review:
    for test in review.tests:
        kept = {
            item: tuple(each for each in own if each.author != author) for item, own in test.ratings.items()
        }
        review = review.with_test(test.id, ratings={item: own for item, own in kept.items() if own})
    return review


def tally(entry: Entry) -> dict[str, int]:
    counts = Counter(rating.outcome for rating in entry.ratings)
    return {outcome: counts[outcome] for outcome in RATINGS if counts[outcome]}


def dissent(entry: Entry) -> float:
    """The share of its reviewers who are not with the largest party."""
    counts = tally(entry).values()
    return 1 - max(counts) / sum(counts) if counts else 0


def all_would_keep(entry: Entry) -> bool:
    """Would two or more keep it and no one else do otherwise, on today's results?"""
    counts = tally(entry)
    current = not any(map(entry.rated_on_earlier_results, entry.ratings))
    return list(counts) == ["keep"] and counts["keep"] > 1 and current


def agreement(entries: Sequence[Entry]) -> RaterAgreement | None:
    votes = [[tally(entry).get(outcome, 0) for outcome in RATINGS] for entry in entries]
    return rater_agreement(np.array(votes, dtype=int).reshape(-1, len(RATINGS)))


def expectations_met(entries: Sequence[Entry], verdict: str = "") -> Share:
    """The blind expectations that met the statistics, of all or of those with this verdict."""
    return met(
        (favors, row)
        for entry in entries
        for case in entry.cases
        if verdict in ("", (row := case.comparison.rows[entry.item])["verdict"])
        for rating in entry.ratings
        for pair, favors in rating.expected
        if pair == case.pair
    )
