"""The file in which a packet saves one reviewer's ratings, and loading it into the review.

Items and comparisons go by hashes in it, since a name may be the question itself.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256
from typing import Annotated, Literal

import msgspec

from difcore.notes import DIRECTION_MARKS, Note
from difcore.reading.source import Source
from difcore.stats.plan import Pair
from pages.review.decisions import Rating
from pages.review.errors import ReviewError
from pages.review.model import Review, Test

FORMAT = 1
LARGEST_MB, LONGEST_NAME, LONGEST_TEXT = 5, 80, 20_000
SIDES = ("reference", "focal", "neither")

Text = Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)]


class _Mark(msgspec.Struct):
    dif_review_ratings: int


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    outcome: Literal["", "keep", "revise", "remove"] = ""
    expected: dict[str, Literal["reference", "focal", "neither"]] = {}
    cause: Text = ""
    comment: Text = ""
    wording: Text = ""
    results: Text = ""


class _File(_Mark, forbid_unknown_fields=True):
    reviewer: Annotated[str, msgspec.Meta(max_length=LONGEST_NAME, pattern=r"\w")]
    saved: Annotated[datetime, msgspec.Meta(tz=True)]
    blind: bool
    items: dict[str, _Entry]


@dataclass(frozen=True)
class Loaded:
    """The review with the ratings, and a note for each file."""

    review: Review
    taken: tuple[Note, ...] = ()
    refused: tuple[Note, ...] = ()


def public_id(test: Test, subject: str | Pair) -> str:
    """Stands for an item or a comparison. A reader of the packet can't work back to the test's own id."""
    names = [subject] if isinstance(subject, str) else [subject.reference, subject.focal, subject.group]
    return sha256(json.dumps([test.id, *names]).encode()).hexdigest()[:12]


def load_ratings(review: Review, files: Iterable[Source]) -> Loaded:
    """One file that can't be taken does not stop the others."""
    loaded = Loaded(review)
    for file in files:
        try:
            review, note = _with_file(loaded.review, file.name, _read(file))
            loaded = replace(loaded, review=review, taken=(*loaded.taken, note))
        except ReviewError as error:
            loaded = replace(loaded, refused=(*loaded.refused, error.problem))
    return loaded


def _read(file: Source) -> _File:
    if file.size > LARGEST_MB * 2**20:
        raise ReviewError("ratings_too_large", file=file.name, megabytes=LARGEST_MB)
    try:
        text = file.read().decode("utf-8-sig") if file.size else ""
        if msgspec.json.decode(text, type=_Mark).dif_review_ratings > FORMAT:
            raise ReviewError("ratings_newer_format", file=file.name)
        found = msgspec.json.decode(text, type=_File)
        return msgspec.structs.replace(found, saved=found.saved.astimezone())
    except (msgspec.DecodeError, UnicodeError, RecursionError, OverflowError) as error:
        raise ReviewError("not_ratings", file=file.name) from error


def _with_file(review: Review, name: str, file: _File) -> tuple[Review, Note]:
    """For each item in the file's packet, the reviewer's latest word stands."""
    items = {public_id(test, item): (test, item) for test in review.tests for item in test.source.items}
    if not file.items.keys() & items.keys():
        raise ReviewError("ratings_of_another_review", file=name)
    given = {key: _rating(file, entry, items[key][0]) for key, entry in file.items.items() if key in items}
    if all(rating.is_blank for rating in given.values()):
        raise ReviewError("ratings_blank", file=name)
    earlier = {key: old for key, rating in given.items() if (old := _earlier(*items[key], rating))}
    taken = {
        key: rating for key, rating in given.items() if key not in earlier or earlier[key].saved < file.saved
    }
    if not taken:
        known = any(old.saved == file.saved for old in earlier.values())
        raise ReviewError("ratings_known" if known else "ratings_older", file=name, reviewer=file.reviewer)
    ratings = {test.id: dict(test.ratings) for test in review.tests}
    for key, rating in taken.items():
        test, item = items[key]
        others = (each for each in test.ratings.get(item, ()) if each is not earlier.get(key))
        ratings[test.id][item] = (*others, rating)
    replaced = [key for key in taken if key in earlier and not earlier[key].is_blank]
    note = Note(
        "ratings_loaded",
        file=name,
        reviewer=file.reviewer,
        blind=file.blind,
        count=sum(not rating.is_blank for rating in taken.values()),
        replaced=bool(replaced),
        erased=sum(taken[key].is_blank for key in replaced),
        lost=sum(_is_lost(entry, given.get(key)) for key, entry in file.items.items()),
    )
    return replace(
        review, tests=tuple(replace(test, ratings=ratings[test.id]) for test in review.tests)
    ), note


def _earlier(test: Test, item: str, new: Rating) -> Rating | None:
    same = (
        each for each in test.ratings.get(item, ()) if (each.author, each.blind) == (new.author, new.blind)
    )
    return next(same, None)


def _is_lost(entry: _Entry, rating: Rating | None) -> bool:
    """Is it about an item or a comparison that the review no longer has?"""
    if rating is None:
        return entry != _Entry()
    return len(rating.expected) < len(entry.expected)


def _rating(file: _File, entry: _Entry, test: Test) -> Rating:
    name = " ".join(file.reviewer.translate(DIRECTION_MARKS).split())
    rating = Rating(name, file.saved, file.blind, cause=entry.cause, comment=entry.comment.strip())
    if not file.blind:
        return replace(rating, outcome=entry.outcome, wording=entry.wording.strip(), results=entry.results)
    sides = ((pair, entry.expected.get(public_id(test, pair))) for pair in test.plan.pairs)
    return replace(rating, expected=tuple((pair, vars(pair).get(side, "")) for pair, side in sides if side))
