import json
import re
from dataclasses import replace

import numpy as np
import pytest

from difcore import PRESETS
from difcore.reading.source import Source
from difcore.stats.agreement import rater_agreement
from pages.reports import decisions, minutes
from pages.review import meeting, ratings
from pages.review.agenda import agenda
from pages.review.changes import with_changes_logged
from pages.review.example import example_review
from pages.review.file import ReviewFile
from pages.review.rating_files import load_ratings
from pages.text.wording import sentences
from tests.pages.driver import open_page, saved, text_of, widget
from tests.pages.test_reports import EXAMPLE, TEST, decide, words
from tests.ratings import entry_for, rating_file, with_ratings

RATED = with_ratings(EXAMPLE)


def tally(review, item):
    return ratings.tally(entry_for(review, (TEST.id, item)))


def test_each_bad_file_is_refused_by_name_and_the_rest_load():
    good = rating_file(EXAMPLE, "Teacher", {"Q7": "keep"})
    content = json.loads(good.content)
    bad = {
        "another review": rating_file(example_review(), "Teacher", {"Q7": "keep"}).content,
        "too large": good.content + b" " * 6_000_000,
        "newer DIF Review": json.dumps(content | {"dif_review_ratings": 2, "new": 1}).encode(),
        "holds no rating": rating_file(EXAMPLE, "Editor", {"Q7": {}}).content,
    }
    changes = {"reviewer": " "}, {"saved": "soon"}, {"saved": "0001-01-01T00:00:00+14:00"}, {"items": []}
    damaged = [
        b"",
        good.content[:-9],
        b"\xff\xfe",
        b"[" * 100_000,
        rating_file(EXAMPLE, "X", {"Q7": "defer"}).content,
    ]
    damaged += [json.dumps(content | change).encode() for change in changes]
    expected = [*bad.items(), *(("damaged", each) for each in damaged)]
    files = [Source(f"file{number}", data) for number, (_, data) in enumerate(expected)]
    loaded = load_ratings(EXAMPLE, [*files, replace(good, content=b"\xef\xbb\xbf" + good.content)])
    for file, note, (cause, _) in zip(files, loaded.refused, expected, strict=True):
        assert re.match(f"{file.name} .*{cause}", sentences([note]))
    assert (tally(loaded.review, "Q7"), len(loaded.taken)) == ({"keep": 1}, 1)


@pytest.mark.parametrize(
    ("order", "said"),
    [(1, "an older file. Ratings that this file leaves empty, and so erases: 1"), (-1, "a newer file")],
)
def test_the_newer_file_stands_in_whichever_order_they_come(order, said):
    older = rating_file(EXAMPLE, "The teacher", {"Q7": "keep", "Q15": "keep"})
    newer = rating_file(EXAMPLE, " the  TEACHER", {"Q7": "remove", "Q15": {}}, day=2)
    loaded = load_ratings(EXAMPLE, [older, newer][::order])
    assert [tally(loaded.review, item) for item in ("Q7", "Q15")] == [{"remove": 1}, {}]
    assert said in sentences([*loaded.taken, *loaded.refused])
    assert "loaded already" in sentences(load_ratings(loaded.review, [newer]).refused)


def test_files_from_another_sitting_or_the_blind_packet_replace_nothing():
    later = (
        rating_file(RATED, "Teacher", {"Q2": "revise"}, day=2),
        rating_file(RATED, "Teacher", {"Q7": "focal"}, day=3, blind=True),
    )
    review = load_ratings(RATED, later).review
    assert (tally(review, "Q7"), tally(review, "Q2")) == ({"revise": 3}, {"revise": 1})
    assert tally(ratings.without_reviewer(review, "teacher"), "Q7") == {"revise": 2}


def test_ratings_are_saved_and_marked_once_the_results_change():
    review = ReviewFile(saved(RATED)).load()
    assert review.tests[0].ratings == RATED.tests[0].ratings
    assert [entry.item for entry in agenda(review) if ratings.all_would_keep(entry)] == ["Q36", "Q31"]
    assert "earlier results" not in minutes.minutes(review)
    changed = review.with_settings(PRESETS["ets"])
    assert not ratings.all_would_keep(entry_for(changed, (TEST.id, "Q31")))
    assert "Q31 Editor Keep (on earlier results)" in words(minutes.minutes(changed))


def test_kappa_is_that_of_the_worked_example():
    """Fleiss' formula by hand: the mean share of agreeing pairs, against (5² + 4² + 3²) / 12²."""
    votes = np.array([[3, 0, 0], [0, 3, 0], [2, 1, 0], [0, 0, 3], [1, 0, 0], [1, 1, 0], [0, 0, 0]])
    found, observed, chance = rater_agreement(votes), (1 + 1 + 1 / 3 + 1) / 4, 50 / 144
    assert (found.kappa, found.items, found.raters) == pytest.approx(
        ((observed - chance) / (1 - chance), 4, 3)
    )
    assert np.isnan(rater_agreement(np.array([[2, 0, 0], [2, 0, 0]])).kappa)
    assert rater_agreement(np.array([[1, 0, 0], [0, 1, 0], [2, 0, 0]])) is None


def test_the_minutes_and_the_export_give_the_ratings():
    review = decide(RATED, "Q15", "revise")
    text = words(minutes.minutes(review))
    expected = (
        *("Editor, Teacher and Translator each rated", "Reviewers keep 1, revise 2"),
        "On the 5 items that 3 reviewers rated, their agreement (Fleiss' kappa) is 0.40",
        *("in 3 of 4 cases", "Where the item is flagged, they did in 1 of 2"),
        *("Q7 Editor Revise Translation A false friend un milliard", "Blind: Easier for English"),
    )
    assert [each for each in expected if each not in text] == []
    assert "un milliard" not in minutes.minutes(RATED, item_text=False)
    sheet = decisions.sheets(RATED, item_text=False)["Ratings"]
    assert (len(sheet), "proposed_wording" in sheet) == (19, False)


def test_ratings_that_come_after_finalizing_leave_the_signed_minutes_alone():
    final = meeting.finalize(RATED, "Chair")
    late = load_ratings(final, [rating_file(final, "Latecomer", {"Q7": "keep"})]).review
    signed, amendments = words(minutes.minutes(with_changes_logged(final, late))).split("Amendments")
    assert "Latecomer" not in signed + amendments.split("The reviewers' ratings")[1]
    assert "Reviewers' ratings changed" in amendments


def test_the_agenda_puts_disputed_items_first_and_keeps_the_unanimous_ones_at_once():
    app = open_page("meeting", RATED)
    widget(app.button, "Put disputed items first").click().run()
    assert re.findall(r"\d\. (Q\d+)", text_of(app)) == ["Q22", "Q15", "Q7", "Q36", "Q31"]
    widget(app.button, "Keep these items").click().run()
    decided = app.session_state.review.tests[0].decisions
    assert {item: own[0].grounds.reason for item, own in decided.items()} == dict.fromkeys(
        ("Q36", "Q31"), "Every reviewer would keep it."
    )


def test_under_expectations_first_nothing_of_the_ratings_shows_before_the_committees_own():
    app = open_page("meeting", replace(RATED, blind=True))
    assert not re.search(
        "revise \\d|disputed|unanimous", text_of(app) + str([each.label for each in app.button])
    )
    widget(app.button, "Start the meeting").click().run()
    assert "A false friend" not in text_of(app)
    widget(app.button, "**3** Neither").click().run()
    assert "A false friend" in text_of(app)
