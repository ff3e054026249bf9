"""Small simulated tests whose truth is known."""

import numpy as np
import pandas as pd

import difcore
from difcore.notes import PYTHON
from difcore.reading.formats import load
from difcore.reading.read import to_responses
from difcore.simulation.model import chance_correct

STATISTICS = ["std_p_dif", "mh_delta", "mh_se", "mh_chi2", "mh_smd", "sibtest_beta", "sibtest_se"]
STATISTICS += ["lr_delta_r2", "lr_log_odds", "lr_chi2", "lr_nonuniform_delta_r2", "lr_nonuniform_chi2"]
CLASSES = ["verdict", "mh_class", "sibtest_class", "lr_class", "lr_nonuniform_class"]
UNPURIFIED = difcore.Settings(purify="none", ability_check=False)
ITERATIVE = difcore.Settings(purify="iterative", ability_check=False)


def responses(sizes=(500, 400), items=12, *, harder=None, gap=0.3, categories=2, seed=0):
    """Columns Q1, Q2, …, `group` ("R", "F") and `ability`. `harder` shifts items, by number, for F."""
    rng = np.random.default_rng(seed)
    focal = np.repeat([0, 1], sizes)
    ability = rng.normal(-gap * focal)
    columns = {}
    for number in range(1, items + 1):
        a, b = rng.uniform(0.6, 1.2), rng.uniform(-1.3, 1.3)
        if number in (harder or {}):
            a, b = 1.0, harder[number] * focal - 0.25
        steps = np.linspace(-0.9, 0.9, categories - 1) * (categories > 2)
        draw, guessing = rng.random(len(focal)), 0.2 * (categories == 2)
        columns[f"Q{number}"] = sum(
            (draw < chance_correct(ability, a, b + step, guessing)) * 1 for step in steps
        )
    return pd.DataFrame({**columns, "group": np.array(["R", "F"])[focal], "ability": ability})


def analysis(frame, settings=None, reference="R", **choices):
    return difcore.analyze(
        frame, items="Q*", group="group", reference=reference, settings=settings, **choices
    )


def table(frame, settings=None, **choices):
    return analysis(frame, settings, **choices).items.set_index("item")


def assert_same(first, second, tolerance=1e-7):
    second = second.loc[first.index]
    pd.testing.assert_frame_equal(first[STATISTICS], second[STATISTICS], rtol=tolerance, atol=tolerance)
    pd.testing.assert_frame_equal(first[CLASSES], second[CLASSES])


def in_booklets(frame, count=3, seed=0):
    """Each examinee is not presented one block of the items."""
    items = frame.filter(regex="^Q").columns
    booklet = np.random.default_rng(seed).integers(count, size=len(frame))
    absent = booklet[:, None] == np.arange(len(items)) % count
    return frame.assign(**frame[items].mask(absent), booklet=booklet)


def read(data, recipe):
    return to_responses(load(data, recipe), recipe)


def notes_of(responses):
    return [PYTHON.words(note) for note in responses.notes]


def left_out(responses):
    return {PYTHON.words(reason): rows for reason, rows in responses.left_out}
