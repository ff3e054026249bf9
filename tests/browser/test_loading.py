import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import choose, click, load, open_list, settle, visit
from tests.simulated import responses


def upload(page, frame, path):
    frame.to_csv(path, index=False)
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_role("button", name="Choose another file")).to_be_visible()
    settle(page)


def reference(page, label):
    open_list(page, "Reference group")
    page.get_by_role("option", name=f"{label} (").click()
    settle(page)


def test_the_sample_is_one_short_screen(page, tmp_path):
    with page.expect_download() as download:
        click(page, "A sample file")
    upload(page, pd.read_csv(download.value.path()), tmp_path / "sample.csv")
    expect(page.get_by_role("button", name="Analyze")).to_be_in_viewport()
    expect(page.get_by_role("combobox").filter(visible=True)).to_have_count(2)
    reference(page, "English")
    click(page, "Analyze")
    expect(page.get_by_text("2,600 examinees and 40 items")).to_be_visible()


def test_the_form_outlasts_a_reload_and_ends_when_analyzed(page, tmp_path):
    upload(page, responses().assign(weight=np.arange(900) % 7 + 0.5), tmp_path / "test.csv")
    reference(page, "R")
    choose(page, "Sampling weights", "weight")
    page.get_by_label('Name for "F"').fill("Girls")
    page.keyboard.press("Enter")
    settle(page)
    visit(page, "Settings")
    visit(page, "Data")
    address = page.url
    page.reload()
    settle(page)
    click(page, "Analyze")
    expect(page.get_by_text("Sampling weights are applied")).to_be_visible()
    expect(page.get_by_role("cell", name="Girls")).to_be_visible()

    page.goto(address)
    expect(page.get_by_text("That form is no longer open")).to_be_visible()


def test_rows_are_ticked_and_values_scored(page, tmp_path):
    frame = responses().drop(columns="ability").replace({1: "yes", 0: "no"})
    upload(page, frame.assign(id=["Total", *range(1, 900)]), tmp_path / "test.csv")
    expect(page.get_by_text("Left out: row 2 (a row of totals or means)")).to_be_visible()
    reference(page, "R")
    page.get_by_label("Score for NO").click()
    for key in ("0", "Tab", "1", "Enter"):
        page.keyboard.press(key)
    settle(page)
    for row in range(3):  # the preview is drawn on a canvas
        page.get_by_test_id("stDataFrame").click(position={"x": 85, "y": 48 + 25 * row})
        settle(page)
    expect(page.get_by_text("Left out: row 3 (marked as no examinee) and row 4")).to_be_visible()
    page.reload()
    settle(page)
    click(page, "Analyze")
    expect(page.get_by_text("898 examinees and 12 items")).to_be_visible()


def test_a_review_among_the_responses_can_be_opened(page, tmp_path):
    responses().to_csv(tmp_path / "test.csv", index=False)
    load(page, tmp_path / "test.csv", "R")
    click(page, "Save a copy")
    with page.expect_download() as download:
        click(page, "Whole review")
    download.value.save_as(tmp_path / "spring.dat")
    page.keyboard.press("Escape")
    click(page, "Replace data")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "spring.dat")
    click(page, "Open this review")
    expect(page.get_by_text("900 examinees and 12 items")).to_be_visible()
