"""A packet of 200 items, beside a bare page with plotly.js and one figure: python -m benchmarks.packet"""

import statistics
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import plotly.graph_objects as go
from playwright.sync_api import Browser, sync_playwright

from benchmarks.review import review_of
from benchmarks.timing import best_of, report
from pages.language import speaking
from pages.reports.packet import packet
from pages.review.cases import cases
from pages.review.example import example_review
from pages.review.model import Agenda, Review
from tests.browser.driver import CHROMIUM_FLAGS, chromium_path

PAINTED = "new Promise(go => requestAnimationFrame(() => setTimeout(() => go(performance.now() / 1000))))"
TURN = f"""async () => {{
    const start = performance.now() / 1000;
    const turned = new Promise(done => addEventListener("hashchange", done));
    document.querySelector(".shown [data-turn='1']").click();
    await turned;
    return await {PAINTED} - start;
}}"""


def all_on_the_agenda(examinees: int, groups: int) -> Review:
    review = review_of(examinees, 200, groups)
    test, texts = review.tests[0], list(example_review().tests[0].content.values())
    content = {item: texts[number % len(texts)] for number, item in enumerate(test.source.items)}
    added = tuple((test.id, item) for item in content)
    return replace(review.with_test(test.id, content=content), agenda=Agenda(added=added))


def opening(browser: Browser, path: Path) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        return page.evaluate(PAINTED)


def turning(browser: Browser, path: Path, pause: int) -> float:
    """The median over the first items, which have the most curves."""
    with browser.new_context() as context:
        page, times = context.new_page(), []
        page.goto(path.as_uri())
        for _ in range(15):
            page.wait_for_timeout(pause)
            times.append(page.evaluate(TURN))
        return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        bare, path = Path(scratch, "bare.html"), Path(scratch, "packet.html")
        written = best_of(partial(go.Figure(go.Scatter(y=[1, 2])).write_html, bare))
        opened = min(opening(browser, bare) for _ in range(3))
        for groups, language in ((2, "en"), (5, "fr")):
            review, name = all_on_the_agenda(20_000, groups), f"{groups} groups, {language}"
            cases(review)
            with speaking(language):
                made = best_of(lambda review=review: path.write_text(packet(review), "utf-8"), 3)
            report(f"{name}: making it / the bare page", made, written)
            report(
                f"{name}: opening it / the bare page", min(opening(browser, path) for _ in range(3)), opened
            )
            report(
                f"{name}: the next item, after reading / at once",
                *(turning(browser, path, pause) for pause in (1000, 0)),
            )


if __name__ == "__main__":
    main()
