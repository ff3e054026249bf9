from dataclasses import replace

import numpy as np
import pandas as pd

from difcore.methods import METHODS
from difcore.settings import PRESETS
from difcore.simulation import gierl
from difcore.simulation.study import Condition, Study, run


def test_items_are_the_papers(shared):
    items = pd.read_csv(shared / "papers/gierl-2000-items.csv")
    for moderate, large in ((6, 2), (18, 6), (12, 12)):
        wanted = {"none": 40 - moderate - large, "moderate": moderate, "large": large}
        rows = items[items["item"] <= items["dif"].map(wanted)]
        found = gierl.paper_design(moderate, large, 250, 0).parameters()
        np.testing.assert_allclose(found.reshape(6, 40).T, rows.iloc[:, 2:])


def test_published_rates_are_the_papers(shared):
    table = gierl.beside_the_paper(run(gierl.paper_study(replications=1)))
    ours = table[[*gierl.LABELS, "method", "type_1_error_published", "power_published"]]
    theirs = pd.read_csv(shared / "papers/gierl-2000-rates.csv")
    pd.testing.assert_frame_equal(ours.set_axis(gierl.COLUMNS, axis=1), theirs)


def test_the_study_comes_close_to_the_paper():
    table = gierl.beside_the_paper(run(gierl.paper_study(replications=40)))
    gaps = gierl.distances(table)
    assert len(table) == 108
    assert (gaps <= [0.01, 0.03, 0.09]).all(axis=None), gaps
    assert f"{100 * gaps['largest'].max():.1f} at most" in gierl.summary(table)


def test_the_defaults_cope_with_one_sided_dif():
    design = gierl.paper_design(4, 4, 1000, 0).one_sided()
    conditions = Condition({}, design), Condition({}, replace(design, sizes=(500, 500)))
    rates = run(Study(conditions, {name: PRESETS[name] for name in ("papers", "recommended")}, 30)).rates()
    wrong = rates.groupby(["settings", "method"])["wrong_calls"].mean()
    assert wrong["recommended"]["verdict"] <= wrong["papers"][list(METHODS)].min() / 3
