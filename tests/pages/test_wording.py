"""Words never contradict numbers."""

import numpy as np
import pytest

from difcore import Settings
from pages.review.cases import cases
from pages.review.example import example_review
from pages.text import numbers, wording
from pages.text.plain import file_name, listed, told_apart
from pages.text.reasons import disagreement, reasons
from tests.pages.reviews import review_of
from tests.simulated import ITERATIVE, responses


def test_msatb_item_49_comes_first_and_is_easier_for_women(shared):
    names = {"0": "men", "1": "women"}
    (case,) = cases(review_of(shared / "data" / "msatb.csv", "gender", "0", "Item*", names))
    assert next(iter(case.comparison.rows)) == "Item49"
    assert wording.item_sentence(case, "Item49") == (
        "Item49 is easier for women than for men: among examinees with the same score, "
        "6 more in 100 answer it correctly."
    )


def test_fims_has_an_item_whose_direction_is_unclear(shared):
    (case,) = cases(review_of(shared / "data" / "fims.csv", "country", "1", "M1*").with_settings(ITERATIVE))
    sentence = wording.item_sentence(case, "M1PTI21")
    assert "the direction is unclear" in sentence
    assert "in 100" not in sentence
    assert "unclear in direction" in wording.summary(case)


@pytest.mark.parametrize(
    ("reference", "words"), [("R", "harder for F than for R"), ("F", "easier for R than for F")]
)
@pytest.mark.parametrize("categories", [2, 4])
def test_sentences_name_the_same_loser_whichever_is_the_reference(reference, words, categories):
    (case,) = cases(
        review_of(responses(items=20, harder={1: 1, 2: 1}, categories=categories), reference=reference)
    )
    assert words in wording.item_sentence(case, "Q1")
    assert "put R ahead" in wording.net_effect(case)


def test_an_inconclusive_item_is_never_called_clear():
    (case,) = cases(example_review())[:1]
    assert "is not ruled out" in wording.item_sentence(case, "Q3")
    assert wording.summary(case).endswith("for 1 large DIF is not ruled out.")


def test_an_unflagged_item_with_a_gap_is_not_said_to_work_alike():
    frame = responses((3000, 3000), 25, gap=0, harder={2: 0.9})
    steepness = np.where(frame.group == "F", 0.5, 3)
    frame["Q1"] = (np.random.default_rng(1).logistic(size=len(frame)) < steepness * frame.ability) * 1
    (case,) = cases(review_of(frame).with_settings(Settings(flag_rule="lr", lr_b=0.9, lr_c=0.9)))
    assert "Large DIF is not ruled out" in wording.item_sentence(case, "Q2")
    assert "too few" not in wording.summary(case)
    assert "changes with the score" in wording.item_sentence(cases(review_of(frame))[0], "Q1")


def test_a_disagreement_says_what_made_the_difference():
    comparison = cases(example_review())[0].comparison
    found = reasons(comparison, "Q31")
    assert "Mantel-Haenszel finds a real gap, but one below its cut-off" in disagreement(found)
    assert "below 1, where B starts" in found[0].sentence()
    assert disagreement(reasons(comparison, "Q7")) == ""


def test_rounding_never_crosses_a_cut_off():
    assert numbers.beside(0.996, (1, 1.5), 2) == "0.996"
    assert numbers.p_value(0.04996).endswith("0.04996")
    assert (numbers.percent(float("nan")), numbers.decimal(-0.001)) == ("–", "0.00")


def test_lists_and_file_names():
    assert [listed("abc"[:end]) for end in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert file_name("../=Été: <2>", suffix=".csv") == "Été-2.csv"
    assert file_name("गणित", suffix=".csv") == "गणित.csv"


LONG = "Provincial assessment of mathematics, grade {}, spring administration: {} and {}"


@pytest.mark.parametrize(
    "names",
    [
        [
            LONG.format(grade, *pair)
            for grade in (6, 9)
            for pair in (("English", "French"), ("English", "Cree"))
        ],
        [f"MATH2026SPRINGFORMA{number:03}CALCULATORALLOWEDSECTIONTWO" for number in range(120)],
    ],
)
def test_long_names_stay_apart(names):
    short = told_apart(names, 30).values()
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= 34
    assert len(set(told_apart(["x" * 80, "x" * 81], 30).values())) == 2


def test_a_long_test_name_leaves_room_for_the_comparison():
    name = file_name("Mathematics " * 20 + "6", "language", "English", "French", "items", suffix=".csv")
    assert name.endswith("6-language-English-French-items.csv")
