"""The packet as a reviewer uses it, from file://, and their ratings on the way back."""

import json
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from difcore import PRESETS
from difcore.reading.source import Source
from pages.language import speaking
from pages.reports.packet import blind_packet, packet
from pages.review.example import example_review
from pages.review.rating_files import load_ratings
from tests.browser.driver import choose, click, settle, visit
from tests.browser.test_meeting import on_screen, own_server, press, start  # noqa: F401
from tests.browser.test_reports import download, opened
from tests.pages.driver import saved
from tests.pages.test_reports import simulated
from tests.ratings import with_ratings

REVIEW = example_review()
HOSTILE = "<img src=x> **a** $5 and $6 </script>"


@pytest.fixture
def open_packet(blank_page, tmp_path):
    """Opens a packet in a new tab. The test fails if any such tab asks for the network or logs an error."""
    noises = []

    def open_it(source):
        (path := tmp_path / "packet.html").write_text(source, "utf-8")
        tab, noise = opened(blank_page.context, path)
        noises.append(noise)
        return tab

    yield open_it
    assert not any(noises)


def go_to(tab, item):
    tab.get_by_role("navigation").get_by_role("link", name=item).click()
    expect(tab.locator(".page.shown h2")).to_have_text(item)


def rate(tab, item, answer, comment=""):
    go_to(tab, item)
    tab.get_by_role("radio", name=answer, exact=True).first.check()
    tab.get_by_role("textbox", name="Comments on").fill(comment)


def save(tab, folder, name="A teacher"):
    tab.get_by_label("Your name").fill(name)
    return download(tab, "Save my ratings", folder)


def load(tab, path):
    tab.locator("#file").set_input_files(path)


def test_ratings_outlast_the_tab_and_reach_the_slide(open_packet, blank_page, own_server, tmp_path):  # noqa: F811
    tab = open_packet(packet(REVIEW))
    rate(tab, "Q7", "Revise", HOSTILE)
    rate(tab, "Q15", "Keep")
    tab.close()
    tab = open_packet(packet(REVIEW))
    expect(tab.locator("#progress")).to_have_text("2 of 5 rated")
    go_to(tab, "Q7")
    expect(tab.get_by_role("textbox", name="Comments on")).to_have_value(HOSTILE)
    file = save(tab, tmp_path)
    assert file.stat().st_size < 1000
    assert not any(text in file.read_text("utf-8") for text in ("billion", "Q7"))
    (broken := tmp_path / "broken.json").write_bytes(file.read_bytes()[:50])

    page = blank_page
    page.goto(own_server.at("meeting", review=saved(replace(REVIEW, recorder="Chair")).stem))
    page.get_by_text("Reviewers' ratings").click()
    page.locator("input[type=file]").set_input_files([broken, file])
    expect(page.get_by_text("broken.json is damaged")).to_be_visible(timeout=20_000)
    expect(page.get_by_text("A teacher's ratings are loaded")).to_be_visible()
    click(page, "Start the meeting")
    expect(page.get_by_role("button", name="Reviewers: revise 1")).to_be_visible()
    press(page, "r", "Enter")
    expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
    press(page, "Escape", "k", "Enter", "PageDown")
    on_screen(page, "Q15")
    expect(page.get_by_text("1 of 5 decided")).to_be_visible()


def test_a_saved_file_loads_again_and_no_other_does(open_packet, tmp_path):
    tab = open_packet(blind_packet(REVIEW))
    rate(tab, "Q7", "English")
    blind = save(tab, tmp_path)
    ratings = load_ratings(REVIEW, [Source.of(blind)]).review.tests[0].ratings
    assert ratings["Q7"][0].expected == ((REVIEW.tests[0].plan.pairs[0], "English"),)

    tab = open_packet(packet(REVIEW))
    tab.on("dialog", lambda dialog: dialog.accept())
    rate(tab, "Q22", "Remove", "Too long")
    file = save(tab, tmp_path)
    tab.get_by_role("link", name="Start here").click()
    tab.get_by_role("button", name="Erase my ratings").click()
    expect(tab.locator("#progress")).to_have_text("0 of 5 rated")
    (broken := tmp_path / "broken.json").write_text(json.dumps({"dif_review_ratings": 1}))
    for path, said in ((blind, "another packet"), (broken, "damaged"), (file, "are loaded")):
        load(tab, path)
        expect(tab.get_by_role("status")).to_contain_text(said)
    go_to(tab, "Q22")
    expect(tab.get_by_role("radio", name="Remove")).to_be_checked()
    expect(tab.get_by_label("Your name")).to_have_value("A teacher")


def test_two_tabs_keep_each_others_ratings_and_new_results_are_pointed_out(open_packet):
    first, second = open_packet(packet(REVIEW)), open_packet(packet(REVIEW))
    rate(first, "Q7", "Keep")
    rate(second, "Q15", "Keep")
    expect(first.locator("#progress")).to_have_text("2 of 5 rated")
    later = open_packet(packet(REVIEW.with_settings(PRESETS["ets"])))
    go_to(later, "Q7")
    expect(later.locator(".shown .earlier")).to_be_visible()
    later.get_by_role("radio", name="Keep").click()
    expect(later.locator(".shown .earlier")).to_be_hidden()


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(open_packet, blank_page, tmp_path):
    blank_page.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw Error(); }})"
    )
    tab = open_packet(packet(REVIEW))
    rate(tab, "Q7", "Keep", "Fine")
    expect(tab.get_by_role("status")).to_contain_text("keeps nothing")
    assert "Fine" in save(tab, tmp_path).read_text("utf-8")


def test_by_keyboard_with_filters_and_hover_text(open_packet):
    tab = open_packet(packet(REVIEW.add_test(simulated())))
    tab.get_by_label("Test", exact=True).select_option("Mathematics")
    tab.get_by_label("Content area").select_option("Geometry")
    expect(tab.get_by_role("navigation").get_by_role("link")).to_have_text(["Start here", "Q15 Mathematics"])
    tab.get_by_label("Content area").select_option("")
    go_to(tab, "Q7")
    press(tab, "ArrowRight")
    expect(tab.locator(".page.shown h2")).to_have_text("Q15")
    press(tab, "Tab", "ArrowRight", "Tab", "Space", "Tab", *"Odd", "Tab", "Tab", "Enter")
    expect(tab.locator(".page.shown h2")).to_have_text("Q36")
    tab.go_back()
    expect(tab.locator(".shown label:has(:checked)")).to_have_text(["Revise", "Translation"])
    tab.get_by_text("Remove", exact=True).locator("visible=true").click()
    tab.wait_for_function("document.activeElement.type !== 'radio'")
    press(tab, "ArrowLeft")
    expect(tab.locator(".page.shown h2")).to_have_text("Q7")
    tab.locator(".shown .point").first.hover(force=True)
    expect(tab.locator(".shown .hovertext")).to_contain_text("or more examinees")


@pytest.mark.parametrize(
    ("build", "language", "width"), [(packet, "en", 1280), (packet, "fr", 768), (blind_packet, "fr", 1024)]
)
def test_it_fits_the_screen_and_axe_finds_nothing_serious(open_packet, build, language, width):
    with speaking(language):
        tab = open_packet(build(REVIEW))
    tab.set_viewport_size({"width": width, "height": 900})
    for _ in range(2):
        found = Axe().run(tab).response["violations"]
        assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
        go_to(tab, "Q7")


def test_the_language_follows_the_user_and_keeps_what_is_typed(blank_page, own_server, tmp_path):  # noqa: F811
    page = blank_page
    start(page, own_server, with_ratings(REVIEW))
    choose(page, "Likely cause", "Wording")
    click(page, "Agenda")
    page.get_by_text("Language and causes").click()
    choose(page, "Language", "Français")
    click(page, "Start the meeting")
    expect(page.get_by_role("combobox", name="Cause probable")).to_have_value("Formulation")
    press(page, "x")
    expect(page.locator(".key-hint")).to_have_text("X, puis Entrée\xa0: consigner Retirer")
    press(page, "Enter", *"injuste", "Enter")
    expect(page.get_by_text("1 décidé sur 5")).to_be_visible()
    assert page.evaluate("document.querySelector('.key-list').getBoundingClientRect().bottom <= innerHeight")
    visit(page, "Item")
    page.reload()
    settle(page)
    expect(page.get_by_text("Q7 est plus difficile")).to_be_visible()
    visit(page, "Report")
    assert "Dossier d’examen" in download(page, "Packet", tmp_path).read_text("utf-8")
    assert "Q7,Remove,Wording,injuste" in download(page, "CSV", tmp_path).read_text("utf-8")
