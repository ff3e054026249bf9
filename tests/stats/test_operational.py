"""False flags and power on 40-item tests with a gap of 0.5 SD, where Q1 is 0.5 harder for the focal group.

`python -m tests.test_operational` prints the rates over more replications.
"""

import numpy as np
import pandas as pd
import pytest

import difcore
from tests.simulated import analysis, in_booklets, responses, table

REPLICATIONS = 40


def not_reached(frame, rng):
    late = (frame.group == "F") & (rng.random(len(frame)) < 0.3)
    frame[[f"Q{number}" for number in range(35, 41)]] += np.where(late, np.nan, 0)[:, None]
    return frame, {"blank": "not-reached"}


def outside(frame, rng, whole=False):
    score = frame.ability + rng.normal(0, np.sqrt(0.3 / 0.7), len(frame))
    return frame.assign(score=(3 * score).round() if whole else score), {
        "match": "score",
        "match_reliability": 0.7,
    }


DESIGNS = {
    "partial credit": ({"categories": 4}, lambda frame, rng: (frame, {})),
    "three booklets": ({}, lambda frame, rng: (in_booklets(frame), {"blank": "not-presented"})),
    "lognormal weights": (
        {},
        lambda frame, rng: (frame.assign(w=rng.lognormal(0, 0.5, len(frame))), {"weight": "w"}),
    ),
    "30% not reaching the end": ({}, not_reached),
    "continuous outside score": ({}, outside),
    "whole-numbered outside score": ({}, lambda frame, rng: outside(frame, rng, whole=True)),
    "20,000 against 1,000": ({"sizes": (20_000, 1000)}, lambda frame, rng: (frame, {})),
}


def rates(design, replications=REPLICATIONS):
    """Each method's share of clean items flagged, and the share of tests in which Q1 is flagged."""
    shape, prepare = DESIGNS[design]
    tables = []
    for seed in range(replications):
        frame = responses(**{"sizes": (1000, 1000), **shape}, items=40, harder={1: 0.5}, gap=0.5, seed=seed)
        frame, choices = prepare(frame, np.random.default_rng([seed, 1]))
        tables.append(table(frame, **choices))
    found = pd.concat(tables)
    false_flags = (found.drop("Q1")[["mh_class", "sibtest_class", "lr_class"]] > "A").mean()
    return false_flags, (found.verdict["Q1"] == "flagged").mean()


@pytest.mark.parametrize("design", DESIGNS)
def test_few_false_flags_and_good_power(design):
    false_flags, power = rates(design)
    assert false_flags.max() <= 0.03
    assert power >= 0.85


def test_an_adaptive_test_asks_for_an_outside_score_and_runs_with_one():
    frame = responses(sizes=(1500, 1500), items=40, harder={1: 0.8})
    items = frame.filter(regex="^Q")
    frame = frame.assign(**items.mask(np.random.default_rng(0).random(items.shape) < 0.5))
    with pytest.raises(difcore.InputError, match="outside matching score"):
        table(frame, blank="not-presented")
    found = analysis(frame, blank="not-presented", match="ability", match_reliability=1)
    assert found.comparisons[0].flagged[0] == "Q1"
    assert found.items.n_focal[0] == frame.Q1[frame.group == "F"].count()
    assert found.comparisons[0].run.passes == 1
    assert not found.items.in_matching_score.any()


def test_a_bundle_under_an_outside_score_does_not_score_unseen_items_as_wrong():
    frame = responses(sizes=(2000, 2000), gap=0)
    frame["Q3"] = frame.Q3.where(frame.group == "R")
    frame["Q2"] = frame.Q2.where((frame.group == "R") | (frame.index % 4 == 0))
    bundle = analysis(
        frame, blank="not-presented", match="ability", match_reliability=1, bundles={"b": "Q1:Q4"}
    ).bundles
    assert abs(bundle.sibtest_beta[0]) < 3 * bundle.sibtest_se[0] < 0.2


def test_an_outside_score_must_vary_and_should_follow_the_test():
    frame = responses().assign(same=5, noise=np.arange(900) % 37)
    with pytest.raises(difcore.InputError, match="same for everyone"):
        table(frame, match="same", match_reliability=1)
    for column, warned in (("noise", True), ("ability", False)):
        assert (
            any(
                "correlates only" in note for note in analysis(frame, match=column, match_reliability=1).notes
            )
            == warned
        )


if __name__ == "__main__":
    for name in DESIGNS:
        false_flags, power = rates(name, 200)
        print(f"{name:<30}", *(f"{share:6.1%}" for share in false_flags), f"  power {power:.1%}")
