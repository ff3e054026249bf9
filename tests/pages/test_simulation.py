from dataclasses import replace

import pytest

from difcore import PRESETS
from difcore.simulation.own import Scenario
from difcore.simulation.questions import QUESTIONS
from difcore.simulation.trust import trust_of
from pages.review.cases import cases
from pages.review.example import simulated_review
from pages.text.simulation import trust_sentence
from tests.pages.driver import open_page, text_of, widget


def small_review():
    return simulated_review(Scenario(12).study({"papers": PRESETS["papers"]}))


def part(name, replications=2):
    app = open_page("simulation")
    widget(app.segmented_control, "Part").set_value(name).run()
    widget(app.number_input, "Replications").set_value(replications)
    return app


def run_study(app):
    widget(app.button, "Run the study").click().run()
    assert not app.exception
    return text_of(app)


def test_without_a_review_the_trust_check_asks_for_one():
    assert "No review is open" in text_of(open_page("simulation"))


def test_the_trust_check_says_what_the_minutes_say_even_in_a_reviewers_copy():
    review = small_review()
    (case,) = cases(review)
    copy = review.with_test(case.test.id, responses=None, stored=(case.findings,))
    for each in (review, copy):
        app = open_page("simulation", each)
        assert trust_sentence(trust_of(case.comparison)) in text_of(app)
        assert len(app.metric) == 4


def test_a_test_that_is_not_modelled_gets_no_figure():
    review = small_review()
    app = open_page("simulation", replace(review, settings=replace(review.settings, min_group=600)))
    assert "does not model" in text_of(app)
    assert not app.metric


def test_the_paper_is_shown_beside_our_rates():
    app = part("The published study")
    assert "74.9%" in run_study(app)  # the paper's first power
    assert len(app.get("plotly_chart")) == 2


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_gets_a_figure(name):
    app = part("Open questions", replications=1)
    widget(app.selectbox, "The question").set_value(name).run()
    assert QUESTIONS[name].setup in run_study(app)
    assert len(app.get("plotly_chart")) == 1
    table = next(each.proto.body for each in app.get("html") if "<table" in each.proto.body)
    assert table.count("<tr>") > 10
    assert "_" not in table and "nan" not in table


def test_a_refresh_keeps_the_study_and_its_result():
    app = part("A study of your own")
    widget(app.number_input, "Items").set_value(10)
    assert "On tests of 10 items" in run_study(app)
    again = open_page("simulation", **app.session_state.place.address())
    assert "On tests of 10 items" in text_of(again)
    assert widget(again.number_input, "Replications").value == 2


def test_results_go_when_the_design_changes():
    app = part("A study of your own")
    assert "On tests of 40 items, 8 with DIF" in run_study(app)
    widget(app.number_input, "Items with DIF (%)").set_value(0).run()
    assert "Run the study again" in text_of(app)
    assert not app.get("plotly_chart")
    assert "40 items, 0 with DIF" in run_study(app)


@pytest.mark.parametrize(
    ("label", "value", "said"),
    [
        ("Items", 1000, "from 5 to 200"),
        ("Focal group size", 10, "at least 30"),
        ("Replications", 0, "from 1 to"),
    ],
)
def test_a_bad_design_is_refused_before_it_runs(label, value, said):
    app = part("A study of your own")
    widget(app.number_input, label).set_value(value).run()
    assert said in text_of(app)
    assert all(button.disabled for button in app.button if button.label != "Reconnect")
