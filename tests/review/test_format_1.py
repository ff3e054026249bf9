"""Reviews as format 1 saved them. These files are never made anew: every later version must open them."""

import html
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from difcore import InputError, Settings
from difcore.notes import MESSAGES, messages
from difcore.settings import AS_PUBLISHED
from pages.reports.minutes import minutes
from pages.review import library
from pages.review.agenda import agenda
from pages.review.cases import cases
from pages.review.database import transaction
from pages.review.decisions import Grounds
from pages.review.file import ReviewFile
from pages.text import wording
from tests.browser.driver import CHECKOUT
from tests.pages.driver import go, open_page, widget
from tests.review.test_file import run_sql


def copied(name, folder):
    folder.mkdir()
    return Path(
        shutil.copy(Path(__file__).with_name("formats") / f"{name}.difreview", folder / "saved.difreview")
    )


@pytest.fixture(params=["1-whole", "1-copy"])
def path(request, reviews_folder):
    return copied(request.param, reviews_folder)


def format_of(path):
    with transaction(path) as database:
        return database.format


def retitle(path, title):
    file = ReviewFile(path)
    file.update(file.load(), lambda review: replace(review, title=title))


@pytest.mark.parametrize("rewritten", [False, True])
def test_it_opens_whole(path, rewritten):
    if rewritten:
        retitle(path, "Another")
        retitle(path, "Format 1")
    assert format_of(path) == (2 if rewritten else 1)
    review = ReviewFile(path).load()
    reading, ratings = review.tests
    assert (review.title, review.settings) == (
        "Format 1",
        Settings(alpha=0.01, purify="two-step", **AS_PUBLISHED),
    )
    assert (review.attendees, review.causes, review.blind) == (
        ("Chair", "Recorder"),
        ("Wording", "Other"),
        True,
    )
    assert [event.kind for event in review.events] == ["unlocked", "finalized"]
    assert (reading.plan.not_in_anchor, reading.plan.bundles) == (("Q10",), {"Passage": ("Q1", "Q3")})
    assert (reading.source.recipe.weight, ratings.source.outside_score) == ("w", ("ability", 0.9))
    version = reading.content["Q1"].versions["group=F"]
    assert (version.passage, version.options, version.image.data[1:4]) == ("海", ("a", "b"), b"PNG")
    assert reading.expectations["Q1"].favors == "R"

    entries = agenda(replace(review, blind=False))
    assert [(each.item, each.skipped) for each in entries] == [
        ("Q2", False),
        ("Q1", False),
        ("Q8", False),
        ("Q5", True),
    ]
    assert [each.outcome for each in entries[0].history] == ["remove", "undo", "keep"]
    assert entries[1].decision.grounds == Grounds(
        "Wording", "Too vague", {"revise": 5, "keep": 1}, "Français", "Lequel ?", "Translator"
    )
    assert not entries[1].outdated
    assert review.filed.tests[0].drafts["Q2"].reason == "Half"

    found = cases(review)
    assert [case.comparison.rows["Q1"]["sibtest_beta"] for case in found] == pytest.approx(
        [0.26815286, -0.00945767]
    )
    assert set(found[0].counted.wrong_options("Q1", 1)) == {"B", "C"}
    assert review.is_copy or all(
        test.responses.fingerprint() == test.source.fingerprint for test in review.tests
    )
    assert "Later" in minutes(review).split("<h2>Amendments")[1]


def test_every_page_shows_it(path):
    app = open_page("data", review=path.stem)
    for name in ("settings", "flagged", "item", "agreement", "effect_sizes", "meeting", "report"):
        assert not go(app, name).error
        assert app.session_state.review.title == "Format 1"


def test_opening_writes_nothing(path):
    before = path.read_bytes()
    path.chmod(0o400)
    assert ReviewFile(path).load().finalized
    assert library.listing(path.stem).decided == 2
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


CRASH = """
import os, sys
from pathlib import Path
from pages.review.database import Database
from tests.review.test_format_1 import retitle
write, written = Database.write, []
def dying(database, *part):
    database.execute("PRAGMA cache_size = 1")  # so that half of the change is on disk
    written.append(write(database, *part))
    return os._exit(9) if len(written) == int(sys.argv[2]) else written[-1]
Database.write = dying
retitle(Path(sys.argv[1]), "Another")
"""


@pytest.mark.parametrize("parts_written", [12, 30])
def test_a_crash_in_the_migration_loses_nothing(path, parts_written):
    before = path.read_bytes()
    crashed = subprocess.run([sys.executable, "-c", CRASH, path, str(parts_written)], cwd=CHECKOUT)
    assert (crashed.returncode, path.read_bytes() == before) == (9, False)
    test_it_opens_whole(path, rewritten=False)


@pytest.mark.parametrize("field", ["plan", "source", "decisions", "settings"])
def test_an_unknown_field_is_refused_and_not_dropped(path, field):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        where = {"plan": "$.pairs[0].new", "source": "$.recipe.new", "decisions": "$[0].grounds.new"}
        query = "UPDATE parts SET value = json_set(value, ?, 1) WHERE field = ?"
        database.execute(query, (where.get(field, "$.new"), field))
    with pytest.raises(InputError, match=r"does not know.*new"):
        ReviewFile(path).load()


def test_stored_sentences_keep_their_words_and_their_secrets(reviews_folder):
    path = copied("1-notes", reviews_folder)
    retitle(path, "Another")
    review = ReviewFile(path).load()
    for each in (review, review.filed):
        recipe, (first, second) = each.tests[0].source.recipe, cases(each)
        assert (recipe.group, recipe.missing) == (("group",), {"": "omitted", "9": "not-reached"})
        assert "correlates only" in wording.cautions(first)
        assert wording.note(second, "Q1").startswith("Fewer than 30 examinees")
    whole, secret = (html.unescape(minutes(review, item_text=shown)) for shown in (True, False))
    for words in (
        '"Q5" may be miskeyed',
        "merge them.",
        '3 rows (no group in "group")',
        "No one gave the key",
    ):
        assert words in whole and words in secret
    for words in ('its key, "B"', 'chose "A"', 'which is "D"'):
        assert words in whole and words not in secret
    assert library.listing(path.stem).decided == 1


def test_every_stored_note_can_still_be_worded():
    """Each line is a kind of note, and the facts that reviews have stored with it."""
    for line in (Path(__file__).with_name("formats") / "notes.txt").read_text().splitlines():
        kind, *facts = line.split()
        assert set(re.findall(r"\{(\w+)", messages(MESSAGES)[kind])) <= set(facts)


@pytest.mark.parametrize(
    "damage",
    ["DELETE FROM parts WHERE field = 'settings'", "UPDATE parts SET test = 'x' WHERE field = 'decisions'"],
)
def test_a_lost_part_is_noticed_without_a_checksum(path, damage):
    run_sql(path, damage)
    with pytest.raises(InputError, match="damaged"):
        ReviewFile(path).load()


def test_it_keeps_its_verdicts_and_is_offered_the_check(reviews_folder):
    path = copied("1-whole", reviews_folder)
    review = ReviewFile(path).load()
    for today, then in zip(cases(review), cases(review.filed), strict=True):
        pd.testing.assert_frame_equal(today.comparison.table, then.comparison.table)
        curves = [each.counted.curves("Q2", 1).mean for each in (today, then)]
        np.testing.assert_allclose(*curves)
    app = open_page("report", review=path.stem)
    widget(app.button, "Run the trust check").click().run()
    assert "In simulated tests like this one" in minutes(ReviewFile(path).load())
    go(app, "settings")
    widget(app.button, "Unlock").click().run()
    widget(app.button, "Switch the check on").click().run()
    assert ReviewFile(path).load().settings == Settings(alpha=0.01)
