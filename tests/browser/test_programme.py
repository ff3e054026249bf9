"""Many tests at once, and one year after another, in the browser."""

import tomllib
from dataclasses import replace

from playwright.sync_api import expect

from pages.review import library
from pages.review.analyses import analyzed
from pages.review.file import ReviewFile
from pages.review.model import Review
from tests.browser.driver import choose, click, open_list, settle, visit
from tests.browser.test_meeting import own_server  # noqa: F401
from tests.browser.test_reports import download
from tests.pages.driver import saved
from tests.pages.test_reports import simulated
from tests.simulated import responses


def write(folder, name, items=12, seed=0, key=None):
    frame = responses(items=items, harder={1: 1.2}, seed=seed).drop(columns="ability")
    if key:
        (folder / f"{name}_key.csv").write_text(
            "item,key\n" + "".join(f"Q{at + 1},{key}\n" for at in range(items))
        )
        frame = frame.replace({1: key, 0: "D"})
    frame.to_csv(path := folder / f"{name}.csv", index=False)
    return path


def upload(page, *files):
    page.locator("input[type=file]").first.set_input_files(list(files))
    settle(page)


def latest():
    return ReviewFile(library.path_of(library.listings()[0].id)).load()


def test_files_become_tests_and_next_year_starts_from_them(blank_page, own_server, tmp_path):  # noqa: F811
    page = blank_page
    page.goto(own_server.at())
    settle(page)
    files = [
        write(tmp_path, "math", key="A"),
        write(tmp_path, "reading", 15, 1, "B"),
        write(tmp_path, "science", key="C"),
    ]
    (other := tmp_path / "survey.csv").write_text(files[0].read_text().replace("group", "team"))
    (tmp_path / "survey_key.csv").write_text((tmp_path / "math_key.csv").read_text())
    upload(page, *files, other, *(tmp_path / f"{name}_key.csv" for name in ("math", "reading", "survey")))
    expect(page.get_by_role("button", name="Analyze")).to_have_count(0)
    page.get_by_text("A test each").click()
    choose(page, "Reference group", "R (500)")
    click(page, "Analyze")
    expect(page.get_by_text("science.csv does not fit, and was left out. It has no key")).to_be_visible()
    expect(
        page.get_by_text('survey.csv does not fit, and was left out. survey.csv has no column "group"')
    ).to_be_visible()
    first = latest()
    assert [(test.name, len(test.source.items), test.source.recipe.key["Q1"]) for test in first.tests] == [
        ("math", 12, "A"),
        ("reading", 15, "B"),
    ]

    visit(page, "Overview")
    page.get_by_title("reading: R and F").click()
    expect(page.get_by_text("of 15 items need")).to_be_visible()
    settle(page)
    choose(page, "Comparison", "math: R and F")
    expect(page.get_by_role("combobox", name="Test")).to_have_value("math")
    page.go_back()
    expect(page.get_by_text("2 tests and 2 comparisons")).to_be_visible()

    visit(page, "Data")
    click(page, "Save a copy")
    plan = download(page, "Its set-up, as a plan", tmp_path)
    assert tomllib.loads(plan.read_text())["defaults"]["reference"] == ["R"]
    page.keyboard.press("Escape")
    page.get_by_text("Other years").click()
    click(page, "Start a new review with this set-up")
    upload(page, write(tmp_path, "math 2028", 14, 2, "C"))
    click(page, "Analyze")
    expect(page.get_by_text("math, key: No file matches")).to_be_visible()
    upload(page, tmp_path / "math 2028_key.csv")
    click(page, "Analyze")
    (test,) = latest().tests
    assert (test.name, len(test.source.items), test.source.recipe.key["Q1"]) == ("math", 14, "C")
    expect(page.get_by_test_id("stHeader").get_by_role("link", name="Overview")).to_have_count(0)

    page.get_by_text("Other years").click()
    settle(page)
    open_list(page, "One of your reviews")
    page.get_by_role("option").first.click()
    expect(page.get_by_role("button", name="Pair 0 items")).to_be_disabled()
    page.get_by_text("Tick all").click()
    settle(page)
    page.get_by_test_id("stDataFrame").last.scroll_into_view_if_needed()
    settle(page)
    for row in (2, 3):  # the table is drawn on a canvas
        page.get_by_test_id("stDataFrame").last.click(position={"x": 146, "y": 53 + 35 * row})
        settle(page)
    visit(page, "Item")
    visit(page, "Data")
    page.get_by_text("Other years").click()
    click(page, "Pair 10 items")
    visit(page, "Item")
    expect(page.get_by_text("Earlier, in “math and reading”: easier for R")).to_be_visible()

    visit(page, "Data")
    click(page, "Close")
    upload(page, plan, *files[:2])
    click(page, "Analyze")
    assert [test.source.fingerprint for test in latest().tests] == [
        test.source.fingerprint for test in first.tests
    ]
    assert "Traceback" not in own_server.output()


def test_a_change_of_settings_can_be_cancelled_and_changes_nothing_until_it_ends(blank_page, own_server):  # noqa: F811
    tests = tuple(replace(simulated(60, 2000 + number), name=f"T{number}") for number in range(30))
    page, path = blank_page, saved(analyzed(Review("Year", tests)))
    before = path.read_bytes()
    page.goto(own_server.at("settings", review=path.stem))
    for leave in (page.get_by_role("button", name="Cancel").click, lambda: visit(page, "Overview")):
        settle(page)
        page.get_by_label("Significance level").fill("0.01")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Analyzing…")).to_be_visible()
        leave()
        visit(page, "Settings")
        expect(page.get_by_label("Significance level")).to_have_value("0.05")
        assert path.read_bytes() == before
    page.get_by_text("ETS", exact=True).click()
    expect(page.get_by_text("Applied.")).to_be_visible(timeout=60_000)
    assert ReviewFile(path).load().settings.methods == ("mh",)


def test_files_are_groups_only_once_the_user_says_so(blank_page, own_server, tmp_path):  # noqa: F811
    page = blank_page
    page.goto(own_server.at())
    settle(page)
    for name, rows in responses().drop(columns="ability").groupby("group"):
        rows.drop(columns="group").to_csv(tmp_path / f"{name}.csv", index=False)
    upload(page, tmp_path / "R.csv", tmp_path / "F.csv")
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    page.get_by_text("One test, with a file for each group").click()
    choose(page, "Reference group", "R (500)")
    page.reload()
    click(page, "Analyze")
    expect(page.get_by_text("900 examinees and 12 items")).to_be_visible()
