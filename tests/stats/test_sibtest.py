"""The batched SIBTEST against a plain one that works on examinees' rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.simulated import UNPURIFIED, analysis, in_booklets, responses, table


def adjusted_levels(frame, studied, matching):
    """One form's used levels, with each group's corrected mean."""
    frame = frame.assign(k=frame[matching].sum(axis=1), y=frame[studied].sum(axis=1))
    groups = {}
    for name, rows in frame.groupby("group"):
        m = len(matching)
        alpha = m / (m - 1) * (1 - rows[matching].var(ddof=0).sum() / rows.k.var(ddof=0))
        levels = rows.groupby("k").y.agg(["size", "mean", "var"])
        levels["true"] = rows.k.mean() + alpha * (levels.index - rows.k.mean())
        above, below = levels.shift(-1).fillna(levels), levels.shift(1).fillna(levels)
        groups[name] = levels.assign(slope=(above["mean"] - below["mean"]) / (above.true - below.true))
    both = groups["R"].add_suffix("_r").join(groups["F"].add_suffix("_f"), how="inner")
    both["pooled"] = frame.groupby("k").y.var()
    target = (both.true_r + both.true_f) / 2
    for side in "rf":
        both[f"adjusted_{side}"] = both[f"mean_{side}"] + both[f"slope_{side}"] * (
            target - both[f"true_{side}"]
        )
    inside = (both.index > frame.k.min()) & (both.index < frame.k.max())
    return both[inside & (both.size_r >= 2) & (both.size_f >= 2)]


def plain_sibtest(frame, studied, settings=UNPURIFIED):
    forms = [rows.dropna(axis=1) for _, rows in frame.groupby("booklet")]
    used = pd.concat(
        adjusted_levels(form, seen, [name for name in form.filter(regex="^Q") if name not in studied])
        for form in forms
        if (seen := [name for name in studied if name in form])
    )
    size = used.size_f + used.size_r * (settings.sibtest_weights == "both")
    p = size / size.sum()
    first, second = (
        (used.pooled, used.pooled) if settings.sibtest_variance == "pooled" else (used.var_r, used.var_f)
    )
    variance = first / used.size_r + second / used.size_f
    return (p * (used.adjusted_r - used.adjusted_f)).sum(), np.sqrt((p**2 * variance).sum())


@pytest.mark.parametrize("booklets", [False, True])
@pytest.mark.parametrize("categories", [2, 4])
@pytest.mark.parametrize("changes", [{}, {"sibtest_weights": "focal", "sibtest_variance": "separate"}])
def test_items_and_bundles_equal_a_plain_implementation(booklets, categories, changes):
    frame = responses(sizes=(300, 200), items=15, categories=categories, harder={1: 0.5}, gap=0.7)
    frame = in_booklets(frame) if booklets else frame.assign(booklet=0)
    settings = replace(UNPURIFIED, **changes)
    found = analysis(frame, settings, blank="not-presented", bundles={"passage": "Q1:Q3"})
    for _, row in found.items.iloc[[0, 7]].iterrows():
        assert (row.sibtest_beta, row.sibtest_se) == pytest.approx(
            plain_sibtest(frame, [row["item"]], settings)
        )
    bundle = found.bundles.iloc[0]
    assert (bundle.sibtest_beta, bundle.sibtest_se) == pytest.approx(
        plain_sibtest(frame, ["Q1", "Q2", "Q3"], settings)
    )
    assert bundle.sibtest_high - bundle.sibtest_low == pytest.approx(2 * 1.96 * bundle.sibtest_se, rel=1e-4)


def test_small_effects_add_up_in_a_bundle():
    frame = responses(sizes=(3000, 3000), items=40, harder=dict.fromkeys(range(1, 7), 0.12))
    found = analysis(frame, bundles={"leaning": "Q1:Q6", "even": "Q7:Q12"})
    assert not (found.items.verdict == "flagged").any()
    assert found.bundles.sibtest_low[0] > 0 > found.bundles.sibtest_low[1]


def test_no_estimate_without_a_positive_reliability():
    frame = responses(items=4)
    frame["Q2"], frame["Q4"] = 1 - frame.Q3, 1 - frame.Q3
    row = table(frame, UNPURIFIED).loc["Q1"]
    assert row.sibtest_class == ""
    assert "reliability is not positive" in row.note
