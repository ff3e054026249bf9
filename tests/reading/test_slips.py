"""Slips that would change a result are read rightly, asked about or noted, and clean files are left alone."""

import re

import numpy as np
import pandas as pd
import pytest

from difcore import InputError, analyze
from difcore.reading.formats import load
from difcore.reading.read import draft, find_groups
from difcore.reading.recipe import Recipe, meanings
from difcore.reading.side import read_key
from difcore.reading.source import Source
from pages.loading.meanings import propose_meaning
from tests.simulated import left_out, notes_of, read

ITEMS = [f"Q{at}" for at in range(1, 13)]
MATCH = {"match": "outside", "match_reliability": 0.9}


def recipe(**choices):
    return Recipe(**{"items": "Q*", "group": ("language",), **choices})


def notes(data, **choices):
    return " ".join(notes_of(read(data, recipe(**choices))))


@pytest.mark.parametrize("code", [99, 9999, -99])
def test_a_code_in_the_outside_score(code, scored):
    scored["outside"] = np.arange(400) % 41
    scored.loc[:4, "outside"] = code
    with pytest.raises(InputError, match=f'"outside" holds "{code}".*`omitted=.?{code}'):
        read(scored, recipe(**MATCH))
    asked = draft(load(scored, Recipe()), recipe(**MATCH))
    assert asked.questions.codes == {str(code): ["outside"]}
    assert propose_meaning(str(code), asked.items)
    responses = read(
        scored, recipe(**MATCH, **meanings({str(code): "omitted", "9": "omitted", "40": "omitted"}))
    )
    assert left_out(responses) == {'no score in "outside"': 5}
    assert read(scored, recipe(**MATCH, scored="outside")).examinees == 400


def test_a_code_in_a_number_that_is_cut(scored):
    scored["age"] = np.tile([20, 30, 64, 70, 999], 80)
    choices = {"group": ("age",), "cut": {"age": (65,)}}
    sizes = {"65 and over": 80, "under 65": 240}
    assert read(scored, recipe(**choices, **meanings({"999": "omitted"}))).groupings["age"].sizes == sizes
    assert find_groups(load(scored, Recipe()), recipe(**choices))["age"].sizes == sizes


@pytest.mark.parametrize("values", [range(1, 100), [4, 9], [3, 6, 9], range(10)])
def test_nines_that_belong_to_a_measure_stay(values, scored):
    scored["outside"] = np.resize(values, 400)
    for missing in ({}, {"9": "omitted", "99": "omitted"}):
        assert read(scored, recipe(**MATCH, **meanings(missing))).examinees == 400


@pytest.mark.parametrize(("steps", "code"), [([0], 2), ([-1, 0, 1, 2], 6), ([-1, 0, 1, 2], 0)])
def test_a_code_at_the_end_of_the_scale(steps, code, scored):
    rng = np.random.default_rng(1)
    values = np.digitize(rng.normal(size=(400, 1)) + rng.normal(size=(400, 12)), steps) + (len(steps) > 1)
    scored[ITEMS] = values
    assert not notes(scored)
    scored[ITEMS] = np.where(rng.random(values.shape) < 0.04, code, values)
    with pytest.raises(InputError, match=f"The value {code} .* looks like a code"):
        read(scored, recipe())
    assert read(scored, recipe(**meanings({str(code): "omitted"}))).scores.max() == len(steps)


def test_two_stray_twos(scored):
    scored.loc[:1, "Q1"] = 2
    with pytest.raises(InputError, match="one of only 2"):
        read(scored, recipe())


def test_columns_and_keys_without_a_partner(answers, key):
    assert not notes(answers.assign(ses=np.arange(400) % 5), items=(), key=key)
    assert 'not in the data: "Q13"' in notes(answers, key={**key, "Q13": "A"})
    del key["Q12"]
    assert 'not analyzed: "Q12"' in notes(answers, items=(), key=key)


def test_a_slip_in_the_item_map(scored):
    entries = [(form, item, item, "") for form in ("English", "Français") for item in ITEMS]
    assert not notes(scored, items=(), item_map=tuple(entries))
    found = notes(scored, items=(), item_map=tuple(entries[:-1]))
    assert found == 'Not in the item map for "Français", and so not presented there: "Q12".'


@pytest.mark.parametrize("meaning", ["omitted", "not-reached", "not-presented"])
def test_absentees_are_left_out(meaning, scored):
    expected = read(scored[60:], recipe())
    scored[ITEMS] = scored[ITEMS][60:]
    responses = read(scored, recipe(**meanings({"": meaning})))
    assert left_out(responses) == {"no response to any item": 60}
    assert np.array_equal(responses.scores, expected.scores)
    assert not notes_of(responses)


def test_omitting_all_of_a_short_test_is_no_absence(read_text):
    responses = read_text("g,Q1,Q2\nF,1,0\nM,0,1\nM,9,9", **meanings({"9": "omitted"}))
    assert responses.examinees == 3
    assert "omitted every item" in notes_of(responses)[0]


def test_rows_pasted_twice(scored):
    twice = pd.concat([scored, scored[:50]], ignore_index=True)
    assert 'same "id" and answers: 50' in notes(twice)
    assert not notes(twice.drop(columns="id"))
    assert not notes(scored.assign(id=np.arange(400) % 200))


def test_strings_with_a_sorted_key_or_cut_short(answers, scored, key):
    strings = answers[["language"]].assign(s=answers[ITEMS].sum(axis=1))
    choices = {"items": (), "string": "s", **meanings({"": "omitted"})}
    responses = read(strings, recipe(**choices, key=dict(sorted(key.items()))))
    assert np.array_equal(responses.scores, scored[ITEMS].T)
    assert not notes(strings, **choices, key=key)
    strings.loc[3, "s"] = "ABC"
    assert "too short" in notes(strings, **choices, key=key)


def test_a_key_out_of_order_is_one_note(answers, key):
    (note,) = notes_of(read(answers, recipe(key_in_order=tuple(np.roll(list(key.values()), 1)))))
    assert "out of order" in note


@pytest.mark.parametrize(
    ("typed", "right"),
    [("B/C", "BC"), ("b or c", "BC"), ("B.", "B"), ("(B)", "B"), ("B)", "B"), ("(A)|B.", "AB")],
)
def test_ways_to_write_a_key(typed, right, answers, key):
    scores = read(answers, recipe(key={**key, "Q1": typed})).scores
    assert np.array_equal(scores[0], answers["Q1"].isin(list(right)))


def test_a_key_that_no_one_gave(answers, key):
    assert re.search(r'"Q1", which is "BC".*B\|C', notes(answers, key={**key, "Q1": "B,C"}))
    answers.loc[0, "Q1"] = "BC"
    assert '"B/C"' in notes(answers, key={**key, "Q1": "B/C"})


def test_the_columns_of_a_key():
    assert read_key(Source("key.csv", b"Item ID,Correct\nQ1,A\nQ2,B")) == {"Q1": "A", "Q2": "B"}
    assert read_key(Source("key.txt", b"A B B C\n")) == tuple("ABBC")
    with pytest.raises(InputError, match='Its columns are "Nr", "Right"'):
        read_key(Source("key.csv", b"Nr,Right\nQ1,A\nQ2,B"))


def test_two_headers(scored):
    names, *rows = scored.to_csv(index=False).splitlines()
    texts = ",".join(f"Question {at}" for at in range(14))
    below, above = (
        Source("a.csv", "\n".join([*top, *rows]).encode()) for top in ([names, texts], [texts, names])
    )
    responses = read(below, recipe())
    assert left_out(responses) == {"a second header": 1}
    with pytest.raises(InputError, match=r"second header.*`header_row=2`"):
        read(above, recipe())
    assert np.array_equal(read(above, recipe(header_row=2)).scores, responses.scores)


@pytest.mark.parametrize(
    ("groups", "hint"),
    [("M Male F", True), ("Français Francais", True), ("A B C", False), ("M Mid Max", False)],
)
def test_groups_that_may_be_one(groups, hint, scored):
    assert ("kept apart" in notes(scored.assign(language=np.resize(groups.split(), 400)))) == hint


def test_one_group_and_blanks(scored):
    scored["language"] = ["Y", ""] * 200
    with pytest.raises(InputError, match=r"empty in 200 .*merge="):
        read(scored, recipe())
    assert read(scored, recipe(merge={"language": {"": "N"}})).groupings["language"].labels == ("N", "Y")


@pytest.mark.parametrize(("content", "message"), [(b"g\tQ1\nF\t1", "is text"), (b"<table>", "web page")])
def test_exports_that_are_only_named_xls(content, message):
    with pytest.raises(InputError, match=message):
        load(Source("export.xls", content), Recipe())


def test_keywords_given_as_text(answers, key):
    answers.loc[:1, "Q1"] = ["9", "99"]
    answers["outside"] = np.arange(400) % 20

    def run(**choices):
        return analyze(answers, items="Q*", group="language", reference="English", match="outside", **choices)

    typed = run(key="".join(key.values()), omitted="9,99", match_reliability="0.8", header_row="1")
    assert typed.items.equals(run(key=key, omitted=[9, 99], match_reliability=0.8).items)
    with pytest.raises(InputError, match="must be a number"):
        run(match_reliability="high")
