import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import click, settle, visit


def test_a_study_is_cancelled_run_downloaded_and_opened(page):
    def enter(replications):
        page.get_by_role("spinbutton", name="Replications").fill(str(replications))
        page.keyboard.press("Enter")
        settle(page)

    visit(page, "Simulation")
    page.get_by_text("A study of your own").click()
    settle(page)
    enter(1000)
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    click(page, "Cancel")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_text("On tests of 40 items")).to_have_count(0)

    enter(10)
    click(page, "Run the study")
    with page.expect_download() as download:
        click(page, "CSV")
    assert set(pd.read_csv(download.value.path())["settings"]) == {"Recommended", "As in the papers"}

    click(page, "Open one simulated test")
    expect(page.get_by_text("of 40 items need a look")).to_be_visible()
    visit(page, "Simulation")
    expect(page.get_by_text("On tests of 40 items")).to_be_visible()
