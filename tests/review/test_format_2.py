"""Reviews as format 2 saved them. These files are never made anew: every later version must open them."""

import subprocess
import sys

import pytest

from difcore import InputError, Settings
from difcore.stats.plan import Pair
from pages.reports.minutes import minutes
from pages.reports.packet import packet
from pages.review import meeting
from pages.review.agenda import agenda
from pages.review.cases import cases
from pages.review.decisions import Grounds
from pages.review.file import ReviewFile
from pages.review.model import Sitting
from tests.browser.driver import CHECKOUT
from tests.pages.driver import go, open_page
from tests.review.test_file import deciding, outcomes, posix_only
from tests.review.test_format_1 import copied, retitle

PAIR = Pair("group", "R", "F")


@pytest.fixture(params=["2-whole", "2-copy"])
def path(request, reviews_folder):
    return copied(request.param, reviews_folder)


@pytest.mark.parametrize("rewritten", [False, True])
def test_it_opens_whole(path, rewritten):
    if rewritten:
        retitle(path, "Another")
        retitle(path, "Format 2")
    review = ReviewFile(path).load()
    reading, essays = review.tests
    assert (review.title, review.settings, review.blind) == ("Format 2", Settings(alpha=0.01), True)
    plan = reading.plan
    assert (plan.not_in_anchor, plan.field_test, plan.cut_score) == (("Q9",), ("Q10",), 5)
    assert (reading.source.files, essays.source.outside_score) == (("reading.csv",), ("ability", 0.9))
    about = reading.content["Q1"]
    assert (about.id, about.area, about.versions["group=F"].passage) == ("R-001", "Vocabulary", "海")

    own = reading.id
    assert review.agenda.sittings == (
        Sitting("Panel", (own,), ((own, PAIR),), ("Vocabulary",), ("B", "C"), ((own, "Q5"),), ("Teacher",)),
    )
    assert (review.agenda.ignored, review.agenda.set_aside) == (((essays.id, PAIR),), True)
    assert outcomes(path) == {"Q2": ["keep", "undo", "remove"], "Q1": ["revise"], "Q8": ["defer"]}
    revised = agenda(review)[1]
    assert (revised.decision.sitting, revised.outdated) == ("Panel", False)
    assert revised.decision.grounds == Grounds(
        "Wording", "Too vague", {"revise": 5, "keep": 1}, "Français", "Quel ?", "Translator"
    )
    assert (reading.expectations["Q1"].favors, reading.expectations["Q8"].withdrawn) == ("R", True)
    teacher, translator = reading.ratings["Q1"]
    assert (teacher.comment, translator.expected) == ("A false friend", ((PAIR, "R"),))
    assert not revised.rated_on_earlier_results(teacher)
    (past,) = reading.past["Q2"]
    assert (past.review, past.reason) == ("Last year", "On the syllabus")
    assert (past.results[0].letters["mh"], past.results[0].gap) == ("C", 0.2)

    for each in (review, review.filed):
        first, second = (case.comparison.rows["Q1"] for case in cases(each))
        assert (first["sibtest_beta"], first["model_gap"], second["sibtest_beta"]) == pytest.approx(
            (0.28213462, -0.26442731, 0.03010582), rel=1e-4
        )
    assert review.is_copy or all(
        test.responses.fingerprint() == test.source.fingerprint for test in review.tests
    )
    signed, amendments = minutes(review).split("<h2>Amendments")
    assert "Later" in amendments and "In simulated tests like this one" in signed + amendments
    assert "Lequel ?" in packet(review)


def test_every_page_shows_it(path):
    app = open_page("data", review=path.stem)
    for name in ("settings", "overview", "flagged", "item", "agreement", "effect_sizes", "meeting", "report"):
        assert not go(app, name).error
        assert app.session_state.review.title == "Format 2"


# New settings rewrite every stored result, which is the largest change that there is.
CHANGE = """
import os, sys
from dataclasses import replace
from pathlib import Path
from difcore import InputError, Settings
from pages.review.analyses import analyzed
from pages.review.database import Database
from pages.review.file import ReviewFile
file = ReviewFile(Path(sys.argv[1]))
{before}
try:
    file.update(file.load(), lambda old: analyzed(replace(old, settings=Settings(), recorder="x" * 10**6)))
except InputError as error:
    print(error)
"""
CRASH = """
write, written = Database.write, []
def dying(database, *part):
    database.execute("PRAGMA cache_size = 1")  # so that half of the change is on disk
    written.append(write(database, *part))
    return os._exit(9) if len(written) == 4 else written[-1]
Database.write = dying
"""


def changing(path, before):
    command = [sys.executable, "-c", CHANGE.format(before=before), path]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)


def test_a_crash_amid_new_results_loses_nothing(reviews_folder):
    path = copied("2-whole", reviews_folder)
    before = path.read_bytes()
    assert (changing(path, CRASH).returncode, path.read_bytes() == before) == (9, False)
    test_it_opens_whole(path, rewritten=False)


@posix_only
def test_a_full_disk_amid_new_results_loses_nothing(reviews_folder):
    path = copied("2-whole", reviews_folder)
    limit = path.stat().st_size + 100_000
    ended = changing(path, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))")
    assert "could not be written" in ended.stdout
    test_it_opens_whole(path, rewritten=False)


def test_two_windows_amend_signed_minutes(path):
    first, second = ReviewFile(path), ReviewFile(path)
    seen_first, seen_second = first.load(), second.load()
    first.update(seen_first, deciding(0, "keep"))
    with pytest.raises(InputError, match="Someone changed the decision for Q2"):
        second.update(seen_second, deciding(0, "defer"))
    second.update(seen_second, lambda review: meeting.undo(review, agenda(review)[1]))
    assert outcomes(path)["Q2"][-1] == "keep" and outcomes(path)["Q1"] == ["revise", "undo"]
    assert ReviewFile(path).load().filed.tests[0].decisions == seen_first.filed.tests[0].decisions
