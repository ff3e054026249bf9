"""Saving, opening, reports and exports: python -m benchmarks.review"""

import io
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import best_of, report, simulated_frame
from difcore.export import to_csv, to_excel
from difcore.reading.recipe import Recipe
from difcore.stats.plan import Plan, pair_groups
from pages.reports.minutes import minutes
from pages.reports.packet import packet
from pages.review import meeting
from pages.review.agenda import agenda
from pages.review.cases import cases
from pages.review.decisions import Grounds
from pages.review.file import ReviewFile
from pages.review.model import Review, Test
from tests.simulated import read


def review_of(examinees: int, items: int, groups: int = 2) -> Review:
    frame = simulated_frame(examinees, items, groups=groups)
    responses = read(frame, Recipe(items="Q*", group=("group",)))
    test = Test.of("Test", responses, Plan(pair_groups(responses, "group", "0")), "simulated")
    return Review("Review", (test,), recorder="Chair")


def costs(review: Review, folder: Path) -> dict[str, float]:
    """Also reports saving and opening beside writing and reading the bare scores."""
    path, bare, scores = folder / "review", folder / "scores.npy", review.tests[0].responses.scores
    file, name = ReviewFile(path), "{1:,} × {0}".format(*scores.shape)

    def save() -> None:
        path.write_bytes(b"")
        file.create(review)

    def save_bare() -> None:
        with bare.open("wb") as out:
            np.save(out, scores)
            os.fsync(out.fileno())

    def decide(stored: Review) -> Review:
        return meeting.decide(stored, agenda(stored)[0], "keep", Grounds())

    report(f"Save {name} / numpy.save", best_of(save), best_of(save_bare))
    report(
        f"Open {name} / numpy.load", best_of(lambda: ReviewFile(path).load()), best_of(partial(np.load, bare))
    )
    return {
        "A decision": best_of(lambda: file.update(file.load(), decide), 15),
        "The packet": best_of(partial(packet, review)),
        "The minutes, first time": best_of(partial(minutes, review), 1),
        "The minutes, again": best_of(partial(minutes, review)),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (costs(review_of(examinees, 50), Path(scratch)) for examinees in (4000, 1_000_000))
    for name in small:
        report(f"{name}: a million / 4,000 examinees", large[name], small[name])
    table = pd.concat(case.comparison.table for case in cases(review_of(20_000, 100, groups=11)))
    report("1,000 rows to CSV / pandas", best_of(partial(to_csv, table)), best_of(table.to_csv))
    bare = best_of(lambda: table.to_excel(io.BytesIO(), engine="xlsxwriter"))
    report("1,000 rows to Excel / pandas", best_of(partial(to_excel, {"Items": table})), bare)


if __name__ == "__main__":
    main()
