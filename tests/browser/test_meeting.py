from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pages.review.content.model import ItemContent, Version
from pages.review.example import example_review
from pages.review.file import ReviewFile
from pages.review.meeting import agenda
from tests.browser.driver import Server, choose, click, settle, visit
from tests.pages.driver import saved


def start(page, server, review):
    path = saved(replace(review, recorder="Chair"))
    page.goto(f"{server.url}/meeting?review={path.stem}")
    settle(page)
    page.get_by_role("button", name="Start the meeting").press("Enter")
    settle(page)
    return path


def press(page, *keys):
    """As fast as the keys can be sent."""
    for key in keys:
        page.keyboard.press(key)


def on_screen(page, item):
    expect(page.locator(".stage-title b")).to_have_text(item, timeout=20_000)
    settle(page)


@pytest.fixture
def own_server(reviews_folder):
    with Server(reviews_folder) as running:
        yield running


def test_a_whole_meeting_by_keyboard_survives_a_kill(blank_page, own_server):
    page = blank_page
    start(page, own_server, example_review())
    page.keyboard.type("billion is a false friend, kvxd")
    expect(page.get_by_label("Reason")).to_have_value("billion is a false friend, kvxd")
    press(page, "Enter", "v", "PageDown", "x", "ArrowRight")
    on_screen(page, "Q36")
    expect(page.get_by_text("2 of 5 decided")).to_be_visible()
    page.get_by_label("Reason").press_sequentially("needs to know hock")
    press(page, "PageDown")
    on_screen(page, "Q22")

    own_server.kill()
    app = page.get_by_test_id("stApp")
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with Server(own_server.home, port=own_server.port):
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=60_000)
        on_screen(page, "Q22")
        press(page, "Escape", "d", "PageUp")
        on_screen(page, "Q36")
        page.reload()
        on_screen(page, "Q36")
        expect(page.get_by_label("Reason")).to_have_value("needs to know hock")
        page.get_by_label("Reason").press("End")
        page.keyboard.type("ey")
        press(page, "Escape", "v", "PageDown", "PageDown", "k")
        expect(page.get_by_text("5 of 5 decided")).to_be_visible(timeout=20_000)
        visit(page, "Report")
        with page.expect_download(timeout=90_000) as download:
            page.get_by_role("button", name="Draft minutes").first.click()
        page.set_content(download.value.path().read_text("utf-8"))
    minutes = " ".join(page.locator("body").inner_text().split())
    for item, outcome in {
        "Q7": "Revise",
        "Q15": "Remove",
        "Q36": "Revise",
        "Q22": "Defer",
        "Q31": "Keep",
    }.items():
        assert f"{item}: {outcome}" in minutes
    assert "billion is a false friend, kvxd" in minutes
    assert "needs to know hockey" in minutes


def test_keys_move_on_from_every_control_and_change_no_answer(blank_page, own_server):
    page = blank_page
    path = start(page, own_server, example_review())
    choose(page, "Likely cause", "Wording")
    press(page, "ArrowRight")
    on_screen(page, "Q15")
    click(page, "Votes")
    page.get_by_label("For keep").fill("7")
    press(page, "ArrowDown")
    on_screen(page, "Q36")
    page.get_by_label("Reason").fill("half")
    press(page, "ArrowRight")
    on_screen(page, "Q22")
    click(page, "Keep")
    press(page, "ArrowLeft")
    on_screen(page, "Q36")
    review = ReviewFile(path).load()
    drafts = review.tests[0].drafts
    assert (drafts["Q7"].cause, drafts["Q15"].votes, drafts["Q36"].reason) == ("Wording", {"keep": 7}, "half")
    assert [entry.item for entry in agenda(review) if entry.history] == ["Q22"]


def test_typing_on_after_a_move_decides_nothing_and_loses_nothing(blank_page, own_server):
    page = blank_page
    path = start(page, own_server, example_review())
    page.keyboard.type("does the French ")
    press(page, "PageDown")
    page.keyboard.type("dkx text")
    on_screen(page, "Q15")
    press(page, "ArrowLeft", "ArrowRight", "ArrowRight")
    page.wait_for_timeout(1000)  # the pause after which typing is saved
    on_screen(page, "Q15")
    test = ReviewFile(path).load().tests[0]
    assert [test.drafts[item].reason for item in ("Q7", "Q15")] == ["does the French ", "dkx text"]
    assert not test.decisions


def test_the_back_button_goes_to_the_last_page(blank_page, own_server):
    page = blank_page
    start(page, own_server, example_review())
    visit(page, "Item")
    click(page, "Next")
    page.go_back()
    on_screen(page, "Q7")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_a_long_item_fills_the_screen_without_scrolling(blank_page, own_server, size):
    page, review = blank_page, example_review()
    page.set_viewport_size({"width": size[0], "height": size[1]})
    long = Version(
        "Ships leave the harbour at dawn. " * 80,
        "What does the writer think?",
        ("Yes", "No", "Both", "Neither"),
        "A",
    )
    content = {"Q7": ItemContent({"language=English": long, "language=French": long})}
    start(page, own_server, review.with_test(review.tests[0].id, content=content))
    for frame in ("[data-testid=stMain]", ".version >> nth=0"):
        assert page.locator(frame).evaluate("frame => frame.scrollHeight - frame.clientHeight") <= 1
    expect(page.get_by_text("Neither").first).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Defer")).to_be_in_viewport(ratio=1)
    sizes = page.locator(".js-plotly-plot text").evaluate_all(
        "all => all.map(text => parseFloat(text.style.fontSize))"
    )
    assert min(sizes) >= 20
