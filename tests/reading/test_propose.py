import numpy as np
import pandas as pd
import pytest

from difcore.reading.formats import load
from difcore.reading.propose import Shape, propose_columns, propose_key_row, propose_meaning, propose_shape
from difcore.reading.read import draft
from difcore.reading.recipe import Recipe


def table(frame):
    return load(frame, Recipe())[0]


def test_only_items_are_proposed_as_items(scored, key):
    frame = scored.assign(
        name=[f"Pupil {at}" for at in range(400)],
        number=range(400),
        scholarship=scored.Q1,
        total=scored[list(key)].sum(axis=1),
        theta=np.linspace(-2, 2, 400),
    )
    columns = propose_columns([table(frame)])
    assert columns.items == tuple(key)
    assert columns.group == "language"
    assert columns.categories == ("language", "scholarship", "total")
    assert columns.measures == ("scholarship", "total", "theta")


@pytest.mark.parametrize(
    ("name", "items"),
    [
        ("hci", 20),
        ("hci_answers", 20),
        ("verbal", 24),
        ("pirls", 35),
        ("timss_booklets", 174),
        ("anxiety", 29),
    ],
)
def test_public_files(name, items, shared):
    found = table(shared / "data" / f"{name}.csv")
    assert propose_shape(found) == Shape()
    assert len(propose_columns([found]).items) == items


def test_weights_are_known_by_their_names(scored):
    weights = ("studwgt", "TOTWGT", "W_FSTUWT", "sampling_weight")
    frame = scored.assign(**dict.fromkeys((*weights, "weighted_score", "W_FSTURWT1"), np.arange(400) / 7))
    assert propose_columns([table(frame)]).weights == weights


def test_shapes(answers, key):
    assert propose_shape(table(answers)) == Shape()
    long = answers.melt(["id", "language"], var_name="item_id", value_name="response")
    assert propose_shape(table(long)) == Shape(long=("id", "item_id", "response"))
    strings = answers[["id", "language"]].assign(marks=answers[list(key)].sum(axis=1))
    assert propose_shape(table(strings)) == Shape(string="marks")
    assert propose_key_row(table(pd.concat([pd.DataFrame([{"id": "Key", **key}]), answers]))) == "Key"


@pytest.mark.parametrize("meaning", ["omitted", "not-reached", "not-presented"])
def test_the_meaning_of_empty_cells(meaning, scored, key):
    rng, position = np.random.default_rng(1), np.arange(12)
    blank = {
        "omitted": rng.random((400, 12)) < 0.05,
        "not-reached": position >= rng.integers(6, 30, (400, 1)),
        "not-presented": position // 4 == rng.integers(0, 3, (400, 1)),
    }[meaning]
    drafted = draft([table(scored[list(key)].mask(blank))], Recipe(items="Q*"))
    assert list(drafted.questions.codes) == [""]
    assert propose_meaning("", drafted.items) == meaning
