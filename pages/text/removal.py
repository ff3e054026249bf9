"""What removing items does to the total scores, in a sentence and in a table."""

import math
from collections.abc import Collection, Mapping

import pandas as pd

from difcore.notes import Note
from difcore.stats.removal import Remainder, common_items
from pages.language import _, ngettext
from pages.review.cases import Case, remainder
from pages.review.errors import DASHBOARD
from pages.text.numbers import DASH, decimal, percent, whole
from pages.text.plain import clauses, labelled, listed


def declined(why: Note) -> str:
    return _("What a removal does to the scores is not shown: {why}.", why=DASHBOARD.words(why))


def sentence(case: Case, items: Collection[str]) -> str:
    """For the item or the bundle on screen, and then together with the removals so far."""
    before, after = remainder(case, ()), remainder(case, items)
    if isinstance(before, Note):
        return declined(before)
    if isinstance(after, Note):
        return declined(after)
    if after.maximum == before.maximum:
        if {*items} <= {*case.comparison.field_test}:
            return _("A field-test item is no part of the total score.")
        return _("It is no part of the total score here, since a group did not see it.")
    sign, leader = _lead(case, before)
    old, new = (decimal(sign * own.gap) for own in (before, after))
    changes = [_("the lead of {group} from {old} to {new} SD", group=leader, old=old, new=new)]
    old, new = (decimal(own.reliability, 3) for own in (before, after))
    changes.append(_("reliability from {old} to {new}", old=old, new=new))
    for name, *rates in zip(case.names, before.pass_rates, after.pass_rates, strict=True):
        if not math.isnan(rates[1]):
            changes.append(
                _("passes for {group} from {old:.1%} to {new:.1%}", group=name, old=rates[0], new=rates[1])
            )
    said = [_("Removing it takes {changes}", changes=listed(changes))]
    others = case.test.removed.keys() - {*items}
    if others and isinstance(both := remainder(case, {*others, *items}), Remainder):
        together = ngettext(
            "with {n} other removal, the lead is {lead} SD, reliability {reliability}",
            "with {n} other removals, the lead is {lead} SD, reliability {reliability}",
            len(others),
            lead=decimal(sign * both.gap),
            reliability=decimal(both.reliability, 3),
        )
        passes = listed([percent(rate, 1) for rate in both.pass_rates if not math.isnan(rate)])
        said.append(together + (_(", passes {rates}", rates=passes) if passes else ""))
    return f"{clauses(said)}."


def table(case: Case, removals: Mapping[str, Collection[str]]) -> pd.DataFrame | Note:
    """The whole test, and a row for each of these removals."""
    if isinstance(intact := remainder(case, ()), Note):
        return intact
    sign, leader = _lead(case, intact)
    rows = []
    start = (
        _("The whole test")
        if (common_items(case.comparison) == case.comparison.operational).all()
        else _("The items that both groups saw")
    )
    for title, items in {start: (), **removals}.items():
        if isinstance(left := remainder(case, items), Note):
            rows.append({"": labelled(title, DASHBOARD.words(left))})
        else:
            row = {
                "": title,
                _("Points"): whole(left.maximum),
                _("Lead of {group}, in SDs", group=leader): decimal(sign * left.gap),
            }
            row[_("Reliability")] = decimal(left.reliability, 3)
            if not math.isnan(intact.cut):
                row[_("Cut score")] = decimal(left.cut, 1)
                row |= {
                    _("Pass: {group}", group=name): percent(rate, 1)
                    for name, rate in zip(case.names, left.pass_rates, strict=True)
                }
            rows.append(row)
    return pd.DataFrame(rows).fillna(DASH)


def _lead(case: Case, intact: Remainder) -> tuple[int, str]:
    """The group that is ahead, and the sign that makes a gap its lead."""
    return (1, case.names[1]) if intact.gap > 0 else (-1, case.names[0])
