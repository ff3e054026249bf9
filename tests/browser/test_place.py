"""The user's place, over several steps in Chromium."""

import random

import pytest
from playwright.sync_api import expect

from difcore.methods import METHODS
from difcore.stats.agreement import agreement, classes_of
from pages.review.cases import cases
from pages.review.example import example_review
from pages.text import wording
from pages.text.tables import share_text
from tests.browser.driver import choose, click, settle, visit

CASES = {case.title: case for case in cases(example_review())}


@pytest.fixture
def example(page):
    click(page, "Open the example")
    return page


def box(page, label):
    return page.get_by_role("combobox", name=label, exact=True)


def lead(page):
    return page.locator(".lead").first


def rows(page):
    return page.locator(".item-table tbody td:first-child")


def test_the_switcher_holds_on_every_page(example):
    visit(example, "Flagged items")
    choose(example, "Comparison", "Boys and Girls")
    for title in ("Item", "Agreement", "Effect sizes", "Flagged items", "Item", "Agreement"):
        visit(example, title)
        expect(box(example, "Comparison")).to_have_value("Boys and Girls")


def test_the_item_stays_when_the_comparison_is_switched(example):
    visit(example, "Item")
    choose(example, "Comparison", "Boys and Girls")
    expect(box(example, "Item")).to_have_value("Q7 · Clear")
    box(example, "Item").click()
    example.keyboard.press("Tab")
    settle(example)
    expect(lead(example)).to_contain_text("Q7 is clear")
    choose(example, "Item", "Q36 · Flagged")
    expect(lead(example)).to_contain_text("Q36 is harder for Girls")


def test_next_follows_the_list_and_back_returns_to_it(example):
    visit(example, "Flagged items")
    choose(example, "Verdict", "Flagged")
    example.get_by_label("Name", exact=True).fill("1")
    example.keyboard.press("Enter")
    settle(example)
    for _ in range(2):
        example.locator(".item-table").get_by_role("button", name="Item").click()
        settle(example)
    expect(rows(example)).to_have_text(["Q31", "Q15"])
    click(example, "Q31")
    click(example, "Next")
    expect(lead(example)).to_contain_text("Q15 is")
    choose(example, "Comparison", "Boys and Girls")
    for step in (example.go_back, example.reload):
        step()
        expect(rows(example)).to_have_text(["Q31", "Q15"])
        expect(example.get_by_label("Name", exact=True)).to_have_value("1")
        expect(box(example, "Comparison")).to_have_value("English and French")


def test_tab_moves_into_the_table_and_enter_opens(example):
    visit(example, "Flagged items")
    example.locator(".item-table th button").last.focus()
    for _ in range(2):
        example.keyboard.press("Tab")
    settle(example)
    expect(example.locator(":focus")).to_have_text("Q15")
    example.keyboard.press("Enter")
    expect(lead(example)).to_contain_text("Q15 is")
    example.go_back()
    expect(example.locator(":focus")).to_have_text("Q15")
    expect(example.locator(":focus")).to_be_in_viewport()


OVERLAPS = """plot => [...plot.querySelectorAll('.point')].flatMap(point => {
    const box = point.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
    const covering = [...plot.querySelectorAll('.point')].filter(other => {
        const own = other.getBoundingClientRect();
        return Math.hypot(own.x + own.width / 2 - x, own.y + own.height / 2 - y) < own.width / 2 - 1;
    });
    const top = covering.at(-1), near = [...plot.querySelectorAll('.point')].filter(other => {
        const own = other.getBoundingClientRect();
        return Math.hypot(own.x + own.width / 2 - x, own.y + own.height / 2 - y) < own.width / 2 + 1.5;
    });
    return top !== point && near.at(-1) === top ? [[x, y, top.__data__.data[0]]] : [];
})"""


def test_of_overlapping_points_the_top_one_opens(example):
    visit(example, "Effect sizes")
    hidden = example.locator(".js-plotly-plot").first.evaluate(OVERLAPS)
    assert len(hidden) > 2
    for x, y, top in hidden:
        example.mouse.move(0, 0)
        example.mouse.move(x, y)
        expect(example.locator(".hovertext tspan").first).to_have_text(top)
    example.mouse.click(x, y)
    expect(lead(example)).to_contain_text(f"{top} is")


def assert_belongs_together(page):
    """The switcher's comparison, the item picker's item and the address all match the numbers shown."""
    assert not page.locator("[data-testid=stAlertContentError]").count()
    title = page.locator("h1").inner_text()
    if title not in ("Flagged items", "Item", "Agreement", "Effect sizes"):
        return None
    case = CASES[box(page, "Comparison").input_value()]
    text = page.get_by_test_id("stMain").inner_text()
    if title == "Flagged items":
        assert lead(page).inner_text() == wording.summary(case)
        only_flagged = "verdicts=flagged" in page.url
        assert rows(page).all_inner_texts() == list(
            case.comparison.flagged if only_flagged else case.comparison.rows
        )
    elif title == "Item":
        item, verdict = box(page, "Item").input_value().split(" · ")
        assert verdict == wording.verdict_words(case.comparison.rows[item])
        assert lead(page).inner_text() == wording.item_sentence(case, item)
    elif title == "Agreement":
        flags = agreement(classes_of(case.comparison.table)).classification
        assert all(f"{METHODS[name].title}\t{share_text(share)}" in text for name, share in flags.items())
    else:
        assert "{} ← easier for → {}".format(*case.names) in text
    return case.title


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_walk(example, seed):
    rng, tabs = random.Random(seed), [example, example.context.new_page()]
    visit(example, "Flagged items")
    tabs[1].goto(example.url)
    settle(tabs[1])
    chosen = dict.fromkeys(tabs, "English and French")
    for _ in range(35):
        tab = rng.choices(tabs, [3, 1])[0]
        title = tab.locator("h1").inner_text()
        steps = ["visit", "visit", "reload", *(["back"] if tab.evaluate("navigation.canGoBack") else [])]
        steps += {"Flagged items": ["filter", "open"], "Item": ["next"], "Settings": []}.get(title, [])
        step = rng.choice(steps + ([] if title in ("Settings", "Data") else ["switch", "switch"]))
        if step == "visit":
            visit(tab, rng.choice(["Settings", "Flagged items", "Item", "Agreement", "Effect sizes"]))
        elif step == "switch":
            chosen[tab] = rng.choice(list(CASES))
            choose(tab, "Comparison", chosen[tab])
        elif step == "filter" and "verdicts" not in tab.url:
            choose(tab, "Verdict", "Flagged")
            tab.keyboard.press("Escape")
        elif step == "open":
            rng.choice(rows(tab).all()[:4]).click()
        elif step == "next" and tab.get_by_role("button", name="Next").is_enabled():
            click(tab, "Next")
        elif step in ("back", "reload"):
            tab.go_back() if step == "back" else tab.reload()
        settle(tab)
        shown = assert_belongs_together(tab)
        if step == "back":
            chosen[tab] = shown
        assert shown in (None, chosen[tab] or shown)
