from dataclasses import replace

import pytest
from playwright.sync_api import expect

from pages.review.agenda import agenda
from pages.review.content.model import ItemContent, Version
from pages.review.decisions import Grounds
from pages.review.example import example_review
from pages.review.file import ReviewFile
from tests.browser.driver import Server, choose, click, settle, visit
from tests.pages.driver import saved


def start(page, server, review):
    path = saved(replace(review, recorder="Chair"))
    page.goto(server.at("meeting", review=path.stem))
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
    press(page, "Enter", "v", "Enter", "PageDown", "x", "Enter", *"unfair", "Enter", "ArrowRight")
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
        press(page, "Escape", "d", "Enter", "PageUp")
        on_screen(page, "Q36")
        page.reload()
        on_screen(page, "Q36")
        expect(page.get_by_label("Reason")).to_have_value("needs to know hock")
        page.get_by_label("Reason").press("End")
        page.keyboard.type("ey")
        press(page, "Escape", "v", "Enter", "PageDown", "PageDown", "k", "Enter")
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
    press(page, "PageDown")
    on_screen(page, "Q36")
    page.get_by_label("Reason").fill("half")
    press(page, "ArrowLeft", "ArrowRight", "ArrowRight", "Enter", "ArrowRight")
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
    assert min(sizes) >= 16


def drafts_and_decisions(path):
    review = ReviewFile(path).load()
    return review.tests[0].drafts, {each.item: each.decision for each in agenda(review) if each.decision}


@pytest.mark.parametrize("delay", [0, 450, 1700])
def test_a_stray_word_records_nothing_at_any_speed(blank_page, own_server, delay):
    page = blank_page
    path = start(page, own_server, replace(example_review(), blind=True))
    for word in ("Different", "2 ways", "k")[: 2 if delay else 3]:
        page.keyboard.type(word[: 3 if delay > 1000 else None], delay=delay)
        press(page, *["Enter"] * (word != "k"), "PageDown")
    on_screen(page, "Q22" if delay else "Q31")
    drafts, decided = drafts_and_decisions(path)
    assert (drafts["Q7"].reason[:3], drafts["Q15"].reason[:3], decided) == ("Dif", "2 w", {})
    assert not ReviewFile(path).load().tests[0].expectations
    if not delay:
        expect(page.get_by_text("K did not count")).to_be_visible()


def test_keys_pressed_while_the_first_item_loads_count(blank_page, own_server):
    page, path = blank_page, saved(replace(example_review(), recorder="Chair"))
    page.goto(own_server.at("meeting", review=path.stem))
    settle(page)
    page.get_by_role("button", name="Start the meeting").click()
    press(page, "k", "Enter", "PageDown", "d", "Enter")
    expect(page.get_by_text("2 of 5 decided")).to_be_visible(timeout=20_000)
    assert {item: own.outcome for item, own in drafts_and_decisions(path)[1].items()} == {
        "Q7": "keep",
        "Q15": "defer",
    }


@pytest.mark.parametrize("delay", [0, 150])
def test_every_control_is_reached_by_keyboard(blank_page, own_server, delay):
    page = blank_page
    path = start(page, own_server, example_review())
    keys = ["c", "Enter", *"Form", "Enter", "t", "Enter", "2", "Tab", "5", "Enter"]
    keys += ["w", "Enter", *"milliard", "Tab", *"Unit", "Enter", "v", "Enter", *"vague", "Enter"]
    for key in keys:
        page.keyboard.press(key, delay=delay)
    expect(page.get_by_text("Saved: Revise")).to_be_visible(timeout=20_000)
    grounds = Grounds("Format", "vague", {"keep": 2, "revise": 5}, "", "milliard", "Unit")
    assert drafts_and_decisions(path)[1]["Q7"].grounds == grounds

    press(page, "x", "Enter", *"no", "Escape", "h", "Enter")
    expect(page.get_by_role("cell", name="Revise (vague)")).to_be_visible()
    expect(page.get_by_label("Reason")).to_have_value("vague")
    assert drafts_and_decisions(path)[1]["Q7"].grounds == grounds
    press(page, "Escape", "u")
    expect(page.get_by_text("U, then Enter: take back Revise")).to_be_visible()
    press(page, "Enter")
    expect(page.get_by_text("No decision yet")).to_be_visible()


def test_the_last_items_reason_is_recorded_without_moving_on(blank_page, own_server):
    page = blank_page
    path = start(page, own_server, example_review())
    press(page, *["PageDown"] * 4, "k", "Enter")
    page.keyboard.type("3 of us agree", delay=300)
    page.wait_for_timeout(1000)  # the pause after which typing is saved
    settle(page)
    assert drafts_and_decisions(path)[1]["Q31"].grounds.reason == "3 of us agree"


def test_the_slide_reads_from_the_back_row(blank_page, own_server):
    page = blank_page
    start(page, own_server, example_review())
    sizes = """frame => [...frame.querySelectorAll('*')]
        .filter(each => each.checkVisibility())
        .filter(each => [...each.childNodes].some(node => node.nodeType === 3 && node.data.trim()))
        .map(each => parseFloat(getComputedStyle(each).fontSize))"""
    assert min(page.get_by_test_id("stApp").evaluate(sizes)) >= 16
    text = page.locator(".version .option").first
    assert min(text.evaluate(sizes)) >= 20
    for key, part in (("i", ".st-key-item-content"), ("f", ".st-key-picture")):
        press(page, key, "Enter")
        assert page.locator(part).bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
        press(page, "Escape")
        assert page.locator(part).bounding_box()["height"] < 500


def test_votes_in_their_closed_box_do_not_come_back(blank_page, own_server):
    page = blank_page
    path = start(page, own_server, example_review())
    press(page, "t", "Enter", "7", "Enter", "k", "Enter", "x", "Enter", *"biased", "Enter")
    expect(page.get_by_text("The votes were for Keep")).to_be_visible(timeout=20_000)
    press(page, "PageDown", "PageUp", "u", "Enter", "t", "Enter")
    expect(page.get_by_label("For keep")).to_have_value("7", timeout=20_000)
    press(page, "PageDown")
    on_screen(page, "Q15")
    history = ReviewFile(path).load().tests[0].decisions["Q7"]
    assert [(each.outcome, each.grounds.votes) for each in history] == [
        ("keep", {"keep": 7}),
        ("remove", {}),
        ("undo", {}),
    ]


def test_a_decision_that_waits_for_its_reason_is_not_recorded_by_accident(blank_page, own_server):
    page = blank_page
    path = start(page, own_server, example_review())
    press(page, "x", "Enter", "k", "Enter", "x", "Enter", *"unfair", "PageDown")
    expect(page.get_by_text("Remove for Q7 (“unfair”) was not recorded")).to_be_visible(timeout=20_000)
    history = ReviewFile(path).load().tests[0].decisions["Q7"]
    assert [(each.outcome, each.grounds.reason) for each in history] == [("keep", "")]
