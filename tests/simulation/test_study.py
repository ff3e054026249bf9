import numpy as np
import pandas as pd
import pytest

from difcore import PRESETS, InputError
from difcore.simulation import study as engine
from difcore.simulation.model import PAIR
from difcore.simulation.outcome import Calls, share
from difcore.simulation.own import PLAN, Scenario, first_data_set
from difcore.simulation.study import run
from difcore.stats.analysis import analyze_responses
from difcore.stats.rules import LETTERS

DEFAULTS = {"recommended": PRESETS["recommended"]}


def test_the_seed_alone_decides_the_result(monkeypatch):
    def rates(seed, threads):
        return run(Scenario(length=12).study(DEFAULTS, 24, seed), threads=threads).rates()

    first = rates(7, 1)
    monkeypatch.setattr(engine, "WORK_AT_ONCE", 100_000)
    pd.testing.assert_frame_equal(rates(7, 3), first, check_exact=True)
    assert not rates(8, 1).equals(first)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_replication_is_analyzed_as_real_data_is(preset):
    study = Scenario(n_focal=200, direction="one-sided").study({preset: PRESETS[preset]}, 6, seed=3)
    outcome = run(study).outcomes[0][preset]
    items = analyze_responses(first_data_set(study), PLAN, PRESETS[preset]).items
    assert (items["n_reference"][0], items["n_focal"][0]) == (500, 200)
    assert list(items["item"].str.endswith("(DIF)")) == list(outcome.has_dif[0])
    assert list(items["verdict"] == "flagged") == list(outcome.flagged[0])
    assert set(items["favors"][outcome.flagged[0] & outcome.has_dif[0]]) == {PAIR.reference}
    for method, classes in outcome.classes.items():
        assert list(items[f"{method}_class"]) == [LETTERS[letter] for letter in classes[0]]


def test_progress_rises_to_one():
    heard = []
    run(Scenario().study({"papers": PRESETS["papers"]}, 70), heard.append)
    assert heard == [1 / 3, 2 / 3, 1]


def test_raising_from_progress_cancels_the_batches_that_wait(monkeypatch):
    analyzed, real = [], Calls.of
    monkeypatch.setattr(Calls, "of", lambda *arguments: analyzed.append(1) or real(*arguments))
    with pytest.raises(ZeroDivisionError):
        run(Scenario().study(DEFAULTS, 3000), lambda done: done / 0, threads=1)
    assert len(analyzed) < 10  # of 100


@pytest.mark.parametrize(
    ("scenario", "study", "said"),
    [
        ({"length": 3}, {}, "must be a whole number from 5 to 200, not 3"),
        ({"focal_mean": float("nan")}, {}, "`focal_mean` must"),
        ({"dif_percent": 101}, {}, "from 0 to 100"),
        ({"dif_percent": 1}, {}, "less than one item"),
        ({"direction": "up"}, {}, "one of balanced, one-sided"),
        ({"n_focal": 20}, {}, "at least 30"),
        ({"n_reference": 1_000_000}, {}, "fewer examinees"),
        ({"n_reference": 200_000}, {"replications": 5000}, "at most 203 fit"),
        ({}, {"replications": 0}, "`replications` must"),
        ({}, {"seed": -1}, "`seed` must"),
        ({}, {"settings": {}}, "at least one"),
    ],
)
def test_impossible_or_enormous_designs_are_refused(scenario, study, said):
    with pytest.raises(InputError, match=said):
        Scenario(**scenario).study(**{"settings": DEFAULTS, **study})


@pytest.mark.parametrize(("percent", "empty"), [(0, "power"), (100, "type_1_error")])
def test_a_rate_of_no_items_has_no_value(percent, empty):
    rates = run(Scenario(5, 30, 30, 3.0, percent, 3.0, kind="non-uniform").study(DEFAULTS, 4)).rates()
    assert list(rates.columns[rates.isna().any()]) == [empty, f"{empty}_low", f"{empty}_high"]


def test_rates_count_false_flags_and_misses():
    has_dif = np.array([[True, True, False, False, False]] * 2)
    flags = np.array([[1, 0, 1, 0, 0], [1, 1, 1, 1, 0]], dtype=bool)
    rates = Calls(has_dif, flags, flags, {}, {}).rates(flags)
    names = ("type_1_error", "power", "false_flags", "missed", "wrong_calls")
    assert [rates[name] for name in names] == [0.5, 0.75, 1.5, 0.5, 2]


def test_intervals_cover_the_truth_when_a_tests_items_move_together():
    rng, everything = np.random.default_rng(1), np.ones((100, 30), dtype=bool)
    found = [share("p", rng.random((100, 30)) < rng.beta(2, 8, (100, 1)), everything) for _ in range(400)]
    assert 0.92 < np.mean([each["p_low"] < 0.2 < each["p_high"] for each in found]) < 0.98
    assert share("p", ~everything, everything) == pytest.approx(
        {"p": 0, "p_low": 0, "p_high": 0.00128}, abs=1e-5
    )
