"""24 tests × 6 comparisons of 5,000 examinees and 50 items: python -m benchmarks.programme [TESTS]"""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
from playwright.sync_api import Page, sync_playwright

import difcore
from benchmarks.dashboard import STOPWATCH, timed
from benchmarks.timing import best_of, report, simulated_frame
from pages.reports.minutes import minutes
from pages.review import meeting
from pages.review.agenda import agenda
from pages.review.decisions import Grounds
from pages.review.file import ReviewFile
from tests.browser.driver import (
    CHECKOUT,
    CHROMIUM_FLAGS,
    COMMAND,
    PAGES,
    Server,
    chromium_path,
    settle,
)

GROUPS = {"group": "0", "gender": "M", "support": "No"}


def write_programme(folder: Path, tests: int, seed: int = 0) -> Path:
    plan = (
        f'title = "A year"\n[defaults]\nitems = "Q*"\ngroup = {[*GROUPS]}\nreference = {[*GROUPS.values()]}\n'
    )
    for number in range(tests):
        frame, rng = (
            simulated_frame(5000, 50, groups=5, focal_share=0.6, seed=seed + number),
            np.random.default_rng(number + 999),
        )
        frame["gender"], frame["support"] = (
            rng.choice(["M", "F"], 5000),
            rng.choice(["No", "Yes"], 5000, p=[0.85, 0.15]),
        )
        frame.to_csv(folder / f"test{number}.csv", index=False)
        subject = ("Mathematics", "Reading", "Science", "History")[number % 4]
        plan += f'[[test]]\nname = "{subject} {3 + number // 4}"\ndata = "test{number}.csv"\n'
    (path := folder / "plan.toml").write_text(plan)
    return path


def command(*arguments: object) -> float:
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    return best_of(
        lambda: subprocess.run(
            [*COMMAND, *map(str, arguments)], env=environment, check=True, capture_output=True
        ),
        1,
    )


def commands(folder: Path, tests: int) -> Path:
    plan, review = write_programme(folder, tests), folder / "year.difreview"
    files = sorted(folder.glob("*.csv"))
    flags = [
        part for group, reference in GROUPS.items() for part in ("--group", group, "--reference", reference)
    ]
    each = sum(command("analyze", file, "--items", "Q*", *flags) for file in files)
    ours = command("build", plan, "--out", review) + command("report", review, "--out", folder / "out")
    report("build and report / analyze on each file", ours, each, 1.5)
    choices = {"items": "Q*", "group": [*GROUPS], "reference": [*GROUPS.values()]}
    report(
        "The same / difcore.analyze on each, in one process",
        ours,
        best_of(lambda: [difcore.analyze(file, **choices) for file in files], 1),
    )
    return review


def decide_half(path: Path) -> None:
    def edit(review):
        entries = agenda(review)
        for number, entry in enumerate(entries[: len(entries) // 2]):
            review = meeting.decide(
                review, entry, "revise" if number % 3 else "keep", Grounds(reason=f"Reason {number}")
            )
        return review

    file = ReviewFile(path)
    file.update(file.load(), lambda review: edit(replace(review, recorder="Chair")))


@contextmanager
def just_started(home: Path) -> Iterator[tuple[Server, Page]]:
    with sync_playwright() as playwright, Server(home) as server:
        page = playwright.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS).new_page()
        page.add_init_script(STOPWATCH)
        yield server, page


def dashboard(path: Path) -> None:
    visits = defaultdict(list)
    with just_started(path.parent) as (server, page):
        page.goto(server.at())
        page.wait_for_timeout(3000)  # as a user finds the review in the list
        opening = timed(page, page.get_by_role("button", name="A year").first.click)
        report("Opening it from the first page / 3 s", opening, 3, 1)
        for title in (*PAGES[1:-1], PAGES[0]) * 3:
            link = page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True)
            visits[title].append(timed(page, link.click))
    for title, (first, *later) in visits.items():
        report(f"{title}, the first time / 0.5 s", first, 0.5, 1)
        report(f"{title}, later / 0.5 s", mean(later), 0.5, 1)


def opening_at_once(path: Path) -> None:
    """From a new browser's first request to a server that has just started."""
    with just_started(path.parent) as (server, page):
        page.goto(server.at(review=path.stem))
        settle(page)
        report("Opening it by its address / 3 s", page.evaluate("window.changed") / 1000, 3, 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = commands(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 24)
        decide_half(path)
        report(
            "The minutes / opening the file",
            best_of(lambda: minutes(ReviewFile(path).load()), 2),
            best_of(lambda: ReviewFile(path).load(), 2),
        )
        opening_at_once(path)
        dashboard(path)


if __name__ == "__main__":
    main()
