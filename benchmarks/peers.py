"""What a Python user would run today."""

import warnings

import mirt
import numpy as np
import statsmodels.api as sm
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.stats.contingency_tables import StratifiedTable


def sibtest(scores: np.ndarray, group: np.ndarray) -> None:
    mirt.sibtest_items(scores, group)


def wald(scores: np.ndarray, group: np.ndarray) -> None:
    mirt.dif(scores, group, method="wald")


def all_three(scores: np.ndarray, group: np.ndarray) -> None:
    """mirt's SIBTEST, then a StratifiedTable and three Logit fits per item. `scores` is [examinee, item]."""
    sibtest(scores, group)
    total = scores.sum(axis=1)
    terms = np.column_stack([np.ones(len(total)), total, group, total * group])
    for item in scores.T:
        cells = np.bincount(4 * total + 2 * group + item, minlength=4 * total.max() + 4).reshape(-1, 2, 2)
        table = StratifiedTable(cells[cells.sum(axis=(1, 2)) > 1].transpose(1, 2, 0))
        table.test_null_odds(correction=True)
        _ = table.logodds_pooled, table.logodds_pooled_se
        for columns in (2, 3, 4):
            sm.Logit(item, terms[:, :columns]).fit(disp=False)


def ordered_models(scores: np.ndarray, group: np.ndarray, items: int) -> None:
    """Three OrderedModel fits for each of the first `items` items."""
    total = scores.sum(axis=1)
    total = (total - total.mean()) / total.std()
    terms = np.column_stack([total, group, total * group])
    with warnings.catch_warnings(action="ignore"):
        for item in scores.T[:items]:
            for columns in (1, 2, 3):
                OrderedModel(item, terms[:, :columns], distr="logit").fit(method="bfgs", disp=False)
