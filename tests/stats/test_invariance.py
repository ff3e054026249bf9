"""What must never change a result."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import difcore
from tests.simulated import CLASSES, ITERATIVE, assert_same, in_booklets, responses, table

tests = st.builds(
    responses,
    sizes=st.tuples(st.integers(30, 300), st.integers(30, 300)),
    items=st.integers(3, 14),
    harder=st.dictionaries(st.integers(1, 8), st.floats(-1.5, 1.5)),
    gap=st.floats(-1, 1),
    categories=st.sampled_from([2, 2, 4]),
    seed=st.integers(0, 10_000),
)
presets = st.sampled_from(list(difcore.PRESETS.values()))
SCORED = {"scored": "Q*"}


@settings(max_examples=60)
@given(tests, presets, st.sampled_from([{}, {"match": "outside", "match_reliability": 0.8}]))
def test_the_order_of_rows_and_columns(frame, preset, choices):
    frame["outside"] = (4 * frame.ability).round()
    shuffled = frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=1)
    assert_same(table(frame, preset, **choices, **SCORED), table(shuffled, preset, **choices, **SCORED))


@settings(max_examples=60)
@given(tests, presets)
def test_swapping_the_groups_mirrors_delta_and_beta(frame, preset):
    frame = frame.assign(**frame.filter(regex="^Q").clip(upper=1))
    if preset.uses_model:  # its gaps are averaged over the focal group, so they have no exact mirror
        preset = ITERATIVE
    first, second = table(frame, preset), table(frame, preset, reference="F")
    for name in ("mh_delta", "sibtest_beta", "lr_log_odds"):
        np.testing.assert_allclose(first[name], -second[name], atol=1e-6)
    pd.testing.assert_frame_equal(first[CLASSES], second[CLASSES])


@pytest.fixture(params=[2, 5], ids=["right or wrong", "ratings"])
def frame(request):
    return responses(harder={1: 0.8}, categories=request.param)


def test_the_unit_of_the_weights(frame):
    frame["w"] = np.random.default_rng(0).lognormal(0, 0.5, len(frame))
    weighted = table(frame, weight="w")
    assert_same(weighted, table(frame.assign(w=frame.w * 1000), weight="w"))
    assert not np.allclose(weighted.std_p_dif, table(frame).std_p_dif)
    assert set(weighted.n_focal) == {400}


def test_equal_weights_are_no_weights(frame):
    assert_same(table(frame), table(frame.assign(w=3.7), weight="w"))


def test_weights_act_as_repeated_rows():
    frame = responses(harder={1: 0.8}).assign(w=lambda rows: 1 + rows.index % 3)
    weighted = table(frame, difcore.PRESETS["papers"], weight="w")
    repeated = table(frame.loc[frame.index.repeat(frame.w)], difcore.PRESETS["papers"])
    assert weighted.std_p_dif.tolist() == pytest.approx(repeated.std_p_dif.tolist())


def test_ratings_from_one_or_from_zero():
    frame = responses(harder={1: 0.8}, categories=5)
    assert_same(table(frame), table(frame.assign(**frame.filter(regex="^Q") + 1)))


def test_a_single_form_is_the_core(frame):
    found = table(frame.assign(Q99=np.nan), blank="not-presented")
    assert_same(table(frame), found)
    assert found.verdict["Q99"] == "not analyzed"


@pytest.mark.parametrize("unit", [1, 100 / 12])
def test_an_outside_score_that_is_the_sum(frame, unit):
    frame["total"] = (frame.filter(regex="^Q").sum(axis=1) * unit).round()
    assert_same(table(frame), table(frame, match="total", match_reliability=0.8))


def test_an_outside_score_that_is_the_sum_of_ratings_in_unequal_booklets():
    frame = responses(items=13, categories=5, harder={1: 0.8})
    frame = in_booklets(frame.assign(**frame.filter(regex="^Q") + 1))
    frame["total"] = frame.filter(regex="^Q").sum(axis=1)
    assert_same(
        table(frame, blank="not-presented"),
        table(frame, blank="not-presented", match="total", match_reliability=0.8),
    )


def test_other_groups_take_no_part(frame):
    frame["Q3"] += 1
    third = frame.iloc[:200].assign(group="X", Q1=frame.Q1.max() + 1, Q3=0)
    assert_same(table(frame, **SCORED), table(pd.concat([frame, third]), focal="F", **SCORED))


def test_a_group_that_cannot_be_matched_costs_the_others_nothing(frame):
    items = frame.iloc[:40].filter(regex="^Q")
    third = items.mask(np.random.default_rng(0).random(items.shape) < 0.3).assign(group="X")
    found = table(pd.concat([frame, third.iloc[np.tile(np.arange(40), 2)]]), blank="not-presented")
    assert_same(table(frame), found[found.focal == "F"])
    assert set(found.verdict[found.focal == "X"]) == {"not analyzed"}


def test_omitted_is_the_lowest_score_and_not_reached_is_left_out(frame):
    assert_same(
        table(frame),
        table(frame.assign(Q3=frame.Q3.mask((frame.Q3 == 0) & (frame.index % 2 == 0))), blank="omitted"),
    )
    late = frame.index % 5 == 0
    assert_same(table(frame[~late]), table(frame.assign(Q12=frame.Q12.mask(late)), blank="not-reached"))


def test_a_stray_examinee_costs_the_others_nothing(frame):
    frame = in_booklets(frame)
    stray = frame.iloc[[-1]].assign(**dict.fromkeys(["Q1", "Q2", "Q3", "Q4", "Q5"], np.nan))
    assert_same(table(frame, blank="not-presented"), table(pd.concat([frame, stray]), blank="not-presented"))


@pytest.mark.parametrize("strays", [0, 1, 60])
def test_an_item_that_one_group_never_saw_is_set_aside(frame, strays):
    unseen = frame.Q1.mask(frame.index >= 500 + strays)
    found = table(frame.assign(Q99=unseen), blank="not-presented")
    assert_same(table(frame), found)
    assert (found.verdict["Q99"], found.n_focal["Q99"]) == ("not analyzed", strays)
