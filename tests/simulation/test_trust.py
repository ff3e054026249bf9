from dataclasses import replace

import numpy as np
import pytest

import difcore
from difcore import Settings
from difcore.notes import Note
from difcore.responses import NOT_PRESENTED, OutsideScore
from difcore.simulation import trust
from difcore.simulation.ability import in_booklets, in_two_stages, random_test
from difcore.simulation.own import PLAN, Scenario, first_data_set
from difcore.simulation.trust import WANTED_POWER, design_of, error_rates, trust_of
from difcore.stats.analysis import analyze_responses
from pages.text.simulation import chance, trust_sentence

DEFAULTS = Settings()


def sentence_of(comparison):
    return trust_sentence(trust_of(comparison))


def responses_of(scenario):
    return first_data_set(scenario.study({"": DEFAULTS}, 1, seed=100))


def compared(responses, settings=DEFAULTS, **plan):
    return analyze_responses(responses, replace(PLAN, **plan), settings).comparisons[0]


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(trust, "ITEMS_PER_RUN", 0)


def test_the_design_has_the_tests_items_booklets_and_weights():
    truth = in_booklets(random_test(28, (6000, 5000), 1, dif_items=3))
    truth = replace(truth, c=0 * truth.c, steps=np.full((28, 1), 0.8), weight_sds=(0.5, 0.2))
    fitted = design_of(compared(truth.responses(1)))
    assert fitted.sizes == truth.sizes
    assert sorted(map(tuple, fitted.booklets)) == sorted(map(tuple, truth.booklets))
    assert fitted.weight_sds == pytest.approx(truth.weight_sds, abs=0.03)
    assert np.diff(fitted.abilities.mean(axis=1)) == pytest.approx(-1, abs=0.08)
    for name in ("a", "b", "steps"):
        assert np.abs(getattr(fitted, name) - getattr(truth, name))[~truth.has_dif].mean() < 0.08


def test_partial_credit_booklets_and_weights_get_figures(quick):
    truth = in_booklets(random_test(24, (900, 900), 0.5))
    truth = replace(truth, c=0 * truth.c, steps=np.full((24, 1), 0.8), weight_sds=(0.5, 0.5))
    done = []
    found = trust_of(compared(truth.responses(1)), done.append)
    assert found.large > 0.9 > found.false_flags / 3
    assert done == sorted(done) and len(done) > 5


def test_the_size_needed_hardly_depends_on_which_group_is_the_reference(shared):
    ranges = [
        trust_of(
            difcore.analyze(
                shared / "data" / "fims.csv", items="M1*", group="country", reference=each
            ).comparisons[0]
        ).size_needed
        for each in (1, 2)
    ]
    assert max(low for low, _ in ranges) < min(high or np.inf for _, high in ranges)


@pytest.mark.parametrize(("length", "size", "gap"), [(40, 250, -0.5), (40, 1000, -0.5), (14, 1000, -1.5)])
def test_the_check_is_close_to_the_truth(length, size, gap):
    scenario = Scenario(length, size, size, gap, 0)
    found = trust_of(compared(responses_of(scenario)))
    false_flags, *power = error_rates(scenario.design(), DEFAULTS, 40, seed=0)
    assert found.false_flags == pytest.approx(false_flags, abs=1)
    assert found.large == pytest.approx(power[1], abs=0.1)
    # One short test with a wide gap leaves its guessing, and so this power, open: see docs/simulation.md.
    assert found.moderate == pytest.approx(power[0], abs=0.1 if length == 40 else 0.3)
    if size == 250:
        enough = replace(scenario.design(), sizes=(found.size_needed[0],) * 2)
        assert error_rates(enough, DEFAULTS, 20, seed=0)[1] == pytest.approx(WANTED_POWER[0], abs=0.1)


def test_it_is_seeded_cached_and_uses_the_comparisons_settings(quick):
    responses = responses_of(Scenario(20, 250, 250))
    comparison = compared(responses)
    assert trust_of(comparison) == trust_of(compared(responses))
    assert f"takes {trust_of(comparison).size_needed[0]:,} to" in sentence_of(comparison)

    strict = compared(responses, Settings(methods=("mh",), mh_b=3, mh_c=4))
    assert trust_of(strict).moderate < 0.2 < trust_of(comparison).moderate
    assert "usually none of the 20 items" in sentence_of(strict)
    assert "takes over 4,000" in sentence_of(strict)


def test_huge_groups_are_cut_down_and_the_sentence_says_so(quick):
    responses = responses_of(Scenario(10, 100_000, 500))
    assert "(with groups cut to 12,000 and 500)" in sentence_of(compared(responses))
    assert "do not balance" in sentence_of(compared(responses, Settings(lr_balance_groups=False)))


def test_odd_items_and_a_stray_examinee_cost_no_figure(quick):
    responses = responses_of(Scenario(20))
    responses.scores[0] = 1
    responses.scores[1] = 1 - responses.scores[1]  # keyed the wrong way round
    responses.scores[2, 500:] = NOT_PRESENTED
    responses.scores[3, [0, -1]] = NOT_PRESENTED
    found = trust_of(compared(responses, not_in_anchor=("Q5",)))
    assert (found.items, found.sizes) == (18, (500, 500))
    assert found.large > found.moderate > 0.4


def _scores(change):
    def changed(responses):
        scores = responses.scores.copy()
        change(scores)
        return replace(responses, scores=scores)

    return changed


RANDOM = np.random.default_rng(1).random((20, 1000))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (_scores(lambda scores: scores[4:].fill(1)), "fewer than 5"),
        (_scores(lambda scores: scores.fill(1)), "no item"),
        (_scores(lambda scores: np.copyto(scores, RANDOM < 0.5)), "hardly measure"),
        (lambda responses: replace(responses, outside=OutsideScore("x", RANDOM[0], 1.0)), "outside score"),
    ],
)
def test_other_kinds_of_test_get_a_reason_and_no_figure(change, said):
    comparison = compared(change(responses_of(Scenario(20))))
    assert isinstance(trust_of(comparison), Note)
    assert said in sentence_of(comparison)
    assert "%" not in sentence_of(comparison)


def test_chances_claim_no_certainty():
    assert [chance(power) for power in (0, 0.63, 0.96, 1)] == [
        "under 5%",
        "about 65%",
        "about 95%",
        "over 95%",
    ]


def test_a_multistage_test_is_simulated_with_its_routing():
    truth = in_two_stages(random_test(60, (2000, 2000), 1.5))
    fitted = design_of(compared(truth.responses(1)))
    assert fitted.routed and (fitted.booklets == truth.booklets).all()
    assert not design_of(compared(replace(truth, routed=False).responses(1))).routed
