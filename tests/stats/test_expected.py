"""Real data against values from difR, mirt and R's own models."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import difcore

GROUPS = {
    "msatb": ("gender", 0),
    "hci": ("gender", 0),
    "verbal": ("Gender", 0),
    "fims": ("country", 1),
    "anxiety": ("age", 0),
    "timss_mixed": ("IDCNTRY", 36),
    "timss_booklets": ("female", 0),
}
SETTINGS = {
    "default": difcore.Settings(purify="iterative", ability_check=False),
    "papers": difcore.PRESETS["papers"],
    "mirt": replace(difcore.PRESETS["papers"], sibtest_min_cell=6, sibtest_drop_constant=True),
}
CASES = [(name, "papers") for name in GROUPS]
CASES += [(name, "default") for name in ("msatb", "hci", "verbal", "fims")]
CASES += [(name, "mirt") for name in ("msatb", "hci", "fims")]


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_matches_the_expected_values(shared, name, settings):
    expected = pd.read_csv(shared / "expected" / f"{name}_{settings}.csv", dtype={"favors": str})
    group, reference = GROUPS[name]
    found = difcore.analyze(
        shared / "data" / f"{name}.csv",
        items=expected["item"].tolist(),
        group=group,
        reference=reference,
        settings=SETTINGS[settings],
        blank="not-presented",
    ).items
    for column, values in expected.items():
        if values.dtype == float:
            given = values.notna()
            error = (found[column] - values).abs() / np.maximum(1, values.abs())
            assert ((found[column] == values) | (error <= 1e-6))[given].all(), column
        else:
            assert found[column].tolist() == values.fillna("").tolist(), column
