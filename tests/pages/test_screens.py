import json
import re
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

import difcore
from difcore.methods import METHODS
from difcore.reading.recipe import BLANK, meanings
from pages.components.place import case_id, short_id
from pages.components.widgets import download_name
from pages.review import library
from pages.review.cases import cases
from pages.review.copies import reviewers_copy
from pages.review.example import example_review
from pages.review.file import ReviewFile
from pages.text.plain import file_name
from tests.pages.driver import go, open_page, text_of, widget
from tests.pages.reviews import review_of
from tests.simulated import in_booklets, responses

RESULTS = ["settings", "flagged", "item", "agreement", "effect_sizes", "meeting", "report"]


def stored(app):
    return ReviewFile(library.path_of(app.session_state.place.review)).load()


def shown_table(app):
    """The item table's rows, with the headings first."""
    markup = json.loads(app.get("bidi_component")[0].proto.json)
    return [re.findall(r"(?:<[^>]+>)+([^<]+)", row) for row in re.findall("<tr.*?</tr>", markup)]


def shown_items(app):
    return [row[0] for row in shown_table(app)[1:]]


@pytest.mark.parametrize("name", RESULTS)
def test_without_a_review_a_page_offers_the_example(name):
    app = open_page(name)
    assert "No review is open" in text_of(app)
    widget(app.button, "Open the example").click().run()
    assert not app.exception
    assert "No review is open" not in text_of(app)


def test_a_reviewers_copy_opens_every_page_with_the_settings_fixed():
    app = open_page("settings", reviewers_copy(example_review()))
    assert widget(app.selectbox, "Purification").disabled
    for name in ["data", *RESULTS]:
        assert not go(app, name).error
    assert "21 fewer in 100" in text_of(go(app, "item"))


def test_a_setting_applies_at_once_is_saved_and_says_what_changed():
    app = open_page("settings", example_review())
    widget(app.selectbox, "Flag an item on the word of").select("all").run()
    assert "1 verdict changed" in text_of(app)
    assert "Q31 English and French Flagged Clear" in text_of(app)
    assert stored(app).settings == difcore.Settings(flag_rule="all")


def test_an_impossible_setting_is_refused_and_put_back():
    app = open_page("settings", example_review())
    widget(app.number_input, "Δ for B").set_value(3).run()
    assert "must not be below" in text_of(app)
    assert app.expander[1].error
    assert widget(app.number_input, "Δ for B").value == stored(app).settings.mh_b == 1


@pytest.mark.parametrize(
    ("label", "value", "expected"),
    [
        ("Verdict", "inconclusive", ["Q3"]),
        ("Highest class", "B", ["Q31"]),
        ("Flagged by", "mh", ["Q7", "Q15", "Q22"]),
        ("Easier for", short_id("language", "French"), ["Q15", "Q31"]),
    ],
)
def test_filters(label, value, expected):
    app = open_page("flagged", example_review())
    widget(app.multiselect, label).select(value).run()
    assert shown_items(app) == expected


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("Item", ["Q7", "Q15", "Q22", "Q31"]),
        ("-Item", ["Q31", "Q22", "Q15", "Q7"]),
        ("MH Δ", ["Q7", "Q22", "Q31", "Q15"]),
    ],
)
def test_next_follows_the_filter_and_the_sort(sort, expected):
    app = open_page("flagged", example_review(), verdicts="flagged", sort=sort, item=short_id(expected[0]))
    assert shown_items(app) == expected
    assert ["Q7", "Flagged", "C", "C", "C", "English", "21"] in shown_table(app)
    go(app, "item")
    for item in expected[1:]:
        widget(app.button, "Next").click().run()
        assert f"{item} is" in text_of(app)
    assert widget(app.button, "Next").disabled


def test_no_page_shows_a_code_name():
    review = review_of(responses(categories=3).assign(Q1=lambda rows: (rows.Q1 > 0) * 1))
    app = open_page("flagged", review.with_settings(difcore.Settings(adjust="holm")))
    widget(app.toggle, "Full statistics").set_value(True).run()
    titles = shown_table(app)[0]
    assert {"MH Δ", "MH Gap in SDs", "SIBTEST adjusted p", "Severity"} <= set(titles)
    assert "_" not in "".join(titles) + "".join(text_of(go(app, name)) for name in RESULTS)


def test_an_address_of_nonsense_shows_the_start_of_the_list():
    nonsense = dict.fromkeys(("comparison", "item", "view", "name", "verdicts", "flagged_by", "sort"), "-?")
    app = open_page("flagged", example_review(), **nonsense)
    assert len(shown_items(app)) == 40
    assert "Q7 is harder" in text_of(go(app, "item"))


def test_nothing_of_the_last_review_stays_on_screen():
    app = open_page("flagged", review_of(responses(items=30)), item=short_id("Q30"))
    widget(app.text_input, "Name").set_value("q30").run()
    assert shown_items(app) == ["Q30"]
    widget(go(app, "data").button, "Close").click().run()
    widget(go(app, "flagged").button, "Open the example").click().run()
    assert len(shown_items(app)) == 40
    assert "Q7 is harder" in text_of(go(app, "item"))


def test_the_switcher_holds_across_pages():
    app = open_page("flagged", example_review())
    widget(app.selectbox, "Comparison").select(case_id(cases(stored(app))[1])).run()
    assert "Q36 is harder for Girls than for Boys" in text_of(go(app, "item"))


def test_bundles_from_the_content_areas():
    app = open_page("flagged", example_review())
    widget(app.button, "Add 4 bundles").click().run()
    assert list(stored(app).tests[0].plan.bundles) == ["Number", "Geometry", "Algebra", "Data"]
    assert re.search(r"Geometry (Q\d+, ){8}Q\d+ [\d.]+ points easier for French", text_of(app))


def test_each_curve_carries_its_own_groups_name():
    app = open_page("item", review_of(responses(harder={1: 1.5})))
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    colors = {trace["name"]: trace["marker"]["color"] for trace in traces if "name" in trace}
    heights = {trace["marker"]["color"]: np.mean(trace["y"]) for trace in traces if trace.get("hovertext")}
    assert heights[colors["R"]] > heights[colors["F"]] + 0.15


def test_blind_meeting_hides_the_statistics_until_an_expectation_is_recorded():
    app = open_page("meeting", replace(example_review(), blind=True, recorder="Chair"))
    assert "SIBTEST" not in text_of(app)
    widget(app.button, "Start the meeting").click().run()
    assert "harder" not in text_of(app)
    assert not app.get("plotly_chart")
    widget(app.button, "**1** Easier for English").click().run()
    assert "Q7 is harder for French" in text_of(app)
    assert stored(app).tests[0].expectations["Q7"].favors == "English"


def test_the_second_of_two_tabs_is_told_and_keeps_what_it_typed():
    first = open_page("meeting", replace(example_review(), recorder="Chair"))
    second = open_page("meeting", **first.session_state.place.address())
    for app in (first, second):
        widget(app.button, "Start the meeting").click().run()
    widget(second.text_input, "Reason").set_value("a false friend").run()
    widget(first.run().button, "Keep").click().run()
    widget(second.button, "Remove").click().run()
    assert "Not saved. Someone changed the decision for Q7" in text_of(second)
    assert "Saved: Keep" in text_of(second)
    assert widget(second.text_input, "Reason").value == "a false friend"
    assert [each.outcome for each in stored(first).tests[0].decisions["Q7"]] == ["keep"]


def test_each_window_decides_in_its_own_name_and_a_refused_draft_overwrites_nothing():
    first = open_page("meeting", replace(example_review(), recorder="Chair"))
    second = open_page("meeting", **first.session_state.place.address())
    widget(second.text_input, "Recorded by").set_value("Secretary").run()
    for app in (first, second):
        widget(app.button, "Start the meeting").click().run()
    widget(first.text_input, "Reason").set_value("first").run()
    widget(second.text_input, "Reason").set_value("second").run()
    assert "Yours was: second" in second.toast[0].value
    widget(second.button, "Next").click().run()
    assert "Not saved" in text_of(second)
    widget(first.button, "Keep").click().run()
    (decision,) = stored(first).tests[0].decisions["Q7"]
    assert (decision.entered_by, decision.grounds.reason) == ("Chair", "first")


@st.composite
def odd_reviews(draw):
    """Small, lopsided and degenerate."""
    sizes = draw(st.tuples(*[st.sampled_from([1, 2, 5, 40, 150])] * 2))
    shape = {"categories": draw(st.sampled_from([2, 2, 3])), "gap": draw(st.sampled_from([0, 1, 8]))}
    frame = responses(sizes, draw(st.integers(2, 7)), harder={1: 2}, seed=draw(st.integers(0, 99)), **shape)
    oddities = {"all right": 1, "by group": (frame.group == "F") * 1, "twin": frame.Q1, "unseen": np.nan}
    oddities["one group"] = frame.Q1.where(frame.group == "R")
    for number, name in enumerate(draw(st.lists(st.sampled_from(list(oddities)), max_size=3)), start=2):
        frame[f"Q{number}"] = oddities[name]
    frame = in_booklets(frame) if draw(st.booleans()) else frame
    frame = frame.assign(w=np.exp(3 * frame.ability), score=frame.ability.round())
    recipe = draw(st.sampled_from([{}, {"weight": "w"}, {"match": "score", "match_reliability": 0.7}]))
    recipe = recipe | {
        **meanings({BLANK: draw(st.sampled_from(["omitted", "not-presented", "not-reached"]))})
    }
    methods = draw(st.sampled_from([METHODS, METHODS, ("mh",), ("sibtest", "lr")]))
    return frame, recipe, difcore.Settings(methods=methods, min_group=draw(st.sampled_from([2, 30])))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(odd_reviews())
def test_odd_data_gives_a_result_or_a_message_on_every_page(odd):
    frame, recipe, rules = odd
    try:
        review = review_of(frame, bundles={"first": ("Q1", "Q2")}, scored="Q*", **recipe).with_settings(rules)
        (case,) = cases(review)
    except difcore.InputError:
        reject()
    items = case.comparison.items(case.sides)
    for letter, estimate in (
        ("mh_class", "mh_chi2"),
        ("sibtest_class", "sibtest_beta"),
        ("lr_class", "lr_delta_r2"),
    ):
        assert items[estimate][items[letter] != ""].notna().all()
        assert (items["note"][items[letter] == ""] != "").all() or letter[:-6] not in rules.methods

    app = open_page("item", review)
    app.session_state["curve extras"] = ["Fitted curves", "Difference", "Counts"]
    for name in ["item", "data", "flagged", "agreement", "effect_sizes"]:
        assert not go(app, name).error
        assert "nan" not in text_of(app).replace(",", " ").replace(".", " ").split()
    widget(go(app, "item").selectbox, "Item").select(list(case.comparison.rows)[-1]).run()
    assert not app.error and not app.exception


def test_a_filter_on_one_group_does_not_pass_to_another():
    app = open_page("flagged", example_review(), easier_for=short_id("language", "French"))
    widget(app.selectbox, "Comparison").select(case_id(cases(stored(app))[1])).run()
    assert len(shown_items(app)) == 40


def test_long_names_give_each_comparison_a_download_of_its_own():
    long = "Students enrolled in the {} entry of the immersion programme, in all school districts"
    frame = responses().assign(group=[long.format(each) for each in ("early", "middle", "late")] * 300)
    review = review_of(frame, reference=long.format("early"))
    review = review.add_test(replace(review.tests[0], id="other"))
    for test, form in zip(review.tests, "AB", strict=True):
        review = review.with_test(test.id, name=long.format(f"Form {form} of the"))
    with patch("pages.components.state.cases", return_value=cases(review)):
        names = {file_name(*download_name(case), suffix=".csv") for case in cases(review)}
    assert len(names) == 4
