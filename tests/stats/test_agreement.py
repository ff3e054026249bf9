import numpy as np
import pytest

from difcore.methods import METHODS
from difcore.stats.agreement import PAIRS, Share, agreement, correlation, effects_of
from difcore.stats.rules import NO_CLASS, A, B
from tests.simulated import responses, table

# Tables 2 and 3 of Zheng, Gierl and Cui: the items by region, then each table's percentages.
SUBJECTS = {
    "computer studies": (
        {tuple(METHODS): 22, ("sibtest", "lr"): 5, ("mh",): 2, ("sibtest",): 3, (): 16},
        [50, 62.5, 56.25, 68.75, 75.86, 90],
        [91.67, 91.67, 73.33, 90, 81.48, 100],
    ),
    "physics": (
        {tuple(METHODS): 5, ("sibtest", "lr"): 1, ("sibtest",): 4, (): 35},
        [11.11, 22.22, 13.3, 50, 83.3, 60],
        [100, 100, 50, 60, 83.33, 100],
    ),
    "history": (
        {tuple(METHODS): 9, ("sibtest", "lr"): 2, ("sibtest",): 3, ("lr",): 1, (): 23},
        [23.68, 36.84, 31.58, 64.29, 75, 73.33],
        [100, 100, 64.29, 78.57, 75, 91.67],
    ),
}


@pytest.mark.parametrize(("regions", "table_2", "table_3"), SUBJECTS.values(), ids=SUBJECTS)
def test_the_papers_tables(regions, table_2, table_3):
    items = [region for region, count in regions.items() for _ in range(count)]
    found = agreement(
        {method: np.array([B if method in region else A for region in items]) for method in METHODS}
    )
    shares = [*found.classification.values(), *found.matching.values(), *found.relative.values()]
    assert [100 * share.value for share in shares] == pytest.approx(table_2 + table_3, abs=0.04)
    assert {region: marked.sum() for region, marked in found.regions.items() if marked.any()} == {
        region: count for region, count in regions.items() if region
    }


def test_an_item_without_a_class_counts_for_nothing():
    found = agreement({"mh": np.array([B, A]), "sibtest": np.array([B, A]), "lr": np.array([NO_CLASS, A])})
    assert [found.matching[pair] for pair in PAIRS] == [Share(1, 1), Share(0, 0), Share(0, 0)]
    assert np.isnan(found.matching["mh", "lr"].value)
    assert found.unplaced.tolist() == [True, False]


def test_effects_share_one_direction_and_infinite_ones_are_counted():
    effects = effects_of(table(responses(harder={1: -1})))
    assert all(effect[0] > 0 for effect in effects.values())
    found = correlation(np.array([1, 2, 4, np.inf, np.nan]), np.array([2.0, 4, 8, 1, 1]))
    assert (found.r, found.items, found.infinite) == (pytest.approx(1), 3, 1)


def test_a_flag_counts_only_where_the_other_method_has_a_class():
    found = agreement({"mh": np.array([B, B]), "sibtest": np.array([B, NO_CLASS]), "lr": np.array([A, A])})
    assert found.relative["mh", "sibtest"] == found.matching["mh", "sibtest"] == Share(1, 1)
