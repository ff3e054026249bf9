import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from tests.simulated import UNPURIFIED, in_booklets, responses, table


def two_by_two_tables(frame, item, strata):
    cells = frame.dropna(subset=item).groupby([*strata, "group", item]).size()
    every = pd.MultiIndex.from_product([["R", "F"], [1, 0]])
    tables = cells.unstack([-2, -1], fill_value=0).reindex(columns=every, fill_value=0).to_numpy()
    return tables[tables.sum(axis=1) > 1].reshape(-1, 2, 2).transpose(1, 2, 0)


@pytest.mark.parametrize("booklets", [False, True])
def test_equals_statsmodels(booklets):
    frame = responses(harder={1: 0.6})
    frame = in_booklets(frame) if booklets else frame.assign(booklet=0)
    frame["total"] = frame.filter(regex="^Q").sum(axis=1)
    for item, row in table(frame, UNPURIFIED, blank="not-presented").iterrows():
        peer = StratifiedTable(two_by_two_tables(frame, item, ["booklet", "total"]))
        assert row.mh_delta == pytest.approx(-2.35 * peer.logodds_pooled)
        assert row.mh_se == pytest.approx(2.35 * peer.logodds_pooled_se)
        assert row.mh_chi2 == pytest.approx(peer.test_null_odds(correction=True).statistic)


def test_an_infinite_delta_keeps_its_class():
    frame = responses()
    frame.loc[frame.group == "F", "Q1"] = 0
    row = table(frame).loc["Q1"]
    assert (row.mh_delta, row.mh_class, row.favors) == (-np.inf, "C", "R")
    assert np.isnan(row.mh_se)


def test_a_large_sample_does_not_overflow():
    small = responses(items=6, harder={1: 0.6})
    large = table(small.iloc[np.tile(small.index, 1500)], UNPURIFIED)
    assert large.mh_delta.tolist() == pytest.approx(table(small, UNPURIFIED).mh_delta.tolist())
    assert np.isfinite(large[["mh_chi2", "mh_se", "lr_delta_r2", "sibtest_se"]]).all(axis=None)


def test_the_standardized_difference_has_the_standard_error_of_its_sampling_distribution():
    found = pd.concat(
        table(responses(items=10, categories=4, gap=0, seed=seed), UNPURIFIED) for seed in range(40)
    )
    assert (found.mh_smd / found.mh_smd_se).std() == pytest.approx(1, abs=0.1)
