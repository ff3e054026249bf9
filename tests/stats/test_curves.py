"""The picture is drawn from the table's own counts."""

import numpy as np
import pytest
from scipy.stats import binomtest

from difcore.stats.curves import banded
from pages.review.cases import cases
from pages.review.example import example_review
from tests.simulated import analysis, in_booklets, responses


def item_curves(counts, item, width=1):
    return banded(counts.of_items([item]).moments[0, 0], counts.score, width, binary=True)


def test_points_are_the_proportions_at_the_purified_score():
    frame = responses(harder={1: 1, 2: 1})
    comparison = analysis(frame).comparisons[0]
    anchor = comparison.table["item"][comparison.table.in_matching_score].tolist()
    assert "Q2" not in anchor
    focal = frame[frame.group == "F"]
    levels = focal.Q1.groupby(focal[list({*anchor, "Q1"})].sum(axis=1)).agg(["sum", "size"])
    curves = item_curves(comparison.counts, 0)
    drawn = np.isin(curves.score, levels.index)
    assert curves.mean[1, drawn] == pytest.approx((levels["sum"] / levels["size"]).tolist())
    assert curves.people[1, drawn].tolist() == levels["size"].tolist()
    interval = binomtest(*levels.iloc[5]).proportion_ci(method="wilson")
    assert (curves.low[1, drawn][5], curves.high[1, drawn][5]) == pytest.approx(interval)


@pytest.mark.parametrize("width", [1, 3, 100])
@pytest.mark.parametrize("booklets", [False, True])
def test_the_drawn_gaps_average_to_the_tables_gap(width, booklets):
    frame = responses(harder={1: 0.5}, gap=1.2)
    comparison = analysis(in_booklets(frame) if booklets else frame, blank="not-presented").comparisons[0]
    curves = item_curves(comparison.counts, 0, width)
    gap = curves.difference()[0]
    both = ~np.isnan(gap)
    assert np.average(gap[both], weights=curves.people[1, both]) == pytest.approx(
        comparison.table.std_p_dif[0]
    )


def test_options_and_omits_are_counted_at_the_same_levels():
    review = example_review()
    data, case = review.tests[0].responses, cases(review)[0]
    item, french = data.items.index("Q7"), data.groupings["language"].codes == 1
    assert case.findings.omit_rates[item, 1] == (data.scores[item, french] < 0).mean() > 0
    in_score = case.counted.comparison.counts.anchor[0] | (np.arange(40) == item)
    at_twenty = french & ((data.scores[in_score] == 1).sum(axis=0) == 20)
    wrong = case.counted.wrong_options("Q7", 1)
    assert len(wrong) == 3
    for name, shares in wrong.items():
        chose = data.choices.codes[item, at_twenty] == "ABCD".index(name)
        assert shares.mean[1, shares.score == 20] == pytest.approx(chose.mean())


def test_group_summaries():
    review = example_review()
    data, totals = review.tests[0].responses, cases(review)[0].findings.totals
    scores = data.scores[:, data.groupings["language"].codes == 1] == 1
    total = scores.sum(axis=0)
    alpha = 40 / 39 * (1 - scores.var(axis=1).sum() / total.var())
    assert (totals.mean[1], totals.sd[1], totals.reliability[1]) == pytest.approx(
        (total.mean(), total.std(ddof=1), alpha)
    )
