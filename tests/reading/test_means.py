"""The general means: each file gives the table of the clean one, or a message that names the cause."""

import gzip
import io
import re
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest

from difcore import InputError, analyze
from difcore.cli import main
from difcore.reading import limits
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from tests.simulated import left_out, read

ITEMS = [f"Q{at}" for at in range(1, 13)]
CHOICES = {"items": "Q*", "group": "language", "reference": "English"}


@pytest.fixture
def check(scored):
    """Holds that the data give the clean table, and returns the notes."""
    expected = analyze(scored, **CHOICES).items.drop(columns=["item", "group"])

    def check(data, **choices):
        analysis = analyze(as_file(data) if isinstance(data, str) else data, **CHOICES | choices)
        pd.testing.assert_frame_equal(analysis.items.drop(columns=["item", "group"]), expected)
        return " ".join(analysis.notes)

    return check


def as_file(data, name="test.csv"):
    return Source(name, (data if isinstance(data, str) else data.to_csv(index=False)).encode())


def refused(message, data, **choices):
    with pytest.raises(InputError, match=re.escape(message)):
        analyze(data, **CHOICES | choices)


FAULTS = {
    "typed_answers.csv": "--key typed_key.csv",
    "class_M.csv": "class_F.csv --group file --file-label M --file-label F",
    "credit_codes.csv": "--recode 10,11=1 --recode 70,71,79=0",
    "no_header.csv": "--no-header --items V3:V14 --group V2",
    "scores_only.csv": "--groups roster.csv --id id",
    "ids_restart.csv": "--long id,item,resp",
    "patterns.csv": "--count freq",
    "never_given.csv": "--blank omitted",
    **dict.fromkeys(["marks.csv", "quiz_average_row.csv", "out_of.csv", "short_rows.csv"], ""),
    **dict.fromkeys(["write_table.txt", "clean.csv.gz"], ""),
}


@pytest.mark.parametrize("name", FAULTS)
def test_reported_files(name, shared, monkeypatch, capsys):
    def numbers(file, flags):
        usual = {"--items": "Q*", "--group": "sex", "--reference": "M"}
        more = [word for flag, value in usual.items() if flag not in flags for word in (flag, value)]
        assert main(["analyze", file, *flags, *more]) == 0
        printed = pd.read_csv(io.StringIO(capsys.readouterr().out), dtype={"note": str})
        return printed.drop(columns=["item", "group"])[:12]

    monkeypatch.chdir(shared / "faults")
    pd.testing.assert_frame_equal(
        numbers(name, shlex.split(FAULTS[name])), numbers("clean.csv", []), rtol=1e-6, atol=1e-7
    )


def test_a_map_from_values_to_scores(scored, check):
    codes = np.where(scored[ITEMS], 10, 70) + np.arange(400)[:, None] % 2
    coded = scored.assign(**dict(zip(ITEMS, codes.T, strict=True)))
    check(coded, recode={"10,11": 1, (70, 71): 0})
    check(scored.replace({1: "Right", 0: "wrong "}), recode={"RIGHT": 1, "Wrong": "0"})
    refused('holds "71"', coded, recode={"10,11": 1, 70: 0})
    refused("two meanings", coded, recode={"10,11": 1, "70,71": 0}, omitted=71)
    refused("two meanings", coded, recode={"10,11": 1, 11: 0})
    check(scored.replace({1: "Yes, fully", 0: "0,5"}), recode={"Yes, fully": 1, "0,5": 0})
    refused("must be a dict", coded, recode="10=1")
    refused("must be a number", coded, recode={10: "full"})


@pytest.mark.parametrize("worth", [0.5, 2, 6, 8, 20, 100])
def test_two_values_are_right_or_wrong(worth, scored, check):
    assert '"Q4"' in check(scored.assign(Q4=worth * scored.Q4))


def test_a_nine_is_asked_about_even_alone(scored, check):
    refused("`omitted=9`", scored.assign(Q4=9 * scored.Q4))
    check(scored.assign(Q4=9 * scored.Q4), scored="Q4")
    for code in (8, 88, 98):
        refused(f"`omitted={code}`", scored.assign(Q4=code * (scored.index == 7)))


def test_marks_out_of_a_maximum(scored, check):
    check(scored.assign(Q1=scored.Q1.map("{:.2f} / 1".format), Q2=(5 * scored.Q2).map("{}/5".format)))


@pytest.mark.parametrize("marks", ["0 0.5 1", "0 1.5 3", "0 0.33 0.67 1", "1 1.5 2 2.5", "0 5 10"])
def test_parts_of_marks_are_steps(marks, read_text):
    responses = read_text("g,Q1\n" + "".join(f"F,{mark}\n" for mark in marks.split()))
    assert responses.scores.tolist() == [list(range(len(marks.split())))]


def test_a_lone_half_mark_is_asked_about(scored):
    refused('"0.5" in row 8', scored.assign(Q1=scored.Q1.mask(scored.index == 7, 0.5)))


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("2000", ["2,000", "2000", "2 000", "2.000", "2,000.0"], ["2", "200"]),
        ("2,000", ["2,000", "2000"], ["2", "2.0"]),
        ("2", ["2", "2.0", "2,0", "2.000"], ["2,000", "2000"]),
        ("1.125", ["1.125", "1,125"], ["1125"]),
        ("2", ["2,000"], ["1,000", "3,000"]),
    ],
)
def test_typed_numbers(key, right, wrong):
    frame = pd.DataFrame({"g": "F", "Q1": [*right, *wrong]})
    scores = read(frame, Recipe(items="Q1", group=("g",), key={"Q1": key})).scores
    assert scores.tolist() == [[1] * len(right) + [0] * len(wrong)]


def test_no_header(scored, check):
    text, columns = scored.to_csv(index=False, header=False), {"items": "V3:V14", "group": "V2"}
    check(text, no_header=True, **columns)
    check("Spring sitting\n" + text, no_header=True, header_row=1, **columns)
    refused("`no_header`", as_file(text))
    refused("no responses", as_file(text), no_header=True, header_row=999)


def test_spaces_between_cells(scored, check):
    check(scored.to_string(index=False))
    check(scored.to_csv(sep=" ", quoting=2, index_label=False))
    gaps = scored.astype({"Q2": "Int64"}).mask((scored.index == 3)[:, None] & (scored.columns == "Q2"))
    refused('"Q2" has an empty cell in row 5', as_file(gaps.to_csv(sep=" ", index=False)))


def test_compressed_files(scored, check, tmp_path, monkeypatch):
    text = scored.to_csv(index=False).encode()
    check(Source("test.csv.gz", gzip.compress(text)))
    with zipfile.ZipFile(path := tmp_path / "test.zip", "w") as archive:
        archive.writestr("spring/test.csv", text)
        archive.writestr("__MACOSX/._test.csv", b"\0")
    check(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("key.csv", text)
    refused("holds 2 files", path)
    refused("damaged", Source("test.csv.gz", gzip.compress(text)[:-20]))
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    refused("unpacks to more", Source("test.csv.gz", gzip.compress(text)))


def test_groups_from_a_second_file(scored, check):
    scores, roster = (
        scored.drop(columns="language"),
        scored[["id", "language"]].sample(frac=1, random_state=1),
    )
    check(scores, groups=roster.assign(id=roster.id.str.lower()), id="id")
    numbers = roster.assign(pupil=roster.id.str[1:].astype(float) + 1e12).drop(columns="id")
    check(scores.assign(id="0100000000" + scores.id.str[1:]), groups=numbers, id=["id", "pupil"])

    more = pd.concat([scores, scores[:2].assign(id=["X1", "X2"])])
    notes = check(more, groups=pd.concat([roster, roster[:1].assign(id="Y1")]), id="id")
    assert '2, such as "X1", "X2"' in notes
    assert '1, such as "Y1"' in notes
    assert '(no group in "language"): 2' in notes

    refused("and again in row 401", scores, groups=pd.concat([roster, roster[:1]]), id="id")
    refused("and again in row 401", pd.concat([scores, scores[:1]]), groups=roster, id="id")
    refused("No id of", scores, groups=roster.assign(id="x" + roster.id), id="id")
    check(scores, groups=roster.assign(Q1=0, Q99=1), id="id")
    check(scored.assign(language="?"), groups=roster, id="id")
    refused("no header", scores, groups=roster.set_axis(["S9", "English"], axis=1), id=["id", "S9"])
    refused("need both", scores, groups=roster)
    check(scores.melt("id", var_name="item"), long=("id", "item", "value"), groups=roster, id="id")


def test_a_count_column(scored, check):
    patterns = scored.drop(columns="id").value_counts().reset_index()
    check(pd.concat([patterns, patterns[:1].assign(count=0)]), count="count")
    refused("whole number of examinees", patterns.assign(count=1.5), count="count")
    refused("the limit is 10,000,000", patterns.assign(count=10**9), count="count")


def test_ids_that_start_again(scored, check):
    long = scored.assign(id=scored.index % 200).melt(["id", "language"], var_name="item")
    check(long, long=("id", "item", "value"))
    slip = pd.concat([scored, scored[:1].assign(language="Français")]).melt(
        ["id", "language"], var_name="item"
    )
    refused("both hold item", slip, long=("id", "item", "value"))
    split = long.assign(id="s" + long.id.astype(str))
    split.loc[3, "id"] = "S3"
    refused("both hold item", split, long=("id", "item", "value"), blank="omitted")
    by_school = scored.assign(id=scored.index % 50, school=scored.index // 50)
    long = by_school.melt(["school", "id", "language"], var_name="item")
    check(long, long=("school", "id", "item", "value"))
    refused("both hold item", long, long=("id", "item", "value"))


OTHER_ROWS = {
    "Points Possible,English" + ",1" * 12: "maximum marks",
    "Höchstpunktzahl,English" + ",1" * 12: "maximum marks",
    "Ø,English," + ",".join(f"0.{51 + at}" for at in range(12)): "totals",
    ",English," + ",".join(f"{201 + at}" for at in range(12)): "totals",
    "Answer key,English" + ",A" * 12: "the key",
    "S9,English": "stops before the items",
    "S9,English" + "," * 12: "no response",
}


@pytest.mark.parametrize("row", OTHER_ROWS)
@pytest.mark.parametrize("place", [1, 401])
def test_rows_that_are_no_examinee(row, place, scored, check):
    lines = scored.to_csv(index=False).splitlines()
    assert OTHER_ROWS[row] in check("\n".join([*lines[:place], row, *lines[place:]]))


@pytest.mark.parametrize("name", ["Max", "Key", "N", "Out of district", "anna@example.org"])
@pytest.mark.parametrize("row", [0, 2, 399])
def test_a_perfect_score_is_an_examinee_whatever_its_name(name, row, scored):
    scored["name"] = [f"{chr(65 + at // 20)}{chr(97 + at % 20)}" for at in range(400)]
    scored.loc[row, ["name", *ITEMS]] = [name, *[1] * 12]
    assert not left_out(read(as_file(scored), Recipe(items="Q*", group=("language",))))


def test_rare_codes_make_no_row_of_totals(scored):
    scored.loc[0, ITEMS] = [1, 7, 8, *[9] * 9]
    assert not left_out(
        read(as_file(scored), Recipe(items="Q*", group=("language",), omitted=("7", "8", "9")))
    )


@pytest.mark.parametrize(
    "damage", [lambda text: text.replace("S0300", '"S0300'), lambda text: text + "S9;English" + ";1" * 12]
)
def test_a_short_row_hides_no_examinee(damage, scored):
    refused("has 1 cell", as_file(damage(scored.to_csv(index=False))))


def test_only_row_names_may_lack_a_name(scored, check):
    assert "as R writes" in check(scored.set_axis(range(1, 401)).to_csv(sep="\t", index_label=False))
    unnamed = scored.assign(x=1).to_csv(sep="\t", index=False).replace("\tx\n", "\n")
    refused("has 15 cells", as_file(unnamed))


@pytest.mark.parametrize("separator", ";\t|")
def test_commas_and_spaces_within_cells_are_no_separator(separator, scored, check):
    check(scored.assign(**{"Name, first name": "Smith, John"}).to_csv(sep=separator, index=False))


def test_the_user_has_the_last_word_on_a_row(scored, check):
    lines = scored.to_csv(index=False).splitlines()
    text = "\n".join([*lines[:100], "S7,English,1,0", "S8,English" + ",0" * 12, *lines[100:]])
    refused("Line 101 of test.csv has 4 cells", as_file(text))
    check(text, skip_rows=[101, "test.csv:102"])
    named_total = scored.assign(id=["Total", *scored.id[1:]])
    check(as_file(named_total), keep_rows=2)
    check(named_total)  # a DataFrame is taken as it is
    for unknown in ("last", 9999, "other.csv:5"):
        refused("names no row", as_file(text), skip_rows=unknown)


@pytest.mark.parametrize("meaning", ["omitted", "not-reached"])
def test_an_item_that_one_group_never_answered(meaning, scored):
    extra = scored.assign(Q13=scored.Q1[::-1].reset_index(drop=True).mask(scored.language != "English"))
    found, clean = analyze(extra, **CHOICES, blank=meaning).items, analyze(scored, **CHOICES).items
    assert found.verdict.tolist() == [*clean.verdict, "not analyzed"]
    assert found.mh_delta[:12].tolist() == pytest.approx(clean.mh_delta.tolist())


def test_identical_items_are_named(scored):
    assert '"Q5", "Q13" are identical' in analyze(scored.assign(Q13=scored.Q5), **CHOICES).notes[0]


def test_files_of_groups(scored, check):
    english, french = (
        part.drop(columns="language").assign(file="x") for part in (scored[:200], scored[200:])
    )
    check([as_file(english, "English.csv"), as_file(french, "Français.csv")], group="file")
    files = [as_file(english, "English.csv"), as_file(french.add_suffix("f"), "Français.csv")]
    refused("No item is in two files", files, group="file")
