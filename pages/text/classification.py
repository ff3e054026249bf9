"""The table that technical reports print: each comparison's items by class, and by whom they favour."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from difcore.methods import Method
from difcore.stats.classification import CELLS, classification
from pages.language import N_, Words, _
from pages.review.cases import Case, cases
from pages.review.model import Review
from pages.text.numbers import whole

TITLES = Words(
    {
        "test": N_("Test"),
        "reference": N_("Reference"),
        "focal": N_("Focal"),
        "n_reference": N_("Reference n"),
        "n_focal": N_("Focal n"),
        "items": N_("Items"),
        "A": "A",
        "B reference": N_("B for reference"),
        "B focal": N_("B for focal"),
        "C reference": N_("C for reference"),
        "C focal": N_("C for focal"),
        "unclear": N_("Direction unclear"),
        "unconfirmed": N_("Unconfirmed"),
        "not analyzed": N_("Not analyzed"),
    }
)
ONLY_IF_ANY = CELLS[-3:]


def explained(method: Method | None = None) -> str:
    if method:
        return f"{method.title} alone, before the ability check. B and C are by the group that they favour."
    return _(
        "A flagged item is under its highest letter, and the group that it favours. "
        "A has the items that are neither flagged nor unconfirmed."
    )


def to_read(every: Sequence[Case], method: Method | None = None) -> pd.DataFrame:
    rows = list(_rows(every, method))
    for row in rows:
        row["test"] = _("{test} (field test)", test=row["test"]) if row["field_test"] else row["test"]
    shown = [name for name in TITLES if name not in ONLY_IF_ANY or any(row[name] for row in rows)]
    cells = [[whole(own) if isinstance(own := row[name], int) else own for name in shown] for row in rows]
    return pd.DataFrame(cells, columns=[TITLES[name] for name in shown])


def sheets(review: Review) -> dict[str, pd.DataFrame]:
    """By the verdicts, and by each method."""
    ways = {"Verdicts": None} | {method.title: method for method in review.settings.running}
    return {
        title: pd.DataFrame(_rows(cases(review), method)).rename(columns=lambda name: name.replace(" ", "_"))
        for title, method in ways.items()
    }


def _rows(every: Sequence[Case], method: Method | None) -> Iterator[dict[str, Any]]:
    """Field-test items have a row of their own."""
    for case in every:
        comparison, apart = case.comparison, {*case.comparison.field_test}
        sizes = dict(zip(("n_reference", "n_focal"), map(int, comparison.run.sizes), strict=True))
        for field_test in (False, True):
            if rows := [row for item, row in comparison.rows.items() if (item in apart) == field_test]:
                about = {
                    "test": case.test.name,
                    "field_test": field_test,
                    "group": case.pair.group,
                    **case.sides,
                }
                yield {**about, **sizes, "items": len(rows), **classification(rows, method)}
