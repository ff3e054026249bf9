"""What a removal does, against a plain computation on the examinees' rows."""

import numpy as np
import pytest

from difcore import Settings
from difcore.reading.recipe import Recipe
from difcore.stats.answers import difficulty_and_discrimination
from difcore.stats.findings import findings_of
from difcore.stats.plan import Pair, Plan
from difcore.stats.removal import TotalScores, why_no_total
from tests.simulated import UNPURIFIED, in_booklets, read, responses

ITEMS = [f"Q{at}" for at in range(1, 13)]


def compared(frame, settings=None, **choices):
    data = read(frame, Recipe(items="Q*", group=("group",), **choices))
    (findings,) = findings_of(data, Plan((Pair("group", "R", "F"),)), settings or Settings())
    return data, findings.comparison


@pytest.mark.parametrize("without", [[], ["Q1"], ["Q2", "Q7", "Q9"]])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("categories", "lowest"), [(2, 0), (4, 1)])
def test_it_equals_the_rows(without, weighted, categories, lowest):
    frame = responses(harder={1: 1}, categories=categories)
    frame[ITEMS] += lowest
    frame["w"] = np.random.default_rng(1).lognormal(0, 0.6 * weighted, len(frame))
    kept, top = [item for item in ITEMS if item not in without], categories - 1 + lowest
    found = TotalScores(*compared(frame, weight="w" if weighted else None)).without(without, 7 * top)

    means, variances, item_variances, passed = [], [], [], []
    for rows in (frame[frame.group == group] for group in "RF"):
        total = rows[kept].sum(axis=1)
        means.append(np.average(total, weights=rows.w))
        variances.append(np.cov(total, aweights=rows.w, ddof=0))
        item_variances.append(np.trace(np.cov(rows[kept].T, aweights=rows.w, ddof=0)))
        passed.append(np.average(12 * total >= 7 * top * len(kept), weights=rows.w))
    alpha = len(kept) / (len(kept) - 1) * (1 - sum(item_variances) / sum(variances))
    assert found.gap == pytest.approx((means[1] - means[0]) / np.sqrt(np.mean(variances)))
    assert (found.maximum, found.reliability) == (top * len(kept), pytest.approx(alpha))
    assert found.pass_rates == pytest.approx(passed)


def test_nothing_left_gives_no_figures():
    found = TotalScores(*compared(responses())).without(ITEMS, 5)
    assert np.isnan([found.gap, found.reliability, *found.pass_rates]).all()


@pytest.mark.parametrize("outside", [{}, {"match": "ability", "match_reliability": 1}])
def test_booklets_are_declined(outside):
    assert why_no_total(compared(responses(), **outside)[1]) is None
    booklets = compared(in_booklets(responses()), blank="not-presented", **outside)[1]
    assert why_no_total(booklets).kind == "totals_differ"


def test_difficulty_and_discrimination():
    frame = responses(categories=3)
    means, correlations = difficulty_and_discrimination(compared(frame, UNPURIFIED)[1].counts, 4)
    groups = [frame[frame.group == group] for group in "RF"]
    assert means == pytest.approx([rows.Q5.mean() for rows in groups])
    assert correlations == pytest.approx([rows.Q5.corr(rows[ITEMS].sum(axis=1) - rows.Q5) for rows in groups])


def test_those_who_ran_out_of_time_pass_or_fail_too():
    frame = responses()
    late = (frame.group == "F") & (frame.ability < -0.3)
    frame.loc[late, ["Q11", "Q12"]] = 8
    found = TotalScores(*compared(frame, not_reached=("8",))).without([], 7)
    passed = frame[ITEMS].replace(8, 0).sum(axis=1) >= 7
    assert found.pass_rates == pytest.approx(passed.groupby(frame.group).mean()[["R", "F"]].tolist())


@pytest.mark.parametrize("outside", [{}, {"match": "ability", "match_reliability": 1}])
def test_totals_are_of_the_items_and_examinees_in_common(outside):
    frame = responses()
    gaps = frame.assign(Q12=frame.Q12.mask(frame.group == "F"), Q1=frame.Q1.mask(frame.index.isin([0, 899])))
    data, comparison = compared(gaps, blank="not-presented", **outside)
    assert why_no_total(comparison) is None
    found = TotalScores(data, comparison).without([], None)
    plain = TotalScores(*compared(frame[1:-1].drop(columns="Q12"))).without([], None)
    assert (found.maximum, found.gap, found.reliability) == pytest.approx((11, plain.gap, plain.reliability))


def test_a_small_group_is_declined():
    assert why_no_total(compared(responses((500, 1)))[1]).kind == "no_totals"
