"""The dashboard, timed in Chromium: python -m benchmarks.dashboard"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import best_of, report, simulated_frame
from difcore.reading.recipe import Recipe
from difcore.stats.plan import Pair, Plan
from pages.desktop import private
from pages.review.model import Agenda, Review, Test
from tests.browser import driver
from tests.pages.driver import saved
from tests.simulated import read

# From a click or a key until the script has finished and the page, with its figures, has stopped changing.
STOPWATCH = """
for (const kind of ["click", "keydown"]) addEventListener(kind, (event) => {
    if (event.isTrusted) window.started = performance.now();
}, true);
new MutationObserver(() => { window.changed = performance.now(); })
    .observe(document, { childList: true, characterData: true, subtree: true });
"""


def timed(page: Page, act: Callable[[], None]) -> float:
    act()
    driver.settle(page)
    return page.evaluate("window.changed - window.started") / 1000


def first_page(browser: Browser, folder: Path) -> None:
    (empty := folder / "empty.py").write_text("import streamlit as st\nst.title('Data')\n")

    def until_shown(command: list[str], text: str, query: str = "") -> float:
        port = driver.free_port()
        with browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            process = subprocess.Popen(
                [*command, str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            driver.wait_for_port(port, process)
            page.goto(f"http://127.0.0.1:{port}/?{query}")
            page.wait_for_function("text => document.body.innerText.includes(text)", arg=text)
            seconds = time.perf_counter() - start
        process.kill()
        process.wait()
        return seconds

    bare = [sys.executable, "-m", "streamlit", "run", str(empty), "--server.headless=true"]
    bare += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false", "--server.port"]
    ours = [*driver.COMMAND, "--no-browser", "--port"]
    secret = f"token={private.secret()}"
    pairs = [(until_shown(ours, "Open the example", secret), until_shown(bare, "Data")) for _ in range(9)]
    report("First page / an empty Streamlit app", *map(median, zip(*pairs, strict=True)), 1.3)


def open_file(browser: Browser, server: driver.Server, file: Path) -> Page:
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.add_init_script(STOPWATCH)
    page.goto(server.at())
    page.locator("input[type=file]").first.wait_for(state="attached")
    driver.settle(page)
    page.evaluate("window.started = performance.now()")
    page.locator("input[type=file]").first.set_input_files(file, timeout=120_000)
    seconds = timed(page, partial(page.get_by_role("button", name="Analyze").wait_for, timeout=120_000))
    driver.open_list(page, "Reference group")
    seconds += timed(page, page.get_by_role("option", name="0 (").first.click)
    seconds += timed(page, page.get_by_role("button", name="Analyze").click)
    report(
        f"Upload, analyse and save {file.stem} / pandas.read_csv",
        seconds,
        best_of(partial(pd.read_csv, file, low_memory=False), 2),
    )
    return page


def other_shapes(browser: Browser, server: driver.Server, folder: Path) -> None:
    frame = simulated_frame(100_000, 40)
    long = frame.rename_axis("id").reset_index().melt(["id", "group"], var_name="item", value_name="score")
    letters = frame.drop(columns="group").replace({0: "B", 1: "A"}).join(frame["group"])
    keyed = pd.concat([pd.DataFrame([dict.fromkeys(letters, "A") | {"group": "KEY"}]), letters])
    for name, table in (("100,000 × 40, long", long), ("100,000 × 40, by key", keyed)):
        table.to_csv(file := folder / f"{name}.csv", index=False)
        open_file(browser, server, file).close()


def start_meeting(page: Page) -> None:
    driver.visit(page, "Meeting")
    page.get_by_label("Recorded by").fill("Chair")
    page.keyboard.press("Enter")
    driver.settle(page)
    driver.click(page, "Start the meeting")


def downloads(page: Page) -> dict[str, float]:
    times = {}
    for title, label in (("Flagged items", "Excel"), ("Report", "Packet"), ("Report", "Draft minutes")):
        driver.visit(page, title)

        def download(label: str = label) -> None:
            with page.expect_download(timeout=300_000) as started:
                page.get_by_test_id("stDownloadButton").get_by_text(label, exact=True).first.click()
            started.value.path()

        times[f"{label}, downloaded"] = best_of(download, 5)
    return times


def clicks(page: Page) -> dict[str, float]:
    """One round of every page, and of the meeting's keys."""
    times = {}
    for title in (title for title in driver.PAGES if title != "Overview"):  # programme.py times that
        link = page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True)
        times[f"{title} page"] = timed(page, link.click)
        if title == "Meeting":
            times["Meeting, next item"] = timed(page, partial(page.keyboard.press, "PageDown"))
            for label in ("Keep", "Undo", "Previous"):
                times[f"Meeting, {label}"] = timed(page, page.get_by_role("button", name=label).click)
    return times


def long_agenda(browser: Browser, folder: Path) -> float:
    """The median time to the next item, with 500 on the agenda."""
    frame = simulated_frame(4000, 500)
    responses = read(frame, Recipe(items="Q*", group=("group",)))
    test = Test.of("Long", responses, Plan((Pair("group", "0", "1"),)), "long.csv")
    added = Agenda(added=tuple((test.id, item) for item in responses.items))
    path = saved(Review("Long", (test,), agenda=added, recorder="Chair"))
    with driver.Server(folder) as server:
        page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
        page.add_init_script(STOPWATCH)
        page.goto(server.at("meeting", review=path.stem))
        driver.click(page, "Start the meeting")
        return statistics.median(timed(page, partial(page.keyboard.press, "PageDown")) for _ in range(15))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        os.environ["DIF_REVIEW_HOME"] = scratch
        browser = playwright.chromium.launch(
            executable_path=driver.chromium_path(), args=driver.CHROMIUM_FLAGS
        )
        first_page(browser, folder)
        shapes = {
            "4,000 × 50": (4000, 50, 2),
            "1,000,000 × 50": (1_000_000, 50, 2),
            "21 groups × 500": (42_000, 500, 21),
        }
        with driver.Server(folder) as server:
            pages = []
            for name, (examinees, items, groups) in shapes.items():
                frame = simulated_frame(examinees, items, groups=groups, focal_share=1 - 1 / groups)
                frame.to_csv(file := folder / f"{name}.csv", index=False)
                pages.append(open_file(browser, server, file))
                start_meeting(pages[-1])
            rounds = [[clicks(page) for page in pages] for _ in range(7)]
            fetched = [downloads(page) for page in pages[:2]]
            other_shapes(browser, server, folder)
        for name in fetched[0]:
            report(f"{name}: a million / 4,000 examinees", fetched[1][name], fetched[0][name], 1.2)
        small, large, wide = (pd.DataFrame(each).median() for each in zip(*rounds, strict=True))
        for name in small.index:
            report(f"{name}: a million / 4,000 examinees", large[name], small[name], 1.2)
        for name in small.index:
            report(f"{name}: 500 items and 20 focal groups / 4,000 × 50", wide[name], small[name])
        report("Meeting, next item / 0.15 s", small["Meeting, next item"], 0.15, 1)
        report("Meeting, next item of 500 / 0.15 s", long_agenda(browser, folder), 0.15, 1)


if __name__ == "__main__":
    main()
