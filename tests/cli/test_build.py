"""`dif-review build` and `report`, and the plans that reviews are saved as."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from PIL import Image

import difcore
from difcore.cli import main
from difcore.export import to_csv
from difcore.reading.source import Source
from pages.review.building import Builder
from pages.review.cases import cases
from pages.review.file import ReviewFile
from pages.review.plans import Mistakes, plan_text, programme_like
from tests.simulated import responses

PLAN = """
title = "Spring"

[settings]
preset = "papers"
alpha = 0.01

[defaults]
items = "Q*"
group = ["group", "sex"]
reference = ["R", 1]
group_names = { group = { R = "English", F = "French", X = "Not here" } }

[[test]]
name = "Mathematics"
data = "data/math.csv"
field_test = "Q11:Q12"
bundles = { Passage = ["Q1", "Q2"] }
cut_score = 6
content = ["items.csv", "data/Q*.png"]

[[test]]
name = "=Science"
data = "data/science.csv"
key = "key.csv"
groups = "roster.csv"
id = "id"
omitted = 9
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    math, science = (
        responses(harder={1: 1}, seed=seed).assign(sex=[1, 2] * 450).drop(columns="ability")
        for seed in (0, 1)
    )
    math.to_csv(tmp_path / "data" / "math.csv", index=False)
    ids = [f"P-{row:04}" for row in range(900)]
    answers = science.filter(regex="^Q").replace({1: "A", 0: "B"}).assign(id=ids)
    answers.to_csv(tmp_path / "data" / "science.csv", index=False, sep=";")
    science[["group", "sex"]].assign(id=["P-stray", *ids[1:]]).to_csv(tmp_path / "roster.csv", index=False)
    (tmp_path / "key.csv").write_text("item,key\n" + "".join(f"Q{number},A\n" for number in range(1, 13)))
    (tmp_path / "items.csv").write_text(
        "Item,Item ID,Text,Field test\nQ1,M-17,Secret?,no\nQ10,M-18,New?,yes\n"
    )
    Image.new("RGB", (4, 4)).save(tmp_path / "data" / "Q1.png")
    (tmp_path / "plan.toml").write_text("\ufeff" + PLAN, "utf-8")
    return tmp_path


def build(folder, plan="plan.toml", out="year.difreview"):
    return main(["build", str(folder / plan), "--out", str(folder / out)])


def test_a_plan_gives_what_analyze_gives_and_the_report_changes_nothing(folder, capsys):
    assert build(folder) == 0
    path = folder / "year.difreview"
    saved, math = path.read_bytes(), ReviewFile(path).load().tests[0]
    assert "P-stray" in capsys.readouterr().err and b"P-stray" not in saved
    assert (math.plan.field_test, math.plan.cut_score, math.content["Q1"].id) == (
        ("Q10", "Q11", "Q12"),
        6,
        "M-17",
    )
    assert math.group_name("group", "F") == "French" and math.content["Q1"].versions[""].image

    out = folder / "new" / "reports"
    assert main(["report", str(path), "--out", str(out)]) == 0
    assert path.read_bytes() == saved
    assert sorted(each.name for each in out.iterdir()) == [
        "decisions.csv",
        "minutes.html",
        "packet.html",
        "results.csv",
    ]
    choices = {"items": "Q*", "group": ["group", "sex"], "reference": ["R", 1], "not_in_anchor": "Q10:Q12"}
    settings = difcore.Settings(**vars(difcore.PRESETS["papers"]) | {"alpha": 0.01})
    alone = difcore.analyze(folder / "data" / "math.csv", settings=settings, **choices).items
    results = pd.read_csv(out / "results.csv", dtype=str)
    assert (results.columns[0], *results["test"].unique()) == ("test", "Mathematics", "'=Science")
    pd.testing.assert_frame_equal(results.iloc[:24, 1:], pd.read_csv(io.StringIO(to_csv(alone)), dtype=str))
    assert "Secret?" in (out / "packet.html").read_text("utf-8")

    assert (
        main(["report", str(path), "--out", str(out), "--no-item-text", "--language", "fr", "--appendices"])
        == 0
    )
    assert "Secret?" not in (out / "packet.html").read_text("utf-8")
    assert [each in (out / "minutes.html").read_text("utf-8") for each in ("Items par classe", "Annexe")] == [
        True,
        False,
    ]


def test_a_review_is_never_overwritten(folder, capsys):
    (folder / "year.difreview").write_text("mine")
    assert (build(folder), (folder / "year.difreview").read_text()) == (2, "mine")
    assert "never overwritten" in capsys.readouterr().err
    assert build(folder, out="minutes.html") == 0
    saved = (folder / "minutes.html").read_bytes()
    assert main(["report", str(folder / "minutes.html"), "--out", str(folder)]) == 2
    assert (folder / "minutes.html").read_bytes() == saved


def test_every_mistake_is_reported_at_once_and_nothing_is_written(folder, capsys):
    (folder / "bad.toml").write_text("""
titel = "Spring"
[settings]
alpha = 7
purify = "always"
[defaults]
group = "group"
wieght = "w"
[[test]]
name = "One"
data = "data/math.csv"
items = "Q*"
reference = "English"
weight = "w"
blank = "empty"
field_test = "Q13"
bundles = { A = "Z*" }
content = "none.xlsx"
group_names = { language = { R = "x" } }
[[test]]
name = "one"
data = "none.csv"
merge = "R"
[[test]]
data = "data/science.csv"
items = "Item*"
reference = "R"
key = "none.csv"
""")
    assert build(folder, "bad.toml") == 2
    lines = capsys.readouterr().err.splitlines()
    assert {line.split(": ")[0] for line in lines} == {
        *("titel", "[settings], alpha", "[settings], purify", "[defaults], wieght"),
        *(
            f"One, {key}"
            for key in ("reference", "weight", "blank", "field_test", "bundles", "content", "group_names")
        ),
        *(f"one, {key}" for key in ("name", "data", "merge", "reference")),
        *("science, key", "science, group", "Nothing was written."),
    }
    assert "Did you mean weight?" in "".join(lines)
    assert not (folder / "year.difreview").exists()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[[test]]", "[[test]", "is no TOML"),
        ("[[test]]", "[[tests]]", "has no test"),
        (
            "cut_score = 6",
            "cut_score = 10",
            "Mathematics, cut_score: The cut score must be above 0 and at most 9",
        ),
        ("cut_score = 6", "cut_score = 10\nfocal = 'X'", "Mathematics, cut_score: "),
        ('"data/Q*.png"', '"*.gif"', "No file matches"),
        ('"key.csv"', '"AAB"', "=Science, data: The key has 3 answers"),
        ('"data/math.csv"', "[]", "Mathematics, data: This kind of value"),
        ("omitted = 9", "encoding = 99", "encoding"),
        ("omitted = 9", "separator = 55", "cannot be the separator"),
        ('"key.csv"', '"keyfile"', "=Science, key: "),
        ('id = "id"', "", "need both the file"),
    ],
)
def test_other_mistakes(folder, capsys, old, new, said):
    (folder / "plan.toml").write_text(PLAN.replace(old, new))
    assert build(folder) == 2
    assert said in capsys.readouterr().err


def test_items_that_a_plan_does_not_list_are_named(folder, capsys):
    (folder / "plan.toml").write_text(PLAN.replace('key = "key.csv"', 'key = "key.csv"\nitems = "Q1:Q10"'))
    assert build(folder) == 0
    (said,) = (line for line in capsys.readouterr().err.splitlines() if "Named like items" in line)
    assert said.startswith("=Science: ") and said.endswith('"Q11", "Q12".')


def test_a_reviews_own_plan_builds_it_again(folder):
    assert build(folder) == 0
    first = ReviewFile(folder / "year.difreview").load()
    (folder / "again.toml").write_text(text := plan_text(first), "utf-8")
    assert text.count('"French"') == 1
    assert build(folder, "again.toml", "again.difreview") == 0
    second = ReviewFile(folder / "again.difreview").load()
    assert (second.title, second.settings) == (first.title, first.settings)
    for one, other in zip(cases(first), cases(second), strict=True):
        assert (one.title, one.test.plan, one.test.source.fingerprint) == (
            other.title,
            other.test.plan,
            other.test.source.fingerprint,
        )


@pytest.mark.parametrize(("math", "reading"), [("M*", "R*"), ("M1:M6", "M7:M12")])
def test_next_year_two_subjects_in_one_file_stay_apart_and_two_files_of_one_name_stay_two(
    tmp_path, math, reading
):
    one, other = (responses(seed=seed).drop(columns="ability") for seed in (0, 1))
    both = one.rename(columns=lambda name: name.replace("Q", "M")).join(
        other.filter(regex="^Q").rename(columns=lambda name: name.replace("Q", "R"))
    )
    both.to_csv(tmp_path / "g6.csv", index=False)
    tests = {"Math": math, "Reading": reading}
    plan = "".join(
        f'[[test]]\nname="{name}"\ndata="g6.csv"\nitems="{items}"\n' for name, items in tests.items()
    )
    (tmp_path / "plan.toml").write_text(f'[defaults]\ngroup="group"\nreference="R"\n{plan}')
    assert build(tmp_path) == 0
    earlier = ReviewFile(tmp_path / "year.difreview").load()
    for test, wanted in zip(earlier.tests, programme_like(earlier).tests, strict=True):
        anew = Builder(wanted, lambda name: [Source.of(tmp_path / name)], Mistakes()).build(earlier.settings)
        assert anew.source.items == test.source.items
    twice = replace(earlier, tests=earlier.tests[:1]).add_test(replace(earlier.tests[0], id="other"))
    assert len({wanted.files("data")[0] for wanted in programme_like(twice).tests}) == 2
