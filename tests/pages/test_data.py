import gc
import weakref

import numpy as np
import pandas as pd
import pytest

from pages.components.data import job as jobs
from pages.text.plain import markdown_safe
from tests.pages.driver import open_page, text_of, widget


@pytest.fixture
def frame():
    rng = np.random.default_rng(8)
    right = rng.normal(size=(1200, 1)) + rng.logistic(size=(1200, 12)) / 1.7 > 0
    items = pd.DataFrame(right.astype(int), columns=[f"Q{at}" for at in range(1, 13)])
    return items.assign(
        name=[f"Pupil {at}" for at in range(1200)],
        sex=["F", "M"] * 600,
        site=np.repeat(["north", "south", "west"], 400),
        age=rng.integers(10, 90, 1200),
        w=rng.uniform(1, 2, 1200),
    )


def upload(app, content, name="test.csv", **more):
    """`more` are further files, by their names' stems."""
    contents = {name: content, **{f"{stem}.csv": own for stem, own in more.items()}}
    texts = {name: own if isinstance(own, str) else own.to_csv(index=False) for name, own in contents.items()}
    files = [(name, text.encode(), "text/csv") for name, text in texts.items()]
    app.file_uploader[0].set_value(files if app.file_uploader[0].accept_multiple_files else files[0]).run()
    assert not app.exception
    return app


def enter(app, kind, label, value):
    widget(getattr(app, kind), label).set_value(value).run()
    assert not app.exception


def press(app, label):
    widget(app.button, label).click().run()
    assert not app.exception


def analyze(app, reference="F", button="Analyze"):
    enter(app, "selectbox", "Reference group", reference)
    press(app, button)
    return app.session_state.review.tests[-1]


def test_the_plain_case(frame):
    app = upload(open_page("data"), frame)
    assert widget(app.multiselect, "Items").value == list(frame.columns[:12])
    assert widget(app.selectbox, "Reference group").value is None
    assert widget(app.button, "Analyze").disabled
    enter(app, "text_input", markdown_safe('Name for "M"'), "Boys")
    test = analyze(app, "M")
    assert [(pair.reference, pair.focal) for pair in test.plan.pairs] == [("M", "F")]
    assert "Boys (reference)" in text_of(app)


@pytest.mark.parametrize("answer", ["TOTWGT", ""])
def test_likely_weights_must_be_answered_for(frame, answer):
    app = upload(open_page("data"), frame.rename(columns={"w": "TOTWGT"}))
    enter(app, "selectbox", "Reference group", "F")
    assert widget(app.button, "Analyze").disabled
    enter(app, "selectbox", "Sampling weights", answer)
    assert analyze(app).source.weighted == bool(answer)


def test_no_name_reaches_the_review_file(frame, reviews_folder):
    analyze(upload(open_page("data"), frame))
    files = [path.read_bytes() for path in reviews_folder.rglob("*") if path.is_file()]
    assert any(b"Q12" in data for data in files)
    assert not any(b"Pupil" in data for data in files)


def test_nothing_survives_another_upload(frame):
    app = upload(open_page("data"), frame)
    enter(app, "selectbox", "Reference group", "M")
    enter(app, "multiselect", "Items", ["Q1", "Q2"])
    press(app, "Choose another file")
    upload(app, frame)
    assert widget(app.selectbox, "Reference group").value is None
    assert len(widget(app.multiselect, "Items").value) == 12


def test_the_reference_group_outlasts_a_change_of_rows(frame):
    app = upload(open_page("data"), frame)
    enter(app, "selectbox", "Reference group", "M")
    enter(app, "multiselect", "Leave out rows by the value of", ["site"])
    enter(app, "multiselect", "Values of site", ["west"])
    assert widget(app.selectbox, "Reference group").value == "M"


def test_a_typed_key_and_a_missing_code(frame):
    answers = frame.replace({item: {1: "B", 0: "C"} for item in frame.columns[:12]})
    answers.loc[:9, "Q3"] = "9"
    app = upload(open_page("data"), answers)
    enter(app, "radio", "Answer key", "Typed")
    enter(app, "text_input", "The right answers, in the items' order", "B" * 12)
    assert [radio.value for radio in app.radio if "10 times in Q3" in radio.label] == ["omitted"]
    scores = analyze(app).responses.scores
    assert scores[0].tolist() == frame.Q1.tolist()
    assert (scores < 0).sum() == 10


def test_odd_scores_wait_for_a_word(frame):
    app = upload(open_page("data"), frame.assign(Q1=2 * frame.Q1 + frame.Q2 * frame.Q1))
    enter(app, "selectbox", "Reference group", "F")
    assert widget(app.button, "Analyze").disabled
    enter(app, "checkbox", "They are scores as they stand", True)
    assert analyze(app).responses.ranges[0] == 3


def test_merging_cutting_weights_and_rows(frame):
    app = upload(open_page("data"), frame)
    enter(app, "selectbox", "Sampling weights", "w")
    enter(app, "multiselect", "Items to keep out of the matching score", ["Q2"])
    enter(app, "selectbox", "Group column", "site")
    enter(app, "multiselect", "Merge values of site", ["south", "west"])
    enter(app, "multiselect", "More group columns", ["age"])
    enter(app, "text_input", "Cut into groups: age", "65")
    enter(app, "selectbox", "Reference group in age", "under 65")
    enter(app, "multiselect", "Leave out rows by the value of", ["sex"])
    enter(app, "multiselect", "Values of sex", ["M"])
    test = analyze(app, "north")
    assert [pair.focal for pair in test.plan.pairs] == ["south + west", "65 and over"]
    assert (test.source.weighted, test.source.examinees, test.plan.not_in_anchor) == (True, 600, ("Q2",))


def test_replacing_data_keeps_the_choices_and_lists_the_changes(frame):
    app = upload(open_page("data"), frame)
    enter(app, "multiselect", "Items", list(frame.columns[:11]))
    enter(app, "selectbox", "Sampling weights", "w")
    enter(app, "text_input", markdown_safe('Name for "M"'), "Boys")
    before = analyze(app)
    press(app, "Replace data")
    corrected = frame.assign(Q4=frame.Q4 & ((frame.sex == "F") | (frame.index % 4 == 1)))
    upload(app, corrected.drop(columns="w"))
    assert "Used for the earlier data, but not now: w." in text_of(app)
    press(app, "Replace data")
    (after,) = app.session_state.review.tests
    assert (after.id, after.source.items, after.plan) == (before.id, before.source.items, before.plan)
    assert "Q4 F and Boys" in text_of(app)


def test_a_failed_load_leaves_the_review_as_it_was(frame):
    app = upload(open_page("data"), frame)
    before = analyze(app)
    press(app, "Replace data")
    upload(app, "sex,Q1,Q2\nF,1,0\nM,1\nM,0,0\n")
    assert "Line 3 of test.csv has 2 cells" in text_of(app)
    press(app, "Cancel")
    assert app.session_state.review.tests[0].source == before.source


def test_adding_renaming_and_removing_a_test(frame):
    app = upload(open_page("data"), frame)
    analyze(app)
    press(app, "Add another test")
    long = frame.melt(["name", "sex"], list(frame.columns[:8]), "item", "score")
    assert len(analyze(upload(app, long, "maths.csv"), button="Add this test").source.items) == 8
    enter(app, "selectbox", "Reference group in sex", "M")
    enter(app, "text_input", markdown_safe('Name for "F"'), "Girls")
    press(app, "Apply")
    added = app.session_state.review.tests[1]
    assert (added.plan.pairs[0].reference, added.group_name("sex", "F")) == ("M", "Girls")
    press(app, "Remove it")
    assert [test.name for test in app.session_state.review.tests] == ["test"]


def test_items_new_in_a_corrected_file_are_pointed_out(frame):
    app = upload(open_page("data"), frame.drop(columns=["Q5", "Q6"]))
    analyze(app)
    press(app, "Replace data")
    assert "Not among the earlier items, so left out: Q5 and Q6." in text_of(upload(app, frame))
    enter(app, "multiselect", "Items", list(frame.columns[:12]))
    assert "Not among the earlier items" not in text_of(app)


def test_what_was_chosen_and_passed_over_is_said(frame):
    text = text_of(upload(open_page("data"), frame.assign(Essay=frame.Q1 + frame.Q2, Poem=frame.Q3)))
    assert "13 items: Q1 … Q12, Essay" in text
    assert "Left out: Poem." in text


def test_an_outside_score_waits_for_its_reliability(frame):
    app = upload(open_page("data"), frame)
    enter(app, "selectbox", "Reference group", "F")
    enter(app, "selectbox", "Match examinees on", "age")
    assert not app.error
    assert widget(app.button, "Analyze").disabled
    assert "Give the reliability" in text_of(app)
    enter(app, "number_input", "Reliability of that score", 0.8)
    assert analyze(app).source.outside_score == ("age", 0.8)


def test_stray_group_codes_are_not_compared(frame):
    frame.loc[:9, "sex"] = "unknown"
    app = upload(open_page("data"), frame)
    enter(app, "selectbox", "Reference group", "F")
    assert "Not compared, with fewer than 30 examinees" in text_of(app)
    assert [pair.focal for pair in analyze(app).plan.pairs] == ["M"]


def test_reading_again_says_why_it_needs_the_file(frame):
    app = upload(open_page("data"), frame)
    analyze(app)
    del app.session_state["kept_files"]  # as a refresh does
    press(app.run(), "Change how it is read")
    assert "Upload test.csv again" in text_of(app)
    enter(upload(app, frame), "multiselect", "Items", list(frame.columns[:11]))
    press(app, "Read it this way")
    assert [len(test.source.items) for test in app.session_state.review.tests] == [11]


def test_a_column_of_yes_or_nothing_can_be_two_groups(frame):
    app = upload(open_page("data"), frame.assign(sex=["Y", ""] * 600))
    enter(app, "selectbox", "Group column", "sex")
    enter(app, "checkbox", "Take the rows where sex is empty as the other group", True)
    assert analyze(app, "Other").responses.groupings["sex"].sizes == {"Other": 600, "Y": 600}


@pytest.mark.parametrize(("meaning", "examinees"), [("omitted", 1180), ("score", 1200)])
def test_a_far_out_value_in_the_outside_score_is_asked_about(frame, meaning, examinees):
    app = upload(open_page("data"), frame.assign(age=frame["age"].mask(frame.index < 20, 999)))
    enter(app, "selectbox", "Match examinees on", "age")
    enter(app, "number_input", "Reliability of that score", 0.9)
    enter(app, "radio", '"999", 20 times in age, means', meaning)
    assert analyze(app).source.examinees == examinees


def test_new_group_codes_get_no_old_names_and_the_changes_are_listed(frame):
    app = upload(open_page("data"), frame.assign(sex=[1, 2] * 600))
    enter(app, "text_input", markdown_safe('Name for "1"'), "Girls")
    analyze(app, "1")
    press(app, "Replace data")
    upload(app, frame.assign(sex=[0, 1] * 600, Q4=frame.Q4 & (frame.index % 4 != 1)))
    assert widget(app.text_input, markdown_safe('Name for "1"')).value == ""
    assert widget(app.selectbox, "Reference group").value is None
    analyze(app, "0", "Replace data")
    assert "Q4 sex=0 and sex=1 Clear Flagged" in text_of(app)


def test_a_key_among_the_files_outlasts_another_file(frame):
    items = list(frame.columns[:12])
    answers = frame[items].replace({1: "B", 0: "C"})
    app = upload(open_page("data"), answers[:600], "en.csv", key=pd.DataFrame({"item": items, "key": "B"}))
    upload(app, answers[600:], "fr.csv")
    assert np.array_equal(analyze(app, "en").responses.scores, frame[items].T)


def test_groups_from_a_second_file_leave_no_id_in_the_review(frame, reviews_folder):
    app = upload(open_page("data"), frame.drop(columns="sex"), roster=frame[["name", "sex"]][:2:-1])
    assert '3, such as "Pupil 0"' in text_of(app)
    assert analyze(app).source.examinees == 1197
    assert not any(b"Pupil" in path.read_bytes() for path in reviews_folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("answer", "groups"), [("No group: leave those rows out", 2), ("A group of its own", 3)]
)
def test_na_in_the_group_column_is_asked_about(frame, answer, groups):
    app = upload(open_page("data"), frame.assign(sex=frame.sex.mask(frame.index < 50, "NA")))
    enter(app, "selectbox", "Reference group", "F")
    assert widget(app.button, "Analyze").disabled
    enter(app, "radio", '"NA" in sex means', answer)
    assert len(analyze(app).responses.groupings["sex"].labels) == groups


def test_one_group_is_said_and_yes_and_no_get_their_column(frame):
    assert 'holds fewer than two groups: only "F"' in text_of(
        upload(open_page("data"), frame.assign(sex="F"))
    )
    app = upload(open_page("data"), frame.drop(columns="sex").assign(ELL=["No", "Yes"] * 600))
    assert analyze(app, "No").group_name("ELL", "Yes") == "ELL=Yes"


@pytest.mark.parametrize(
    ("files", "answers"),
    [
        *((name, {}) for name in ("marks", "quiz_average_row", "out_of", "short_rows", "ids_restart")),
        ("typed_answers typed_key", {}),
        ("scores_only roster", {}),
        ("no_header", {}),
        ("patterns", {"Count column": "freq"}),
    ],
)
def test_reported_files_need_no_editing(files, answers, shared):
    first, *others = ((shared / "faults" / f"{name}.csv").read_text() for name in files.split())
    app = upload(open_page("data"), first, **dict(zip(files.split()[1:], others, strict=True)))
    for label, answer in answers.items():
        enter(app, "selectbox", label, answer)
    clean = pd.read_csv(shared / "faults" / "clean.csv").filter(like="Q")
    scores = analyze(app, "M").responses.scores
    assert sorted(scores.T.tolist()) == sorted(clean.to_numpy().tolist())


def test_a_cancelled_upload_leaves_memory(frame):
    app = upload(open_page("data"), frame)
    file = weakref.ref(jobs._jobs[app.session_state.place.upload].files[0])
    press(app, "Cancel")
    gc.collect()
    assert file() is None
