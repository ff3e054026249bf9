"""The ability model, and the verdicts that rest on it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import difcore
from difcore import Settings
from difcore.simulation.ability import in_booklets, random_test
from difcore.simulation.model import D
from difcore.simulation.own import PLAN
from difcore.stats import climbing
from difcore.stats.analysis import analyze_responses
from difcore.stats.climbing import climb
from difcore.stats.graded import Posterior
from tests.simulated import ITERATIVE, analysis, responses, table

MODEL = ["model_gap", "model_se", "model_p"]


def compared(design, settings=None, seed=1):
    return analyze_responses(design.responses(seed), PLAN, settings or Settings()).comparisons[0]


def graded(design):
    """Every third item gets two more points."""
    has = np.arange(len(design.a)) % 3 == 0
    return replace(design, c=design.c * ~has, steps=np.where(has[:, None], [0.6, 1.2], np.inf))


def posterior_of(design, seed=1):
    scores, rng = np.maximum(design.draw(seed), -1), np.random.default_rng(seed)
    weights = [rng.lognormal(0, 0.4, size) for size in design.sizes]
    return Posterior(np.split(scores, design.sizes[:1], axis=1), weights)


def test_the_gradient_is_that_of_the_log_posterior():
    posterior = posterior_of(graded(in_booklets(random_test(12, (150, 120), 1, 2))))
    parameters = climb(posterior)[0] + np.random.default_rng(0).uniform(0.02, 0.1, posterior.size)
    numeric = [
        (posterior.at(parameters + step).value - posterior.at(parameters - step).value) / 0.01
        for step in 0.005 * np.eye(posterior.size)
    ]
    assert np.abs(numeric).max() > 20
    np.testing.assert_allclose(posterior.at(parameters).gradient, numeric, atol=0.02, rtol=0.005)


def test_it_recovers_known_parameters(monkeypatch):
    monkeypatch.setattr("difcore.stats.subsample.PER_ITEM", 30_000)
    truth = graded(random_test(18, (30_000, 30_000), 1, 3))
    model, clean = compared(truth).model, ~truth.has_dif
    assert model.ability_gap == pytest.approx(-1, abs=0.05)
    assert model.own_shift == pytest.approx(-truth.shift, abs=0.08)
    assert model.apart.tolist() == truth.has_dif.tolist()
    curves = model.items
    assert curves.slope / D == pytest.approx(truth.a, abs=0.1)
    assert curves.guessing == pytest.approx(truth.c, abs=0.05)
    assert (-curves.intercepts[:, 0] / curves.slope)[clean] == pytest.approx(truth.b[clean], abs=0.15)


def test_it_fits_as_mirt_does_where_the_models_coincide():
    """Without guessing or a gap, and with normal ability, it is the plain graded response model."""
    mirt = pytest.importorskip("mirt")
    truth = random_test(10, (3000, 3000), 0)
    truth = replace(truth, b=truth.b / 2 - 0.5, c=0 * truth.c, steps=np.tile([0.6, 1.2], (10, 1)))
    ours = compared(truth).model
    theirs = mirt.fit_mirt(
        truth.draw(1).T.astype(int), model="GRM", n_categories=4, n_quadpts=41
    ).model.parameters
    assert ours.items.slope == pytest.approx(theirs["discrimination"].ravel(), rel=0.04)
    thresholds = (
        -ours.items.intercepts / ours.items.slope[:, None] - (ours.offset + ours.own_shift[:, None]) / 2
    )
    assert thresholds == pytest.approx(theirs["thresholds"], abs=0.06)


def test_its_standard_errors_match_the_spread_of_its_gaps():
    models = [compared(random_test(12, (500, 500), 0, seed=seed), seed=seed).model for seed in range(25)]
    assert np.std([model.gap / model.se for model in models]) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(
    "turn",
    [lambda design: design, lambda design: replace(design, weight_sds=(0.5, 0.5)), in_booklets, graded],
    ids=["plain", "weighted", "booklets", "partial credit"],
)
def test_a_gap_in_ability_alone_flags_few_items(turn):
    tests = [turn(random_test(14, (1000, 1000), 1.5, seed=seed)) for seed in range(10)]
    without, checked = (
        np.mean([len(compared(test, rules, seed).flagged) / 14 for seed, test in enumerate(tests)])
        for rules in (ITERATIVE, Settings())
    )
    assert checked <= 0.03 < 0.06 < without


def test_the_check_changes_verdicts_and_no_letter():
    design = random_test(14, (1000, 1000), 1.5, 2)
    checked, unchecked = (compared(design, Settings(ability_check=on)).table for on in (True, False))
    pd.testing.assert_frame_equal(checked.filter(like="_class"), unchecked.filter(like="_class"))
    stands = (np.sign(checked.model_gap) == np.sign(checked.std_p_dif)) & (checked.model_p / 2 < 0.05)
    raised = unchecked.verdict == "flagged"
    assert checked.verdict.tolist() == unchecked.verdict.mask(raised & ~stands, "unconfirmed").tolist()
    assert {"flagged", "unconfirmed"} <= set(checked.verdict)
    assert set(checked.favors[checked.verdict == "unconfirmed"]) == {""}


def test_the_order_of_rows_and_columns_has_no_say_in_a_subsample(monkeypatch):
    monkeypatch.setattr("difcore.stats.subsample.PER_ITEM", 300)
    frame = responses((1500, 900), harder={1: 1}).assign(w=lambda rows: np.exp(rows.ability / 3))
    shuffled = frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    first, second = (table(each, weight="w")[MODEL].sort_index() for each in (frame, shuffled))
    pd.testing.assert_frame_equal(first, second, rtol=1e-9)


def test_an_item_kept_out_of_the_anchor_does_not_set_the_scale():
    frame = responses((2000, 2000), 12, harder=dict.fromkeys(range(1, 8), 0.9))
    assert table(frame).index[table(frame).verdict == "flagged"].tolist() != [f"Q{at}" for at in range(1, 8)]
    assert (table(frame, not_in_anchor="Q1:Q7").verdict == "flagged").tolist() == [True] * 7 + [False] * 5


def test_a_failed_fit_falls_back_and_says_so(monkeypatch):
    monkeypatch.setattr(climbing, "MAX_STEPS", 1)
    frame = responses(harder={1: 1, 2: 0.8})
    pd.testing.assert_frame_equal(table(frame), table(frame, ITERATIVE))
    assert any("could not be fitted" in note for note in analysis(frame).notes)


def test_there_is_no_model_under_an_outside_score():
    found = analysis(responses(harder={1: 1}), match="ability", match_reliability=1)
    assert found.items[MODEL].isna().all().all()
    assert found.items.verdict[0] == "flagged"
    assert not any("model" in note for note in found.notes)


def test_groups_that_hardly_overlap_are_not_compared():
    frame = responses((1000, 1000), 30, gap=4.5)
    found = table(frame)
    assert set(found.verdict) == {"not analyzed"}
    assert "hardly overlap" in found.note["Q1"]
    assert "flagged" in set(table(frame, difcore.PRESETS["papers"]).verdict)
    assert "not analyzed" not in set(table(responses((1000, 1000), 30, gap=2)).verdict)


@pytest.mark.parametrize(("heavy", "said"), [(5, "count as only 5"), (100, "count as 10")])
def test_the_minimums_hold_for_the_effective_size(heavy, said):
    frame = responses((600, 600)).assign(w=lambda rows: np.where(rows.index >= 1200 - heavy, 10_000, 1))
    found = analysis(frame, weight="w")
    assert (set(found.items.verdict) == {"not analyzed"}) == (heavy < 30)
    assert said in " ".join([*found.notes, *found.items.note])


def test_pooled_scores_give_a_long_test_nearly_the_same_results():
    design = random_test(300, (1500, 1500), 1, 6)
    pooled, exact = (compared(design, Settings(pool_scores=on)) for on in (True, False))
    assert (pooled.counts.band, exact.counts.band) == (3, 1)
    assert set(pooled.flagged) & set(exact.flagged) >= {f"Q{at}" for at in range(1, 7)}
    assert len(set(pooled.flagged) ^ set(exact.flagged)) <= 2
    assert np.abs(pooled.table.std_p_dif - exact.table.std_p_dif).mean() < exact.table.model_se.mean() / 2


def test_one_wide_item_does_not_size_the_others_tables():
    frame = responses(items=20).assign(
        Q21=lambda rows: (25 + 9 * rows.ability).round().clip(0, 50).astype(int)
    )
    (found,) = analysis(frame, scored="Q21").comparisons
    assert found.counts.people.shape[1] == 20 * 2 + found.counts.ranges[-1] + 1
    assert found.table.model_p.notna().all()


def test_a_bundles_items_are_counted_as_an_examinee_saw_them():
    found = compared(in_booklets(random_test(28, (800, 800), 0)))
    assert found.layout.items_seen(list(range(8))) == pytest.approx(4)
    assert found.layout.items_seen([0, 4]) == pytest.approx(2)


def test_msatb_item_49_is_flagged(shared):
    found = difcore.analyze(shared / "data" / "msatb.csv", items="Item*", group="gender", reference=0)
    assert found.items.query("verdict == 'flagged'")["item"].tolist() == ["Item49"]


def test_heavy_rows_all_reach_the_model(monkeypatch):
    frame = responses((20_000, 20_000), harder={1: 0.6}).assign(
        w=lambda rows: np.where(rows.index % 50, 1, 500)
    )
    sampled = table(frame, weight="w").model_se
    monkeypatch.setattr("difcore.stats.subsample.PER_ITEM", 20_000)
    assert sampled.tolist() == pytest.approx(table(frame, weight="w").model_se.tolist(), rel=0.2)


@pytest.mark.parametrize("seed", range(6))
def test_an_item_that_all_of_one_group_pass_is_confirmed(seed):
    frame = responses((1000, 100), 20, harder={1: 0}, seed=seed)
    assert table(frame.assign(Q1=frame.Q1.mask(frame.group == "F", 1))).verdict["Q1"] == "flagged"
