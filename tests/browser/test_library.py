"""The list of reviews and the downloads, while another tab changes the review."""

from playwright.sync_api import expect

from pages.review.agenda import agenda, progress
from pages.review.file import ReviewFile
from tests.browser.driver import click, settle, visit


def decide_in_another_tab(page, url, count):
    other = page.context.new_page()
    other.goto(url)
    visit(other, "Meeting")
    other.get_by_label("Recorded by").fill("Chair")
    other.keyboard.press("Enter")
    settle(other)
    click(other, "Start the meeting")
    for _ in range(count):
        click(other, "Keep")
        click(other, "Next")
    return other


def download(page, label, folder):
    with page.expect_download() as started:
        click(page, label)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def listed(page):
    return page.locator("[class*=st-key-review-]:has([class*=st-key-open-]):visible")


def test_downloads_read_the_review_at_the_click(page, tmp_path):
    click(page, "Open the example")
    report = page.context.new_page()
    report.goto(page.url)
    visit(report, "Report")
    decide_in_another_tab(page, page.url, 3)
    click(page, "Save a copy")
    copy = ReviewFile(download(page, "Whole review", tmp_path)).load()
    assert progress(agenda(copy)).count == 3
    assert download(report, "CSV", tmp_path).read_text("utf-8").count("Keep") == 6
    visit(report, "Flagged items")
    assert download(report, "CSV", tmp_path).name == "Mathematics-language-English-French-items.csv"


def test_delete_counts_afresh_and_can_be_taken_back(page):
    click(page, "Open the example")
    url = page.url
    click(page, "Close")
    other = decide_in_another_tab(page, url, 2)
    click(page, "Delete")
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("(2 decided)")
    click(page, "Delete it")
    click(other, "Keep")
    expect(other.get_by_text("This review was deleted").first).to_be_visible()
    page.get_by_text("Deleted reviews").click()
    click(page, "Restore")
    expect(listed(page)).to_contain_text(["2 decided"])

    click(page, "Delete")
    click(page, "Delete it")
    if not listed(page).count():
        page.get_by_text("Deleted reviews").click()
    click(page, "Erase now")
    click(page, "Erase for good")
    expect(page.get_by_text("Deleted reviews")).to_have_count(0)


def test_the_list_tells_an_example_from_its_copy(page, tmp_path):
    for _ in range(2):
        click(page, "Open the example")
        click(page, "Close")
    click(page, "Open the example")
    click(page, "Save a copy")
    copy = download(page, "Whole review", tmp_path)
    page.keyboard.press("Escape")
    other = decide_in_another_tab(page, page.url, 1)
    click(other, "Previous")
    click(other, "Undo")
    click(page, "Close")
    page.get_by_text("Open a review file").click()
    page.locator("input[type=file][accept*=difreview]").set_input_files(copy)
    click(page, "Close")
    expect(listed(page)).to_contain_text(["Data: Simulated example", f"A copy of {copy.name}"])
    expect(listed(page)).to_contain_text(["none decided · last changed"] * 2)
