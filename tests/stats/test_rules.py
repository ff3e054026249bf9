from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import difcore
from difcore.stats.purification import purify
from difcore.stats.results import worst_first
from difcore.stats.sample import Sample
from pages.text.reasons import reasons
from tests.simulated import ITERATIVE, UNPURIFIED, analysis, assert_same, in_booklets, responses, table

METHODS = ["mh_class", "sibtest_class", "lr_class"]


@pytest.fixture(scope="module")
def mixed():
    """Effects from nothing to large, so that the methods disagree on some."""
    return responses(
        (700, 700), 40, harder={number: (-1) ** number * number / 24 for number in range(1, 21)}, seed=1
    )


def test_classes_follow_the_cut_offs(mixed):
    found = table(mixed, difcore.PRESETS["papers"])
    for method, effect, b, c in (
        ("mh", "delta", 1, 1.5),
        ("sibtest", "beta", 0.059, 0.088),
        ("lr", "delta_r2", 0.035, 0.07),
    ):
        size = found[f"{method}_{effect}"].abs() * (found[f"{method}_p"] < 0.05)
        assert (
            found[f"{method}_class"].tolist() == np.select([size >= c, size >= b], ["C", "B"], "A").tolist()
        )
        assert set(found[f"{method}_class"]) == {"A", "B", "C"}


@pytest.mark.parametrize(("rule", "needed"), [("any", 1), ("two", 2), ("all", 3)])
def test_flag_rules_count_methods_and_leave_the_anchor_alone(mixed, rule, needed):
    found = table(mixed, difcore.Settings(flag_rule=rule))
    flags = (found[METHODS] > "A").sum(axis=1)
    assert set(flags) == {0, 1, 2, 3}
    assert ((found.verdict == "flagged") == (flags >= needed)).all()
    assert (found.in_matching_score == table(mixed).in_matching_score).all()


def test_ets_runs_one_method_with_the_stricter_c(mixed):
    found = analysis(mixed.iloc[::2], difcore.PRESETS["ets"])
    rows = found.items.set_index("item")
    large = rows[rows.mh_delta.abs() >= 1.5]
    assert ((large.mh_class == "C") == ((large.mh_delta.abs() - 1) / large.mh_se > 1.645)).all()
    assert reasons(found.comparisons[0], large.index[large.mh_class == "B"][0])[0].obstacle == "strict C"
    assert set(rows.sibtest_class) == set(rows.lr_class) == {""}
    assert found.comparisons[0].run.passes == 2


@pytest.mark.parametrize(("adjust", "method"), [("holm", "holm"), ("bh", "fdr_bh")])
def test_adjusted_p_decides_the_class(adjust, method):
    found = table(responses((150, 150), 30, harder={1: 1.2, 2: 0.5}), replace(UNPURIFIED, adjust=adjust))
    assert found.mh_p_adjusted.tolist() == pytest.approx(multipletests(found.mh_p, method=method)[1])
    spared = found[(found.mh_p < 0.05) & (found.mh_p_adjusted >= 0.05) & (found.mh_delta.abs() > 1)]
    assert set(spared.mh_class) == {"A"}


def test_inconclusive_uses_mantel_haenszel_even_when_it_is_off():
    found = table(responses((250, 250), 20), difcore.Settings(methods=("lr",)))
    rest = found[found.verdict != "flagged"]
    assert set(rest.verdict) == {"clear", "inconclusive"}
    assert ((rest.verdict == "inconclusive") == (rest.mh_delta.abs() + 1.645 * rest.mh_se >= 1.5)).all()
    assert set(found.mh_class) == {""}


def test_non_uniform_dif_flags_only_on_request():
    frame = responses((1500, 1500), 25, gap=0)
    steepness = np.where(frame.group == "F", 0.5, 3)
    frame["Q1"] = (np.random.default_rng(1).logistic(size=len(frame)) < steepness * frame.ability) * 1
    plain, asked = table(frame).loc["Q1"], table(frame, difcore.Settings(flag_nonuniform=True)).loc["Q1"]
    assert plain.lr_nonuniform_class == "C"
    assert (plain.verdict, asked.verdict, asked.favors) == ("clear", "flagged", "")


def test_direction_follows_the_data_and_not_the_alphabet():
    frame = responses(harder={1: 1, 2: -1})
    for reference in "RF":
        assert table(frame, reference=reference).favors[:2].tolist() == ["R", "F"]
    row = table(frame).loc["Q1"]
    assert max(row.mh_delta, row.std_p_dif, row.lr_log_odds, -row.sibtest_beta) < 0


def test_degenerate_items_do_not_stop_the_others():
    frame = responses(harder={1: 1}).assign(Q2=1, Q3=0, Q4=lambda rows: (rows.group == "F") * 1)
    found = table(frame)
    assert found.verdict[:4].tolist() == ["flagged", "not analyzed", "not analyzed", "flagged"]
    assert "same score" in found.note["Q2"]
    assert found.lr_class["Q4"] == ""
    assert "no finite fit" in found.note["Q4"]


def test_a_small_group_is_not_analyzed():
    found = table(responses((200, 29)))
    assert set(found.verdict) == {"not analyzed"}
    assert found.mh_delta.isna().all()
    assert found.note["Q1"] == 'Fewer than 30 examinees saw the item in "F" (29).'


def test_purification_mends_one_sided_dif():
    frame = responses((2000, 2000), 30, harder=dict.fromkeys(range(1, 9), 0.9))
    planted = [True] * 8 + [False] * 22
    assert (table(frame).verdict == "flagged").tolist() == planted
    found = table(frame, ITERATIVE)
    assert (found.verdict == "flagged").tolist() == planted == (~found.in_matching_score).tolist()
    assert (
        found.flagged_unpurified.tolist()
        == (table(frame, UNPURIFIED).verdict == "flagged").tolist()
        != planted
    )


@pytest.mark.parametrize(("items", "floor"), [(3, 3), (6, 4), (11, 6)])
def test_the_anchor_keeps_its_floor(items, floor):
    found = analysis(
        responses((2000, 2000), items, harder={number: number % 3 - 1 for number in range(1, 12)}), ITERATIVE
    )
    assert found.items.in_matching_score.sum() == floor
    assert any("had to stay" in note for note in found.notes)


@pytest.mark.parametrize(("items", "floor"), [(5, 3), (6, 4), (12, 6)])
def test_the_models_anchor_keeps_its_floor(items, floor):
    shifts = dict(enumerate((1.5, -1.5, 1.1, -1.1, 0.8, -0.8, 0.5, -0.5)[: items - 3], start=1))
    assert table(responses((4000, 4000), items, gap=0, harder=shifts)).in_matching_score.sum() == floor


def test_at_the_floor_the_most_severe_items_leave_the_anchor_first():
    frame = responses((4000, 4000), 6, gap=0, harder={1: 0.7, 2: -0.7, 3: 1.6, 4: -1.6})
    assert (table(frame, UNPURIFIED).verdict[:4] == "flagged").all()
    found = table(frame, difcore.Settings(purify="two-step"))
    assert found.index[~found.in_matching_score].tolist() == ["Q3", "Q4"]


def test_a_direction_that_the_methods_dispute_is_not_named():
    """With a wide gap in ability, SIBTEST's correction turns some gaps round."""
    lenient = replace(UNPURIFIED, mh_b=0.001, sibtest_b=0.001, alpha=0.5)
    found = table(responses((3000, 3000), 12, gap=1.5), lenient)
    both = found[(found.mh_class > "A") & (found.sibtest_class > "A")]
    disputed = np.sign(both.mh_delta) == np.sign(both.sibtest_beta)
    assert disputed.any()
    assert set(both.favors[disputed]) == {""}
    assert set(both.favors[~disputed]) - {""}


def test_a_small_log_odds_ratio_keeps_logistic_regression_at_a(mixed):
    free, held = (table(mixed, replace(UNPURIFIED, lr_min_log_odds=least)) for least in (0, 0.9))
    small = free.lr_log_odds.abs() < 0.9
    assert (free.lr_class[small] > "A").any()
    assert held.lr_class.tolist() == free.lr_class.mask(small, "A").tolist()
    assert (held.lr_class > "A").any()


@pytest.mark.parametrize(("fewest", "drop_constant"), [(2, False), (8, False), (2, True)])
def test_sibtest_uses_the_levels_that_the_settings_allow(fewest, drop_constant):
    frame = responses((150, 120), 12, harder={1: -2})
    rest = frame.filter(regex="^Q").sum(axis=1) - frame.Q1
    cells = frame.Q1.groupby([rest, frame.group])
    sizes = cells.size().unstack(fill_value=0)
    used = (sizes >= fewest).all(axis=1) & ~sizes.index.isin([rest.min(), rest.max()])
    if drop_constant:
        used &= (cells.nunique().unstack() > 1).all(axis=1)
    rules = replace(UNPURIFIED, sibtest_min_cell=fewest, sibtest_drop_constant=drop_constant)
    share = table(frame, rules).sibtest_share_used["Q1"]
    assert share == pytest.approx(sizes[used].to_numpy().sum() / len(frame))
    assert (share < table(frame, UNPURIFIED).sibtest_share_used["Q1"]) == (fewest > 2 or drop_constant)


def test_named_items_never_join_the_anchor():
    frame = responses()
    found = table(frame, UNPURIFIED, not_in_anchor="Q1,Q2")
    assert found.in_matching_score.tolist() == [False] * 2 + [True] * 10
    assert found.mh_delta["Q1"] == pytest.approx(table(frame.drop(columns="Q2"), UNPURIFIED).mh_delta["Q1"])


def test_a_short_anchor_counts_as_a_short_test():
    found = analysis(responses((600, 600), 40), ITERATIVE, not_in_anchor="Q9:Q40")
    assert any("(here 8)" in note for note in found.notes)


def test_a_long_test_is_estimated_in_runs_without_a_trace(monkeypatch):
    frame = in_booklets(responses(harder={1: 1}, items=15))
    whole = table(frame, blank="not-presented")
    monkeypatch.setattr("difcore.stats.purification.CELLS_AT_ONCE", 200)
    assert_same(whole, table(frame, blank="not-presented"))


def test_a_batch_equals_its_data_sets_one_by_one():
    frames = [responses((150, 100), 14, harder={1: 1, 2: 0.7, 3: 0.5}, seed=seed) for seed in range(25)]
    scores = np.stack([frame.filter(regex="^Q").to_numpy(np.int8).T for frame in frames])
    batch = purify(Sample.complete(tuple(frames[0].columns[:14]), scores, 150), ITERATIVE)
    singles = [analysis(frame, ITERATIVE).comparisons[0] for frame in frames]
    assert len(set(batch.passes)) > 2
    assert batch.passes.tolist() == [single.run.passes for single in singles]
    assert batch.settled.tolist() == [single.run.settled for single in singles]
    found = pd.concat(single.table for single in singles)
    np.testing.assert_allclose(batch.last.statistics["sibtest_beta"].ravel(), found.sibtest_beta)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ({"sizes": (900, 499), "items": 20}, "under 500"),
        ({"sizes": (900, 900), "items": 9}, "under 10 items"),
        ({"sizes": (900, 900), "items": 14, "gap": 1.5}, "differ widely"),
    ],
)
def test_each_limit_is_named_only_where_it_applies(shape, words):
    (sentence,) = analysis(responses(**shape), UNPURIFIED).notes
    assert words in sentence


@pytest.mark.parametrize(
    "wrong",
    [
        {"alpha": 2},
        {"purify": "twice"},
        {"mh_b": 2},
        {"methods": ()},
        {"min_group": 2.5},
        {"methods": ("lr",), "flag_rule": "mh"},
    ],
)
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(difcore.InputError):
        difcore.Settings(**wrong)


def test_severity_is_the_largest_effect_in_units_of_its_cut_off(mixed):
    found = table(mixed, UNPURIFIED)
    sizes = found[["mh_delta", "sibtest_beta", "lr_delta_r2"]].abs().to_numpy() / (1, 0.059, 0.035)
    assert found.severity.tolist() == pytest.approx((sizes * (found[METHODS] > "A")).max(axis=1).tolist())


def test_one_c_is_worse_than_three_bs():
    row = {"verdict": "flagged", "severity": 1.5, "std_p_dif": 0.1}
    one_c, three_bs = (row | dict(zip(METHODS, letters, strict=True)) for letters in ("ACA", "BBB"))
    assert worst_first(one_c) < worst_first(three_bs)
