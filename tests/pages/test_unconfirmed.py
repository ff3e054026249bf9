"""An unconfirmed item is never hidden."""

import re
from dataclasses import replace

import numpy as np

from difcore.simulation.ability import random_test
from difcore.simulation.own import PLAN
from pages.components.place import short_id
from pages.reports import minutes, packet
from pages.review.agenda import agenda
from pages.review.cases import cases
from pages.review.model import Agenda, Review, Test
from tests.pages.driver import go, open_page, text_of, widget
from tests.pages.test_screens import shown_items, stored

REVIEW = Review(
    "Wide gap",
    (Test.of("Test", random_test(14, (1000, 1000), 1.5, 2).responses(1), PLAN, ""),),
    recorder="Chair",
)
(CASE,) = cases(REVIEW)
UNCONFIRMED = list(CASE.comparison.unconfirmed)


def test_it_has_a_count_a_filter_and_a_sentence():
    app = open_page("flagged", REVIEW, verdicts="unconfirmed", item=short_id(UNCONFIRMED[0]))
    assert f"{len(UNCONFIRMED)} more are unconfirmed" in text_of(app)
    assert shown_items(app) == UNCONFIRMED
    assert "may be ability alone" in text_of(go(app, "item"))
    assert "The ability model finds it easier for" in text_of(app)
    widget(app.pills, "Also show").set_value(["Ability model"]).run()
    assert len(app.get("plotly_chart")) == 2


def test_it_is_off_the_agenda_until_added():
    app = open_page("meeting", REVIEW)
    flagged = list(CASE.comparison.flagged)
    assert [entry.item for entry in agenda(stored(app))] == flagged
    widget(app.selectbox, "Add an item or a bundle").select((CASE.test.id, UNCONFIRMED[-1])).run()
    widget(app.button, "Add all unconfirmed items").click().run()
    assert [entry.item for entry in agenda(stored(app))] == [
        *flagged,
        UNCONFIRMED[-1],
        *UNCONFIRMED[:-1],
    ]


def test_the_minutes_call_an_added_item_unconfirmed():
    added = replace(REVIEW, agenda=Agenda(added=((CASE.test.id, UNCONFIRMED[0]),)))
    assert "<td>Unconfirmed</td>" in minutes.minutes(added)


def test_the_reports_list_it_and_name_the_rules_that_are_our_own():
    for report in (packet.packet(REVIEW), written := minutes.minutes(REVIEW)):
        assert ", ".join(UNCONFIRMED) in report
    assert re.search("Samejima.*own, and are not: .*the ability check", written)


def test_each_venn_region_says_how_many_are_confirmed():
    app = open_page("agreement", REVIEW)
    counts = [re.search(r"(\d+) of (\d+) confirmed", each.label).groups() for each in app.pills]
    assert np.array(counts, int).sum(axis=0).tolist() == [
        len(CASE.comparison.flagged),
        len(CASE.comparison.flagged) + len(UNCONFIRMED),
    ]
    assert "Confirmed by the ability check" in text_of(go(app, "effect_sizes"))
