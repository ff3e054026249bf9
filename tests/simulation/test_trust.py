from dataclasses import replace

import numpy as np
import pytest

from difcore import Settings
from difcore.responses import NOT_PRESENTED, OutsideScore
from difcore.simulation import trust
from difcore.simulation.calibration import calibrate
from difcore.simulation.own import PLAN, Scenario, first_data_set
from difcore.simulation.trust import NotModelled, error_rates, trust_of
from difcore.stats.analysis import analyze_responses
from pages.text.simulation import chance, trust_sentence

DEFAULTS = Settings()


def responses_of(scenario):
    return first_data_set(scenario.study({"": DEFAULTS}, 1, seed=100))


def compared(responses, settings=DEFAULTS, **plan):
    return analyze_responses(responses, replace(PLAN, **plan), settings).comparisons[0]


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(trust, "ITEMS_PER_RUN", 0)


def test_calibration_recovers_the_items_and_the_gap_despite_dif():
    scenario = Scenario(30, 40_000, 30_000, -1.0, 20, 1.0, "one-sided")
    counts, truth = compared(responses_of(scenario)).counts, scenario.design()
    fitted = calibrate(counts.by_rest_score().people[0, :, :, :, 0], counts.anchor[0])
    assert fitted.sizes == truth.sizes
    assert (fitted.focal_mean, fitted.focal_sd) == pytest.approx((-1, 1), abs=0.05)
    for name in "abc":
        assert np.abs(getattr(fitted, name) - getattr(truth, name))[~truth.has_dif].mean() < 0.05


@pytest.mark.parametrize(("length", "size", "gap"), [(40, 250, -0.5), (40, 1000, -0.5), (14, 1000, -1.5)])
def test_the_check_is_close_to_the_truth(length, size, gap):
    scenario = Scenario(length, size, size, gap, 0)
    found = trust_of(compared(responses_of(scenario)))
    false_flags, *power = error_rates(scenario.design(), DEFAULTS, 80, seed=0)
    assert found.false_flags == pytest.approx(false_flags, abs=1)
    assert [found.moderate, found.large] == pytest.approx(power, abs=0.1)
    if size == 250:
        enough = replace(scenario.design(), sizes=(found.size_needed,) * 2)
        assert error_rates(enough, DEFAULTS, 40, seed=0)[1] == pytest.approx(0.8, abs=0.07)


def test_it_is_seeded_cached_and_uses_the_comparisons_settings(quick):
    responses = responses_of(Scenario(20, 250, 250))
    comparison = compared(responses)
    assert trust_of(comparison) is trust_of(comparison)
    assert trust_of(comparison) == trust_of(compared(responses))
    assert f"{trust_of(comparison).size_needed:,} examinees in each group" in trust_sentence(comparison)

    strict = compared(responses, Settings(methods=("mh",), mh_b=3, mh_c=4))
    assert trust_of(strict).moderate < 0.2 < trust_of(comparison).moderate
    assert "usually none of the 20 items" in trust_sentence(strict)
    assert "would not catch moderate DIF" in trust_sentence(strict)


def test_huge_groups_are_cut_down_and_the_sentence_says_so(quick):
    responses = responses_of(Scenario(10, 100_000, 500))
    assert "(with groups cut to 12,000 and 500)" in trust_sentence(compared(responses))
    assert "do not balance" in trust_of(compared(responses, Settings(lr_balance_groups=False))).reason


def test_odd_items_and_a_stray_examinee_cost_no_figure(quick):
    responses = responses_of(Scenario(20))
    responses.scores[0] = 1
    responses.scores[1] = 1 - responses.scores[1]  # keyed the wrong way round
    responses.scores[2, 500:] = NOT_PRESENTED
    responses.scores[3, [0, -1]] = NOT_PRESENTED
    found = trust_of(compared(responses, not_in_anchor=("Q5",)))
    assert (found.items, found.sizes) == (18, (499, 499))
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
        (_scores(lambda scores: np.add(scores[0], scores[1], out=scores[0])), "partial-credit"),
        (_scores(lambda scores: scores[:5, ::2].fill(NOT_PRESENTED)), "different items"),
        (_scores(lambda scores: scores[4:].fill(1)), "fewer than 5 items"),
        (_scores(lambda scores: scores.fill(1)), "no item"),
        (_scores(lambda scores: np.copyto(scores, RANDOM < 0.5)), "hardly measure"),
        (lambda responses: replace(responses, weights=RANDOM[0] + 1), "weights"),
        (lambda responses: replace(responses, outside=OutsideScore("x", RANDOM[0], 1.0)), "outside score"),
    ],
)
def test_other_kinds_of_test_get_a_reason_and_no_figure(change, said):
    comparison = compared(change(responses_of(Scenario(20))))
    assert isinstance(trust_of(comparison), NotModelled)
    assert said in trust_sentence(comparison)
    assert "%" not in trust_sentence(comparison)


def test_chances_claim_no_certainty():
    assert [chance(power) for power in (0, 0.63, 0.96, 1)] == [
        "under 5%",
        "about 65%",
        "about 95%",
        "over 95%",
    ]
