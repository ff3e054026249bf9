"""What removing items does to the total scores, in a sentence and in a table."""

import math
from collections.abc import Collection, Mapping

import pandas as pd

from difcore.notes import Note
from difcore.stats.removal import Remainder, common_items
from pages.review.cases import Case, remainder
from pages.review.errors import DASHBOARD
from pages.text.numbers import DASH, decimal, percent
from pages.text.plain import counted


def declined(why: Note) -> str:
    return f"What a removal does to the scores is not shown: {DASHBOARD.words(why)}."


def sentence(case: Case, items: Collection[str]) -> str:
    """For the item or the bundle on screen, and then together with the removals so far."""
    before, after = remainder(case, ()), remainder(case, items)
    if isinstance(before, Note):
        return declined(before)
    if isinstance(after, Note):
        return declined(after)
    if after.maximum == before.maximum:
        return "It is no part of the total score here, since a group did not see it."
    sign, leader = _lead(case, before)
    changes = [
        f"the lead of {leader} from {decimal(sign * before.gap)} to {decimal(sign * after.gap)} SD",
        f"reliability from {decimal(before.reliability, 3)} to {decimal(after.reliability, 3)}",
    ]
    for name, old, new in zip(case.names, before.pass_rates, after.pass_rates, strict=True):
        if not math.isnan(new):
            changes.append(f"passes for {name} from {percent(old)} to {percent(new)}")
    said = f"Removing it takes {', '.join(changes[:-1])} and {changes[-1]}"
    others = case.test.removed.keys() - {*items}
    if others and isinstance(both := remainder(case, {*others, *items}), Remainder):
        said += f"; with {counted(len(others), 'other removal')}, the lead is {decimal(sign * both.gap)} SD"
        rates = " and ".join(percent(rate) for rate in both.pass_rates if not math.isnan(rate))
        said += f", reliability {decimal(both.reliability, 3)}" + (f", passes {rates}" if rates else "")
    return f"{said}."


def table(case: Case, removals: Mapping[str, Collection[str]]) -> pd.DataFrame | Note:
    """The whole test, and a row for each of these removals."""
    if isinstance(whole := remainder(case, ()), Note):
        return whole
    sign, leader = _lead(case, whole)
    rows = []
    start = "The whole test" if common_items(case.comparison).all() else "The items that both groups saw"
    for title, items in {start: (), **removals}.items():
        if isinstance(left := remainder(case, items), Note):
            rows.append({"": f"{title}: {DASHBOARD.words(left)}"})
        else:
            row = {
                "": title,
                "Points": f"{left.maximum:,}",
                f"Lead of {leader}, in SDs": decimal(sign * left.gap),
            }
            row["Reliability"] = decimal(left.reliability, 3)
            if not math.isnan(whole.cut):
                row["Cut score"] = decimal(left.cut, 1)
                row |= {
                    f"Pass: {name}": percent(rate, 1)
                    for name, rate in zip(case.names, left.pass_rates, strict=True)
                }
            rows.append(row)
    return pd.DataFrame(rows).fillna(DASH)


def _lead(case: Case, whole: Remainder) -> tuple[int, str]:
    """The group that is ahead, and the sign that makes a gap its lead."""
    return (1, case.names[1]) if whole.gap > 0 else (-1, case.names[0])
