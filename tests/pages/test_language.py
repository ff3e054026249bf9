"""Each catalogue is complete, and nothing on a translated page goes round it."""

import ast
import html
import json
import re
from dataclasses import replace
from datetime import datetime
from string import Formatter

import pytest

from difcore.notes import Note
from pages.components.place import short_id
from pages.language import CATALOGUES, ngettext, speaking
from pages.reports import minutes, packet
from pages.review import meeting
from pages.review.cases import cases
from pages.review.changes import with_changes_logged
from pages.review.decisions import Grounds
from pages.review.errors import DASHBOARD
from pages.review.model import Agenda, Sitting
from pages.text import numbers
from tests import catalogue
from tests.pages.driver import PAGES, open_page, text_of
from tests.pages.test_reports import EXAMPLE, TEST, decide, undo, words
from tests.ratings import with_ratings


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def marks(text):
    """What a translation must keep: its fields, its tags and its optional parts."""
    fields = {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}
    return fields, sorted(re.findall(r"</?\w+>|[\[\]]", text))


@pytest.mark.parametrize("code", CATALOGUES)
def test_every_message_is_translated(code):
    """Run `python -m tests.catalogue`, and fill in what it adds."""
    known = {message.id: message for message in catalogue.read(CATALOGUES[code]) if message.id}
    assert set(known) == {message.id for message in catalogue.template() if message.id}
    for source, message in known.items():
        assert all(forms(message.string)) and not message.fuzzy, source
        assert all(marks(each) in map(marks, forms(source)) for each in forms(message.string)), source


def test_the_extractor_misses_no_marked_message():
    found = {text for message in catalogue.template() for text in forms(message.id)}
    nodes = [node for path in PAGES.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    calls = [
        node
        for node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "N_", "ngettext")
    ]
    assert {text.value for call in calls for text in call.args if isinstance(text, ast.Constant)} <= found


def test_french_numbers_dates_and_plurals():
    with speaking("fr"):
        assert numbers.decimal(-12345.678) == "−12\u202f345,68"
        assert (numbers.percent(0.256, 1), numbers.p_value(1e-9)) == ("25,6\xa0%", "p\xa0<\xa00,001")
        assert numbers.moment(datetime(2027, 2, 1, 9, 5)) == "1 février 2027, 09:05"
        assert [ngettext("{n} row", "{n} rows", n) for n in (0, 1, 2000)] == [
            "0 ligne",
            "1 ligne",
            "2\u202f000 lignes",
        ]
        assert "environ 1,5 ÉT" in DASHBOARD.words(Note("wide_gap", gap=1.5, length=9))
    assert (numbers.decimal(-12345.678), ngettext("{n} row", "{n} rows", 0)) == ("−12,345.68", "0 rows")


def full_record():
    """A review that fills every part of the minutes. Users' text is left out, or is no English."""
    plan = replace(TEST.plan, bundles={"B1": ("Q1", "Q2")}, cut_score=24)
    review = with_ratings(
        replace(EXAMPLE, title="T", attendees=("P1",), recorder="P2").with_plan(TEST.id, plan)
    )
    given = {
        item: tuple(replace(each, comment="C") for each in own)
        for item, own in review.tests[0].ratings.items()
    }
    review = review.with_test(TEST.id, content={}, ratings=given, source=replace(TEST.source, name="S"))
    review = replace(review, agenda=Agenda(skipped=((TEST.id, "Q31"),), sittings=(Sitting("S1"),)))
    grounds = Grounds("Cultural context", "R", {"keep": 1}, "V", "W", "P3")
    review = meeting.expect(review, cases(review)[0], "Q7", "")
    review = decide(undo(decide(review, "Q7", "keep", grounds), "Q7"), "Q7", "remove", grounds)
    review = decide(decide(review, "Q15", "revise", grounds), "Q22", "defer", grounds).unlock("U")
    final = meeting.finalize(review, "P1")
    changed = final.unlock("U").with_settings(replace(final.settings, ability_check=False, mh_c=2.5))
    return undo(decide(with_changes_logged(final, changed), "Q36", "remove", grounds), "Q15")


REVIEW = full_record()
ENGLISH = re.compile(
    r"\b(the|of|and|for|is|are|with|by|not|to|in|it|from|at|than)\b|\d\.\d(?![\d.]*\.\d)\b", re.IGNORECASE
)


def english_in(text):
    text = re.sub(r"DIF Review [\d.]+|\w+_\w+", "", text)
    return [text[max(found.start() - 30, 0) : found.end() + 30] for found in ENGLISH.finditer(text)]


@pytest.mark.parametrize("build", [packet.packet, packet.blind_packet, minutes.minutes])
def test_no_english_is_left_in_a_report(build):
    assert english_in(words(build(REVIEW)))
    with speaking("fr"):
        report = build(REVIEW)
    labels = " ".join(re.findall(r'aria-label="(.*?)"', report))
    figures = [json.loads(each) for each in re.findall("data-figure='(.*?)'", report)]
    drawn = re.findall(r'"(?:text|name|hovertext)": \[?"(.*?)"', json.dumps(figures, ensure_ascii=False))
    assert '<html lang="fr"' in report
    assert english_in(" ".join([words(report), html.unescape(labels), *drawn])) == []


@pytest.mark.parametrize(
    ("page", "place"),
    [
        ("item", {"item": short_id("Q7")}),
        ("item", {"item": short_id("Q3")}),
        ("item", {"view": "grid"}),
        *(("meeting", {"meeting": short_id(TEST.id, item)}) for item in ("Q7", "Q15", "Q36")),
    ],
)
@pytest.mark.parametrize("blind", [False, True])
def test_no_english_is_left_on_a_translated_page(page, place, blind):
    app = open_page(page, replace(REVIEW, blind=blind), language="fr", **place)
    controls = (*app.button, *app.selectbox, *app.text_input, *app.number_input)
    shown = [each.value for each in (*app.title, *app.subheader)] + [each.label for each in controls]
    bodies = [
        re.sub(r"<(script|style)\b.*</\1>", "", each.proto.body, flags=re.DOTALL) for each in app.get("html")
    ]
    text = " ".join([words(" ".join(bodies)), *shown, *(each.value for each in app.caption)])
    assert "Suivant" in text
    assert english_in(text) == []


def test_the_other_pages_stay_in_english():
    assert "4 of 40 items need a look" in text_of(open_page("flagged", EXAMPLE, language="fr"))
