"""Reviews as each format saved them. These files are never made anew: every later version must open them."""

import shutil
from pathlib import Path

import pytest

from difcore import Settings
from difcore.review import meeting
from difcore.review.cases import cases
from difcore.review.decisions import Grounds
from difcore.review.file import ReviewFile
from pages.reports.minutes import minutes
from tests.pages.driver import go, open_page


@pytest.fixture(params=["1-whole", "1-copy"])
def path(request, reviews_folder):
    reviews_folder.mkdir()
    saved = Path(__file__).with_name("formats") / f"{request.param}.difreview"
    return Path(shutil.copy(saved, reviews_folder / "saved.difreview"))


def test_it_opens_whole(path):
    review = ReviewFile(path).load()
    reading, ratings = review.tests
    assert (review.title, review.settings) == ("Format 1", Settings(alpha=0.01, purify="two-step"))
    assert (review.attendees, review.causes, review.blind) == (
        ("Chair", "Recorder"),
        ("Wording", "Other"),
        True,
    )
    assert [event.kind for event in review.events] == ["unlocked", "finalized"]
    assert (reading.plan.not_in_anchor, reading.plan.bundles) == (("Q10",), {"Passage": ("Q1", "Q3")})
    assert (reading.source.recipe["weight"], ratings.source.outside_score) == ("w", ("ability", 0.9))
    version = reading.content["Q1"].versions["group=F"]
    assert (version.passage, version.options, version.image.data[1:4]) == ("海", ("a", "b"), b"PNG")
    assert reading.expectations["Q1"].favors == "R"

    entries = meeting.agenda(review)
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
    assert set(found[0].findings.wrong_options(0, 1)) == {"B", "C"}
    assert review.is_copy or all(
        test.responses.fingerprint() == test.source.fingerprint for test in review.tests
    )
    assert "Later" in minutes(review).split("<h2>Amendments")[1]


def test_every_page_shows_it(path):
    app = open_page("data", review=path.stem)
    for name in ("settings", "flagged", "item", "agreement", "effect_sizes", "meeting", "report"):
        assert not go(app, name).error
        assert app.session_state.review.title == "Format 1"
