"""A user's path through the dashboard, in Chromium."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import PAGES, Server, choose, click, load, settle, visit
from tests.simulated import responses


def no_problem_shown(page):
    assert (
        page.locator("[data-testid=stAlertContentError], [data-testid=stException]").all_inner_texts() == []
    )


def test_upload_a_file_and_visit_every_page(page, tmp_path):
    file = tmp_path / "responses.csv"
    responses(items=20, harder={5: 1.2}).drop(columns="ability").to_csv(file, index=False)
    load(page, file, reference="R")
    for title in (title for title in PAGES if title != "Overview"):
        visit(page, title)
        expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
        no_problem_shown(page)
    visit(page, "Item")
    page.reload()
    expect(page.get_by_text("Q5 is harder for F than for R")).to_be_visible()


def test_msatb_from_upload_to_download(page, shared):
    load(page, shared / "data" / "msatb.csv", reference="0", names={"0": "men", "1": "women"})
    visit(page, "Flagged items")
    first_row = page.locator(".item-table tbody tr").first.locator("td")
    expect(first_row).to_have_text(["Item49", "Flagged", "B", "B", "C", "women", "6"])
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_text("CSV").click()
    assert pd.read_csv(download.value.path()).loc[0, ["item", "favors"]].tolist() == ["Item49", "women"]


def click_point(page, name):
    label = page.locator(".js-plotly-plot .textpoint", has_text=name).first
    label.scroll_into_view_if_needed()
    x, y = label.evaluate(
        """label => {
            const marker = label.closest('.trace').querySelectorAll('.point')[label.__data__.i];
            const box = marker.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }"""
    )
    page.mouse.move(x, y)
    page.locator(".hovertext").wait_for()
    page.mouse.click(x, y)
    settle(page)


def test_a_click_opens_the_item(page):
    click(page, "Open the example")
    for title, item in (("Flagged items", "Q22"), ("Effect sizes", "Q15")):
        visit(page, title)
        click_point(page, item)
        expect(page.locator(".lead")).to_contain_text(f"{item} is")

    visit(page, "Flagged items")
    page.get_by_label("Name", exact=True).fill("3")
    page.keyboard.press("Enter")
    settle(page)
    page.locator(".item-table tbody tr").first.click()
    expect(page.locator(".lead")).to_contain_text("Q31 is")

    visit(page, "Agreement")
    click_point(page, "3")
    expect(page.get_by_text("SIBTEST and LR only (1)")).to_have_count(0)
    page.get_by_text("Q7", exact=True).click()
    expect(page.locator(".lead")).to_contain_text("Q7 is")
    choose(page, "Comparison", "Boys and Girls")
    expect(page.locator(".lead")).to_contain_text("Q7 is clear")


@pytest.mark.parametrize("label", ["Whole review", "Reviewer's copy"])
def test_a_saved_copy_opens_by_upload_and_from_the_command(page, tmp_path, label):
    click(page, "Open the example")
    click(page, "Save a copy")
    with page.expect_download() as download:
        click(page, label)
    download.value.save_as(copy := tmp_path / download.value.suggested_filename)
    page.keyboard.press("Escape")
    click(page, "Close")
    page.get_by_text("Open a review file").click()
    page.locator("input[type=file][accept*=difreview]").set_input_files(copy)
    expect(page.get_by_text("2,600 examinees and 40 items")).to_be_visible()
    with Server(tmp_path / "elsewhere", copy) as other:
        page.goto(other.address)
        expect(page.get_by_text(f"Every change is saved to {copy}.")).to_be_visible()
        visit(page, "Item")
        expect(page.get_by_text("Q7 is harder for French")).to_be_visible(timeout=30_000)
