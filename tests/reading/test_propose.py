import numpy as np
import pandas as pd
import pytest

from difcore.reading.formats import load
from difcore.reading.read import draft
from difcore.reading.recipe import Recipe
from pages.loading.columns import propose_columns
from pages.loading.files import Shape, propose_ids, propose_key_row, propose_shape
from pages.loading.meanings import propose_meaning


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


def test_a_wide_file_is_not_long_for_the_name_of_one_column(scored):
    assert propose_shape(table(scored.rename(columns={"Q3": "The item about fractions"}))) == Shape()


def test_a_long_file_stays_long_with_a_few_repeated_pairs(answers):
    long = answers.melt(["id", "language"], var_name="item", value_name="response")
    assert propose_shape(table(pd.concat([long, long[:50]]))).long == ("id", "item", "response")


@pytest.mark.parametrize("pattern", ["{}_flag", "flag_{}", "{}Flagged", "{}.revisited"])
def test_columns_about_items_are_not_items(pattern, scored, key):
    frame = scored.assign(**{pattern.format(item): scored.Q1 for item in key})
    assert propose_columns([table(frame)]).possible == tuple(key)


@pytest.mark.parametrize("raw", ["{}", "{}_response"])
def test_scores_are_preferred_to_the_answers_beside_them(raw, answers, scored, key):
    scores = {f"{item}_score": scored[item] for item in key}
    frame = answers.rename(columns={item: raw.format(item) for item in key}).assign(**scores)
    assert propose_columns([table(frame)]).items == tuple(scores)


def test_tasks_and_parts_are_items_and_numbered_background_is_not(scored, key):
    more = ("Q12_a", "Q12_b", "Essay", "CR1")
    frame = scored.assign(**dict.fromkeys((*more, "SES1", "SES2", "Poem"), scored.Q1))
    columns = propose_columns([table(frame)])
    assert columns.items == (*key, *more)
    assert "Poem" in columns.possible


def test_scales_named_like_remarks_on_items_are_kept(scored):
    names = tuple(f"{scale}{at}" for scale in ("Conf", "Resp") for at in (1, 2, 3))
    assert propose_columns([table(pd.DataFrame(dict.fromkeys(names, scored.Q1)))]).items == names


@pytest.mark.parametrize("by_examinee", [True, False])
def test_a_long_file_is_known_by_its_cells(by_examinee, scored):
    long = scored.melt(["id", "language"], var_name="b", value_name="c").rename(columns={"id": "a"})
    long = long.assign(seconds=np.random.default_rng(1).integers(900, size=len(long)), area=long.b < "Q4")
    long = long.sort_values("a") if by_examinee else long
    assert propose_shape(table(long)).long == ("a", "b", "c")
    restarting = long.assign(a=long.a.str[1:].astype(int) % 200)
    assert propose_shape(table(restarting)).long == ("language", "a", "b", "c")


EXPORTS = {
    "Microsoft Forms": ("Points - {text}", {"{text}": "answer", "Feedback - {text}": ""}),
    "ZipGrade": ("Points{at}", {"Stu{at}": "answer", "PriKey{at}": "key", "Mark{at}": "mark"}),
    "TAO": (
        "item-{at}-SCORE",
        {"item-{at}-numAttempts": "tries", "item-{at}-MAXSCORE": 1, "item-{at}-RESPONSE": "answer"},
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_exports_with_several_columns_for_each_item(export, answers, scored, key):
    score, others = EXPORTS[export]
    columns, expected, rng = {}, [], np.random.default_rng(1)
    for at, item in enumerate(key, start=1):
        text = (
            f"What is {at % 3} + 4, in problem {'abcdefghijkl'[at - 1]}?" if at % 2 else f"Name city {item}"
        )
        held = {"answer": answers[item], "key": key[item], "tries": rng.integers(1, 4, 400)}
        held["mark"] = scored[item].map({0: "X", 1: "C"})
        columns |= {name.format(at=at, text=text): held.get(what, what) for name, what in others.items()}
        expected.append(score.format(at=at, text=text))
        columns[expected[-1]] = 2 * scored[item]
    assert propose_columns([table(scored[["id", "language"]].assign(**columns))]).items == tuple(expected)


def test_a_group_column_with_one_group_is_still_the_one_proposed(scored):
    assert (
        propose_columns([table(scored.assign(language="English", room=["a", "b"] * 200))]).group == "language"
    )


def test_ids_are_paired_by_their_values_and_not_by_row_numbers(scored):
    scores = scored.drop(columns="language").assign(row=range(1, 401))
    roster = scored[["id", "language"]][::-1].rename(columns={"id": "pupil"}).assign(row=range(1, 401))
    assert propose_ids(table(scores), table(roster)) == ("id", "pupil")


def test_words_are_items_and_a_stray_row_spoils_nothing(scored, key):
    assert propose_columns([table(scored.replace({1: "Correct", 0: "Incorrect"}))]).items == tuple(key)
    means = pd.DataFrame([dict.fromkeys(key, 0.37)])
    assert propose_columns([table(pd.concat([scored[:200], means, scored[200:]]))]).items == tuple(key)


def test_counts_are_known_by_their_cells(scored):
    patterns = scored.iloc[:, 1:9].value_counts().reset_index(name="élèves")
    assert propose_columns([table(patterns)]).counts == ("élèves",)
