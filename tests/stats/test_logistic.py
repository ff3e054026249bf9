from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.miscmodels.ordinal_model import OrderedModel

from difcore.stats.logistic import fitted_means
from tests.simulated import UNPURIFIED, analysis, in_booklets, responses, table

UNBALANCED = replace(UNPURIFIED, lr_balance_groups=False)


def with_terms(frame):
    total, focal = frame.filter(regex="^Q").sum(axis=1), (frame.group == "F") * 1.0
    return frame.assign(one=1.0, total=total, focal=focal, tilt=total * focal)


@pytest.mark.parametrize("booklets", [1, 3])
def test_likelihood_ratios_equal_statsmodels(booklets):
    frame = responses(harder={1: 0.6})
    frame = with_terms(in_booklets(frame) if booklets > 1 else frame.assign(booklet=0))
    for item, row in table(frame, UNPURIFIED, blank="not-presented").iterrows():
        rows = frame.dropna(subset=item)
        forms = pd.get_dummies(rows.booklet).to_numpy(float)
        terms = np.column_stack([forms, forms * rows[["total"]].to_numpy(), rows.focal, rows.tilt])
        fits = [sm.Logit(rows[item].to_numpy(), terms[:, :end]).fit(disp=False) for end in (-2, -1, None)]
        assert row.lr_log_odds == pytest.approx(fits[1].params[-1], abs=1e-7)
        assert (row.lr_chi2, row.lr_nonuniform_chi2) == pytest.approx(
            2 * np.diff([fit.llf for fit in fits]), abs=1e-6
        )


@pytest.mark.parametrize("settings", [UNPURIFIED, UNBALANCED])
def test_r_squared_equals_weighted_least_squares(settings):
    frame = with_terms(responses(sizes=(900, 200), harder={1: 0.6}))
    cells = frame.groupby(["one", "total", "focal", "tilt"]).Q1.agg(["size", "mean"]).reset_index()
    terms = cells.iloc[:, :4].to_numpy()
    p = sm.Logit(frame.Q1, frame[["one", "total", "focal", "tilt"]]).fit(disp=False).predict(terms)
    z = np.log(p / (1 - p)) + (cells["mean"] - p) / (p * (1 - p))
    weights = (
        cells["size"] * p * (1 - p) / (np.where(cells.focal, 200, 900) if settings.lr_balance_groups else 1)
    )
    r2 = [sm.WLS(z, terms[:, :end], weights).fit().rsquared for end in (2, 3, 4)]
    row = table(frame, settings).loc["Q1"]
    assert (row.lr_delta_r2, row.lr_nonuniform_delta_r2) == pytest.approx(np.diff(r2))


def test_proportional_odds_equals_statsmodels():
    frame = with_terms(responses(sizes=(250, 200), items=8, categories=5, harder={1: 0.6}))
    terms = frame[["total", "focal", "tilt"]] / [10, 1, 10]
    models = [OrderedModel(frame.Q1, terms.iloc[:, :end], distr="logit") for end in (1, 2, 3)]
    fits = [model.fit(method="bfgs", gtol=1e-7, maxiter=500, disp=False) for model in models]
    found = analysis(frame, UNBALANCED)
    row = found.items.iloc[0]
    assert (row.lr_chi2, row.lr_nonuniform_chi2) == pytest.approx(
        2 * np.diff([fit.llf for fit in fits]), abs=1e-4
    )
    assert row.lr_delta_r2 == pytest.approx(fits[1].prsquared - fits[0].prsquared, abs=1e-6)
    drawn = fitted_means(found.comparisons[0].counts, 0)[frame.focal.astype(int), frame.total]
    assert drawn == pytest.approx(fits[2].predict(terms).to_numpy() @ np.arange(5), abs=1e-4)


@given(st.integers(0, 10_000), st.integers(4, 25), st.integers(3, 8))
def test_there_is_an_estimate_exactly_where_each_groups_answers_overlap(seed, size, items):
    frame = with_terms(responses(sizes=(size, 30), items=items, seed=seed))

    def overlap(rows, item):
        right, wrong = rows.total[rows[item] == 1], rows.total[rows[item] == 0]
        return right.min() < wrong.max() and wrong.min() < right.max()

    for item, row in table(frame, replace(UNPURIFIED, min_group=2)).iterrows():
        assert (row.lr_class != "") == all(overlap(rows, item) for _, rows in frame.groupby("group"))


def test_many_forms_do_not_shrink_r_squared():
    whole, split = [], []
    for seed in range(12):
        frame = responses(sizes=(1000, 1000), items=40, harder=dict.fromkeys(range(1, 5), 0.5), seed=seed)
        form = np.random.default_rng(seed).integers(14, size=len(frame))
        # An item that nobody gets right, shown in one form alone, tells the forms apart.
        markers = {f"Q{100 + number}": np.where(form == number, 0, np.nan) for number in range(14)}
        whole += table(frame, UNPURIFIED).lr_delta_r2[:4].tolist()
        split += table(frame.assign(**markers), UNPURIFIED, blank="not-presented").lr_delta_r2[:4].tolist()
    assert split != whole
    assert np.median(split) == pytest.approx(np.median(whole), rel=0.15)
