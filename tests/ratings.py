"""Rating files, as a packet saves them."""

import json

from difcore.reading.source import Source
from pages.review.agenda import entries_for
from pages.review.rating_files import load_ratings, public_id


def entry_for(review, key):
    return entries_for(review, [key])[0]


def rating_file(review, reviewer, items, *, day=1, blind=False, test=0, **more):
    """`items` hold each item's outcome, or the side expected in the first comparison, or all its fields."""
    own = review.tests[test]

    def entry(item, given):
        if isinstance(given, str):
            given = {"expected": {public_id(own, own.plan.pairs[0]): given}} if blind else {"outcome": given}
        return given | (
            {} if blind or not given else {"results": entry_for(review, (own.id, item)).results_id}
        )

    content = {
        "dif_review_ratings": 1,
        "reviewer": reviewer,
        "saved": f"2027-01-{day:02}T12:00:00.000Z",
        "blind": blind,
        "items": {public_id(own, item): entry(item, given) for item, given in items.items()},
    }
    return Source(f"{reviewer}-{day}.json", json.dumps(content | more).encode())


def with_ratings(review):
    """The example, on which three reviewers differ about Q22, and would all keep Q36 and Q31."""
    friend = {
        "outcome": "revise",
        "cause": "Translation",
        "comment": "A false friend",
        "wording": "un milliard",
    }
    files = [
        rating_file(review, name, {"Q7": friend, "Q15": second, "Q36": "keep", "Q22": third, "Q31": "keep"})
        for name, second, third in (
            ("Teacher", "revise", "keep"),
            ("Translator", "revise", "revise"),
            ("Editor", "keep", "remove"),
        )
    ]
    expected = {"Q7": "reference", "Q15": "reference", "Q1": "neither", "Q2": "neither"}
    return load_ratings(review, [*files, rating_file(review, "Teacher", expected, blind=True)]).review
