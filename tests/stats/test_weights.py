"""Weights, booklets and partial credit together, against plain sums over examinees' rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tests.simulated import UNPURIFIED, analysis, in_booklets, responses


def mean(rows, column):
    return np.average(rows[column], weights=rows.kish)


def variance(rows, column):
    return np.average((rows[column] - mean(rows, column)) ** 2, weights=rows.kish)


def sample_variance(rows, column):
    return variance(rows, column) * len(rows) / (len(rows) - 1)


@pytest.fixture(scope="module")
def frame():
    shape = {"sizes": (1200, 700), "harder": {1: 0.7, 2: 0.5}, "gap": 0.5}
    frame = in_booklets(responses(**shape).assign(Q2=responses(**shape, categories=4).Q2))
    frame["w"] = np.random.default_rng(3).lognormal(0, 0.7, len(frame))
    frame["kish"] = frame.groupby("group").w.transform(lambda w: w * w.sum() / (w**2).sum())
    return frame.assign(total=frame.filter(regex="^Q").sum(axis=1), focal=(frame.group == "F") * 1.0)


@pytest.fixture(scope="module")
def found(frame):
    return analysis(
        frame, UNPURIFIED, blank="not-presented", weight="w", scored="Q*", bundles={"b": "Q1,Q2,Q4"}
    )


@pytest.mark.parametrize(("position", "correction"), [(0, 0.5), (1, 0)])
def test_mantel_haenszel(frame, found, position, correction):
    item = f"Q{position + 1}"
    surplus = spread = 0
    for _, rows in frame.dropna(subset=item).groupby(["booklet", "total"]):
        if 0 < len(focal := rows[rows.focal == 1]) < len(rows):
            size, everyone = focal.kish.sum(), rows.kish.sum()
            surplus += size * (mean(focal, item) - mean(rows, item))
            spread += size * (everyone - size) / everyone * sample_variance(rows, item)
    assert found.items.mh_chi2[position] == pytest.approx((abs(surplus) - correction) ** 2 / spread)


def corrected_gaps(form, bundle):
    """Each used level's weight, gap and variance."""
    form = form.dropna(axis=1)
    rest = [item for item in form.filter(regex="^Q") if item not in bundle]
    form = form.assign(k=form[rest].sum(axis=1), y=form.filter(bundle).sum(axis=1))
    groups = [rows for _, rows in form.groupby("focal")]
    alphas = [
        len(rest) / (len(rest) - 1) * (1 - sum(variance(g, item) for item in rest) / variance(g, "k"))
        for g in groups
    ]
    for k, level in form.groupby("k"):
        sides = [level[level.focal == side] for side in (0, 1)]
        if form.k.min() < k < form.k.max() and min(map(len, sides)) >= 2:
            true = [
                mean(g, "k") + alpha * (k - mean(g, "k")) for g, alpha in zip(groups, alphas, strict=True)
            ]
            adjusted = []
            for g, alpha, side, own in zip(groups, alphas, sides, true, strict=True):
                low, high = max(g.k[g.k < k], default=k), min(g.k[g.k > k], default=k)
                slope = (mean(g[g.k == high], "y") - mean(g[g.k == low], "y")) / (alpha * (high - low))
                adjusted.append(mean(side, "y") + slope * (np.mean(true) - own))
            spread = sample_variance(level, "y") * sum(1 / side.kish.sum() for side in sides)
            yield level.kish.sum(), adjusted[0] - adjusted[1], spread


def test_a_bundle(frame, found):
    levels = [
        level for _, form in frame.groupby("booklet") for level in corrected_gaps(form, ["Q1", "Q2", "Q4"])
    ]
    size, gap, spread = np.transpose(levels)
    share = size / size.sum()
    assert found.bundles[["sibtest_beta", "sibtest_se"]].iloc[0].tolist() == pytest.approx(
        [share @ gap, np.sqrt(share**2 @ spread)]
    )


def test_logistic_regression(frame, found):
    rows = frame.dropna(subset="Q1")
    forms = pd.get_dummies(rows.booklet).to_numpy(float)
    terms = np.column_stack([forms, forms * rows[["total"]].to_numpy(), rows.focal, rows.focal * rows.total])
    fits = [
        sm.GLM(rows.Q1, terms[:, :end], sm.families.Binomial(), var_weights=rows.kish).fit()
        for end in (-2, -1, None)
    ]
    p, size = fits[2].fittedvalues, rows.groupby("group").kish.transform("sum")
    cells = rows.assign(residual=rows.kish * (rows.Q1 - p) / size, weight=rows.kish * p * (1 - p) / size)
    z = np.log(p / (1 - p)) + cells.residual / cells.weight
    left = [sm.WLS(z, terms[:, :end], cells.weight).fit().ssr for end in (forms.shape[1], -2, -1, None)]
    pooled = cells.groupby(["group", "total"])[["residual", "weight"]].sum()
    total = left[0] - left[3] + (pooled.residual**2 / pooled.weight).sum()
    expected = fits[0].deviance - fits[1].deviance, (left[1] - left[2]) / total
    assert (found.items.lr_chi2[0], found.items.lr_delta_r2[0]) == pytest.approx(expected)
