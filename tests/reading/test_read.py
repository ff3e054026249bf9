import numpy as np
import pandas as pd
import pyreadstat
import pytest

from difcore import InputError, analyze
from difcore.reading.recipe import Recipe, meanings
from difcore.reading.side import parse_key, read_layout, read_side_table
from difcore.reading.source import Source
from difcore.responses import NO_GROUP, NOT_PRESENTED, NOT_REACHED, OMITTED
from tests.simulated import left_out, notes_of, read

BY_LANGUAGE = {"items": "Q*", "group": ("language",)}


@pytest.mark.parametrize(
    ("spec", "items"),
    [("Q3,q1", ("Q1", "Q3")), ("Q1:Q2", ("Q1", "Q2")), ("Q?", ("Q1", "Q2", "Q3")), ("a,b", ("a,b",))],
)
def test_items_come_in_the_files_order(spec, items, read_text):
    assert read_text('Q1,g,Q2,Q3,"a,b"\n1,F,0,1,0\n0,M,1,0,1', items=spec).items == items


def test_groups_stay_what_they_are(read_text):
    responses = read_text("g,Q1\nNA,1\nNone,0\n01,1\n1.0,0\n1,1\n10,1\n2,0\n,1\n#N/A,0")
    assert responses.groupings["g"].sizes == {"01": 1, "1": 2, "2": 1, "10": 1, "NA": 1, "None": 1}
    assert left_out(responses) == {'no group in "g"': 2}


def test_a_row_stays_if_it_has_a_group_in_any_column(read_text):
    responses = read_text("g,h,Q1\nF,,1\nM,x,0\n,,1\n,y,1", group=("g", "h"))
    assert responses.groupings["g"].codes.tolist() == [0, 1, NO_GROUP]
    assert sum(left_out(responses).values()) == 1


@pytest.mark.parametrize(("column", "text"), [("id", "Mean"), ("language", "Total Immersion")])
def test_a_name_that_sounds_like_a_total_is_an_examinee(column, text, scored):
    scored.loc[399, column] = text
    assert read(scored, Recipe(**BY_LANGUAGE)).examinees == 400


def test_merging_cutting_and_leaving_out(read_text):
    text = "g,age,id,Q1\na,64,s1,1\nb,65,s2,0\nc,70,s3,1\nc,,s4,absent"
    choices = {"merge": {"g": {"A": "ab", "b": "ab"}}, "cut": {"age": (65,)}, "leave_out": {"id": ("S4",)}}
    responses = read_text(text, group=("g", "age"), **choices)
    assert responses.groupings["g"].sizes == {"ab": 2, "c": 1}
    assert responses.groupings["age"].sizes == {"65 and over": 2, "under 65": 1}
    assert left_out(responses) == {'excluded by "id"': 1}
    assert read_text(text, keep_only={"g": ("a", "b")}).examinees == 2


def test_missing_responses(read_text):
    missing = {"": "not-presented", "9": "omitted", "na": "not-reached"}
    responses = read_text("g,Q1,Q2\nF,1,\nM,9.0,NA\nF,0,1\nM,1,0", **meanings(missing))
    assert responses.scores.tolist() == [[1, OMITTED, 0, 1], [NOT_PRESENTED, NOT_REACHED, 1, 0]]


def test_an_omit_is_not_right_where_all_who_answered_were(read_text):
    responses = read_text("g,Q1,Q2\nF,1,0\nM,9,1", **meanings({"9": "omitted"}))
    assert responses.scores[0].tolist() == [1, OMITTED]


def test_nine_is_a_score_between_eight_and_ten(read_text):
    text = "g,Q1,Q2\nF,8,9\nM,9,1\nM,10,0"
    responses = read_text(text, **meanings({"9": "omitted"}), scored="Q1")
    assert responses.scores.tolist() == [[0, 1, 2], [OMITTED, 1, 0]]


def test_trailing_omits(read_text):
    text = "g,Q1,Q2,Q3,Q4\nF,9,1,9,\nM,0,9,9,9\nM,1,0,9,1"
    missing = {"9": "omitted", "": "not-presented"}
    scores = read_text(text, **meanings(missing), trailing_not_reached=True).scores
    assert (scores == NOT_REACHED).T.tolist() == [[0, 0, 1, 0], [0, 1, 1, 1], [0, 0, 0, 0]]


def test_a_group_that_runs_out_of_time_is_pointed_out(scored):
    scored.loc[340:, ["Q11", "Q12"]] = 9
    (note,) = notes_of(read(scored, Recipe(**BY_LANGUAGE, **meanings({"9": "omitted"}))))
    assert '"Français" may have run out of time: 30%' in note


def test_ratings_count_from_their_lowest(read_text):
    responses = read_text("g,Q1,Q2\nF,1,0\nM,2,1\nM,3,2")
    assert responses.scores.tolist() == [[0, 1, 2]] * 2
    assert responses.lowest_scores == (1, 0)


def test_a_gap_can_be_confirmed_but_a_nine_cannot(read_text):
    assert read_text("g,Q1\nF,0\nM,1\nM,3", scored="Q1").scores.tolist() == [[0, 1, 3]]
    with pytest.raises(InputError, match="`omitted=9`"):
        read_text("g,Q1\nF,0\nM,1\nM,9", scored="Q1")


def test_option_numbers_and_totals_are_not_taken_for_scores(answers, scored):
    with pytest.raises(InputError, match="look like option numbers"):
        read(answers.replace({"A": 1, "B": 2, "C": 3, "D": 4}), Recipe(**BY_LANGUAGE))
    short = scored.iloc[:, :8]
    with pytest.raises(InputError, match='"Qsum" is the sum'):
        read(short.assign(Qsum=short.iloc[:, 2:].sum(axis=1)), Recipe(**BY_LANGUAGE))


def test_ones_and_twos_do_not_say_which_is_right(scored, key):
    coded = scored.assign(**{item: 2 - scored[item] for item in key})
    with pytest.raises(InputError, match="1 for right and 2 for wrong"):
        read(coded, Recipe(**BY_LANGUAGE))
    right = scored[list(key)].to_numpy().T
    assert (read(coded, Recipe(**BY_LANGUAGE, key=dict.fromkeys(key, "1"))).scores == right).all()
    assert (read(coded, Recipe(**BY_LANGUAGE, scored="Q*")).scores == 1 - right).all()


def test_keys_with_several_letters_and_several_answers(read_text):
    text = 'g,Q1,Q2,Q3\nF,b,"B, A",CAB\nM,C,AB,ABC\nM,A,C,\n'
    responses = read_text(text, key={"q1": "B|c", "Q2": "BA", "Q3": "CAB"}, **meanings({"": "omitted"}))
    assert responses.scores.tolist() == [[1, 1, 0], [1, 1, 0], [1, 0, OMITTED]]
    assert responses.choices.options[0] == ("A", "B", "C")
    assert responses.choices.keys[0] == ("B", "C")
    assert responses.choices.codes[0].tolist() == [1, 2, 0]


def test_a_miskey_is_pointed_out(answers, key):
    assert notes_of(read(answers, Recipe(**BY_LANGUAGE, key=key))) == []
    (note,) = notes_of(read(answers, Recipe(**BY_LANGUAGE, key={**key, "Q5": "A"})))
    assert note.startswith('"Q5" may be miskeyed')
    assert note.endswith('chose "D".')


def test_strings_keep_their_blanks_and_zeros(read_text):
    responses = read_text("g,s\nF, 01\nM,001\nM,1", items=(), string="s", **meanings({"": "omitted"}))
    assert responses.scores.T.tolist() == [[OMITTED, 0, 1], [0, 0, 1], [1, OMITTED, OMITTED]]


def test_a_long_file_tells_a_missing_row_from_an_empty_response(read_text):
    text = "id,g,item,x\n1,F,Q1,1\n1,,Q2,\n2,M,Q1,0\n3,M,Q2,1"
    with pytest.raises(InputError, match="`no_row="):
        read_text(text, long=("id", "item", "x"), **meanings({"": "omitted"}))
    responses = read_text(
        text, long=("id", "item", "x"), **meanings({"": "omitted", "(no row)": "not-presented"})
    )
    assert responses.scores.T.tolist() == [[1, OMITTED], [0, NOT_PRESENTED], [NOT_PRESENTED, 1]]


def test_an_examinee_is_not_split_by_the_spelling_of_an_id(read_text):
    long = {"long": ("id", "item", "x"), **meanings({"": "omitted"})}
    assert read_text("id,g,item,x\n7,F,Q1,1\n7.00,F,Q2,0", **long).examinees == 1
    assert read_text("id,g,item,x\nab,F,Q1,1\naB,M,Q1,0", **long).examinees == 2
    with pytest.raises(InputError, match='"s1" and "S1"'):
        read_text("id,g,item,x\ns1,F,Q1,1\ns2,M,Q1,0\nS1,F,Q2,0", **long)


def test_long_files_pair_their_items_in_any_case():
    files = [Source("en.csv", b"id,item,x\n1,Q1,1\n2,Q1,0"), Source("fr.csv", b"id,item,x\n1,q1,1\n2,q1,1")]
    assert read(files, Recipe(long=("id", "item", "x"), group=("file",))).scores.tolist() == [[1, 0, 1, 1]]


@pytest.mark.filterwarnings("error")
def test_a_column_of_times_raises_no_warning(scored):
    timed = scored.assign(began=pd.date_range("2026-05-01", periods=400, tz="UTC"))
    assert read(timed, Recipe(**BY_LANGUAGE)).examinees == 400


def test_items_that_match_no_other_file_are_listed():
    files = [Source("en.csv", b"Q1,Q2\n1,0\n0,1"), Source("fr.csv", b"Q1,Q3\n1,0\n0,1")]
    responses = read(files, Recipe(items="Q*", group=("file",)))
    assert responses.scores[1].tolist() == [0, 1, NOT_PRESENTED, NOT_PRESENTED]
    assert 'Not in fr.csv, and so not presented there: "Q2".' in notes_of(responses)


def test_weights_and_an_outside_score(read_text):
    text = "g;w;theta;Q1\nF;1.234,5;-0,5;1\nM;0;1;0\nM;2,5;NA;1\nM;3;1,5E-1;0"
    responses = read_text(text, weight="w", match="theta", match_reliability=0.8)
    assert responses.weights.tolist() == [1234.5, 3]
    assert responses.outside.values.tolist() == [-0.5, 0.15]
    assert left_out(responses) == {'no score in "theta"': 1, "a weight of 0": 1}


def test_declared_missing_values_of_spss(tmp_path):
    frame = pd.DataFrame({"g": [1, 2, 2, 9], "Q1": [0, 1, 2, 1]})
    labels = {"g": {1: "Boys", 2: "Girls", 9: "Unknown"}, "Q1": {2: "Not reached"}}
    path = str(tmp_path / "test.sav")
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"g": [9], "Q1": [2]})
    with pytest.raises(InputError, match='"Q1" holds "2"'):
        read(path, Recipe(items="Q1", group=("g",)))
    responses = read(path, Recipe(items="Q1", group=("g",), **meanings({"2": "not-reached"})))
    assert responses.groupings["g"].sizes == {"Boys": 1, "Girls": 2}
    assert responses.scores.tolist() == [[0, 1, NOT_REACHED]]


def test_tagged_missing_values_of_stata(tmp_path):
    frame = pd.DataFrame({"g": [1, 2, 2], "Q1": [0, 1, "a"]})
    pyreadstat.write_dta(frame, path := str(tmp_path / "test.dta"), missing_user_values={"Q1": ["a"]})
    responses = read(path, Recipe(items="Q1", group=("g",), **meanings({".a": "omitted"})))
    assert responses.scores.tolist() == [[0, 1, OMITTED]]


def test_an_accent_far_down_a_large_file_decides_the_encoding():
    data = b"g,Q1\n" + b"English,1\n" * 500_000 + "Français,0\n".encode("cp1252")
    responses = read(Source("test.csv", data), Recipe(items="Q1", group=("g",)))
    assert responses.groupings["g"].labels == ("English", "Français")


def test_the_users_encoding_separator_and_header_row():
    data = "a b c\nг Q1 Q2\nж 1 0\nм 0 1".encode("cp1251")
    recipe = Recipe(items="Q*", group=("г",), encoding="cp1251", separator="space", header_row=2)
    assert read(Source("test.txt", data), recipe).groupings["г"].labels == ("ж", "м")


def test_the_frame_is_left_as_it_was(scored):
    frame = scored.astype({"Q12": np.int8}).assign(Q12=9)
    before = frame.copy()
    read(frame, Recipe(**BY_LANGUAGE, **meanings({"9": "omitted"}), trailing_not_reached=True))
    pd.testing.assert_frame_equal(frame, before)


def test_side_tables_keep_line_breaks():
    source = Source("content.csv", b'item,text,note\r\n 01 ,"One, two\r\nthree ",\r\n')
    assert read_side_table(source) == {"item": ["01"], "text": ["One, two\nthree"], "note": [""]}


def test_typed_keys():
    assert parse_key(" AB|CD ") == ("A", "B|C", "D")
    assert parse_key("A, BD\nB | C") == ("A", "BD", "B|C")


def test_each_files_value_labels_are_its_own(tmp_path):
    frame = pd.DataFrame({"g": [1, 1, 1, 2], "Q1": [0, 1, 1, 0]})
    paths = [str(tmp_path / "a.sav"), str(tmp_path / "b.sav")]
    for path, labels in zip(paths, ({1: "Boys", 2: "Girls"}, {1: "Girls", 2: "Boys"}), strict=True):
        pyreadstat.write_sav(frame, path, variable_value_labels={"g": labels})
    grouping = read(paths, Recipe(items="Q1", group=("g",))).groupings["g"]
    assert (grouping.labels, grouping.codes.tolist()) == (("Boys", "Girls"), [0, 0, 0, 1, 1, 1, 1, 0])


def test_files_pair_their_items_in_any_case():
    files = [Source("en.csv", b"Q1,Q2\n1,0\n0,1"), Source("fr.csv", b"Q1,q2\n1,1\n0,1")]
    assert read(files, Recipe(items="Q*", group=("file",))).scores[1].tolist() == [0, 1, 1, 1]


def test_a_key_that_names_the_items_must_find_them_all(answers, key):
    key["Q05"] = key.pop("Q5")
    with pytest.raises(InputError, match='key has "Q05"'):
        read(answers, Recipe(group=("language",), key=key))


def test_a_misspelt_value_is_not_left_unmerged(read_text):
    with pytest.raises(InputError, match='no value "Nise"'):
        read_text("g,Q1\nLyon,1\nNice,0\nLille,1", merge={"g": {"Lyon": "South", "Nise": "South"}})


@pytest.mark.parametrize("title", ["Spring,Maths,Grade 8", "Exported,2026-05-01,14:02,", ",Spring,Maths,"])
def test_a_title_nearly_as_wide_as_the_table(title, read_text):
    responses = read_text(f"{title}\nid,g,Q1,Q2\na,F,1,0\nb,M,0,1\nc,M,1,1")
    assert responses.scores.T.tolist() == [[1, 0], [0, 1], [1, 1]]


@pytest.mark.parametrize(
    "rows", ["Q1,Add,BD,check\nQ2,Halve,A,\nQ3,Sum,A,", "Q1,Add,A,check\nQ2,Halve,A,ask"]
)
def test_a_column_without_a_name_does_not_move_the_header(rows):
    table = read_side_table(Source("content.csv", f"item,text,key,\n{rows}".encode()))
    assert table["item"][0] == "Q1"


def test_many_title_lines_over_a_wide_table(read_text):
    names = ";".join(f"Q{at}" for at in range(400))
    text = "A title\n" * 7 + f"g;{names}\n" + ("F" + ";1" * 400 + "\nM" + ";0" * 400 + "\n") * 20
    assert read_text(text).scores.shape == (400, 40)


@pytest.mark.parametrize(
    ("last", "fields"), [("Total,,3", 2), ("Total,3,3", 2), ("TOTAL:,1,3", 2), ("total,4,2", 3)]
)
def test_a_layouts_total_is_no_field_but_a_total_score_is(last, fields):
    layout = read_layout(Source("layout.csv", f"name,start,width\ng,1,1\ns,2,2\n{last}".encode()))
    assert len(layout) == fields


def test_values_merge_into_a_group_that_is_a_number(scored):
    merge = {"language": {"English": 1, "Français": 2}}
    assert set(analyze(scored, items="Q*", group="language", reference=1, merge=merge).items.focal) == {"2"}
