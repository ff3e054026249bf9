"""The minutes say what was meant, what changed, and what the decisions do."""

import html
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import difcore
from difcore.export import to_csv
from difcore.reading.recipe import Recipe
from difcore.stats.plan import Pair, Plan
from pages.reports import decisions, minutes, packet
from pages.reports.html import content
from pages.review import meeting
from pages.review.agenda import agenda
from pages.review.cases import cases, remainder
from pages.review.changes import with_changes_logged
from pages.review.content.model import ItemContent, Version
from pages.review.content.table import language_column, template
from pages.review.copies import reviewers_copy
from pages.review.decisions import Grounds
from pages.review.example import example_review
from pages.review.file import ReviewFile
from pages.review.model import BUNDLE, Agenda, Review, Sitting, Test
from pages.text import removal
from tests.pages.driver import go, open_page, saved, text_of, widget
from tests.ratings import entry_for
from tests.simulated import read, responses

EXAMPLE = replace(example_review(), recorder="Chair")
TEST = EXAMPLE.tests[0]


def entry(review, item):
    return entry_for(review, (review.tests[0].id, item))


def decide(review, item, outcome="keep", **grounds):
    return meeting.decide(review, entry(review, item), outcome, Grounds(**grounds))


def words(review, **options):
    page = re.sub(r"<(script|style).*?</\1>", "", minutes.minutes(review, **options), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", re.sub("</?bdi>", "", page))).split())


def click(app, label):
    widget(app.button, label).click().run()
    assert not app.exception


def on_stage(review):
    app = open_page("meeting", review)
    click(app, "Continue the meeting" if review.tests[0].decisions else "Start the meeting")
    return app


def standing(app, item="Q7"):
    return entry(app.session_state.review, item).decision


def test_what_is_typed_after_deciding_is_in_the_minutes_and_undo_takes_back_the_decision():
    app = on_stage(EXAMPLE)
    click(app, "Keep")
    for typed in ("a fa", "a fair item"):
        widget(app.text_input, "Reason").set_value(typed).run()
    for cause in ("Wording", "Format"):
        widget(app.selectbox, "Likely cause").set_value(cause).run()
    text = words(app.session_state.review)
    assert "Reason a fair item" in text
    assert "cause from “Wording” to “Format”" in text
    assert "“a fa”" not in text
    for label in ("Next", "Previous", "Undo Keep"):
        click(app, label)
    assert standing(app) is None


def test_a_removal_asks_for_its_reason_and_keeps_it():
    app = on_stage(EXAMPLE)
    click(app, "Remove")
    assert (standing(app), "Give the reason for Remove" in text_of(app)) == (None, True)
    widget(app.text_input, "Reason").set_value("unfair").run()
    click(app, "Remove")
    widget(app.text_input, "Reason").set_value("").run()
    assert "Remove needs a reason" in text_of(app)
    click(app, "Next")
    click(app, "Previous")
    assert widget(app.text_input, "Reason").value == standing(app).grounds.reason == "unfair"


def test_another_decision_inherits_neither_votes_nor_reason_unasked():
    app = on_stage(EXAMPLE)
    widget(app.number_input, "For keep").set_value(5).run()
    widget(app.text_input, "Reason").set_value("fair").run()
    click(app, "Keep")
    click(app, "Remove")
    widget(app.text_input, "Reason").set_value("unfair").run()
    assert standing(app).grounds == Grounds(reason="fair", votes={"keep": 5})
    click(app, "Remove")
    assert (standing(app).outcome, standing(app).grounds) == ("remove", Grounds(reason="unfair"))
    assert "The votes were for Keep: enter them again" in text_of(app)
    click(app, "Undo Remove")
    assert (widget(app.text_input, "Reason").value, widget(app.number_input, "For keep").value) == ("fair", 5)


def test_expectations_first_gives_nothing_away_and_an_undone_one_leaves_a_trace():
    app = on_stage(replace(EXAMPLE, blind=True))
    assert [each.item for each in agenda(app.session_state.review)] == ["Q7", "Q15", "Q22", "Q31", "Q36"]
    boxes = []
    for _ in range(4):
        click(app, "Next")
        box = widget(app.selectbox, "Comparison")
        boxes.append((tuple(box.options), box.value))
        assert "Removing it" not in text_of(app)
    assert len(set(boxes)) == 1
    for label in ("**3** Neither", "Keep", "Undo Keep", "Undo the expectation"):
        click(app, label)
    review = app.session_state.review
    assert re.search("Expected: Easier for neither.*Keep.*Undone.*Expectation undone", words(review))
    assert "Expectation undone" in decisions.sheets(review)["History"].decision.tolist()


def test_a_renamed_group_column_leaves_decisions_and_versions_standing():
    review = decide(EXAMPLE, "Q7")
    groupings = dict(zip(["tongue", "gender"], TEST.responses.groupings.values(), strict=True))
    plan = Plan((replace(TEST.plan.pairs[0], group="tongue"), TEST.plan.pairs[1]))
    renamed = review.replace_data(
        TEST.id, Test.of("", replace(TEST.responses, groupings=groupings), plan, "new")
    )
    assert not entry(renamed, "Q7").outdated
    assert list(renamed.tests[0].content["Q7"].versions) == ["tongue=English", "tongue=French"]


def test_changes_after_decisions_are_minuted_from_what_to_what():
    def changed(review):
        named = review.with_test(TEST.id, group_names={"language": {"French": "Français"}})
        planned = named.with_plan(TEST.id, replace(TEST.plan, cut_score=20, pairs=TEST.plan.pairs[:1]))
        settings = difcore.Settings(alpha=0.01, purify="none")
        return with_changes_logged(review, replace(planned, settings=settings, causes=("Luck",)))

    assert not changed(EXAMPLE).events
    text = words(changed(decide(EXAMPLE, "Q7")))
    for expected in (
        "(Significance level) from “0.05” to “0.01”",
        "from “By the ability model” to “None”",
        "(language=French) from “French” to “Français”",
        "None found” to “Luck”",
        "from none to “20”",
        "gender: Boys, Girls” to “language: English, French”",
    ):
        assert expected in text


def test_the_dashboard_logs_a_change():
    app = open_page("settings", decide(EXAMPLE, "Q36").unlock(""))
    widget(app.number_input, "Significance level").set_value(0.01).run()
    assert [(each.before, each.after) for each in app.session_state.review.events[1:]] == [("0.05", "0.01")]


def test_content_removed_after_finalizing_is_a_dated_amendment():
    final = meeting.finalize(decide(EXAMPLE, "Q7"), "Chair")
    signed, amendments = words(with_changes_logged(final, final.without_content(TEST.id, ["Q7"]))).split(
        "Signatures"
    )
    assert "but for item content that was removed" in signed
    assert re.search(r"\d\d:\d\d by Chair: Item content removed.*Mathematics: Q7", amendments)


def test_finalized_minutes_name_the_version_that_made_the_results():
    old = ReviewFile(Path(__file__).parents[1] / "review" / "formats" / "1-whole.difreview").load()
    assert "DIF Review 0.1.0" in words(old)
    assert difcore.__version__ not in words(old)
    assert f"DIF Review {difcore.__version__}" in words(EXAMPLE)


def test_no_secret_is_in_a_download_without_item_text():
    frame = responses(harder={1: 1.5})
    items = [f"Q{at}" for at in range(1, 13)]
    frame[items] = np.where(frame[items], [f"SECRETRIGHT{at}" for at in range(12)], "SECRETWRONG")
    key = {item: f"SECRETRIGHT{at}" for at, item in enumerate(items)} | {
        "Q2": "SECRETWRONG",
        "Q3": "SECRETNEVER",
    }
    recipe = Recipe(items="Q*", group=("group",), key=key, recode={"SECRETCODE": "1"})
    test = Test.of("T", read(frame, recipe), Plan((Pair("group", "R", "F"),)), "t.csv", recipe)
    version = Version("SECRET passage", "SECRET text", ("SECRET a", "SECRET b"), "SECRET key", "SECRET back")
    review = Review(
        "T", (replace(test, content=dict.fromkeys(items, ItemContent({"": version}))),), recorder="C"
    )
    review = meeting.finalize(decide(review, "Q1", "revise", reason="why", wording="SECRET one"), "C")
    review = meeting.save(review, entry(review, "Q1"), Grounds(reason="why", wording="SECRET two"))

    def downloads(item_text):
        reports = [
            make(review, item_text=item_text)
            for make in (minutes.minutes, packet.packet, packet.blind_packet)
        ]
        return [*reports, *map(to_csv, decisions.sheets(review, item_text=item_text).values())]

    assert all("SECRET" in text for text in downloads(True))
    assert not any(re.findall("SECRET.{0,20}", text) for text in downloads(False))


def test_the_template_has_a_row_for_each_language():
    half = replace(TEST, content={"Q1": ItemContent({"language=English": Version(text="One")})})
    rows = template(half, language_column(half))
    assert rows[["Item", "Version"]][:3].to_numpy().tolist() == [
        ["Q1", "English"],
        ["Q1", "French"],
        ["Q2", "English"],
    ]


def test_differences_are_marked_within_a_language_only():
    def marks(english, french):
        versions = {"language=English": english, "language=French": french}
        case = cases(EXAMPLE.with_test(TEST.id, content={"Q1": ItemContent(versions)}))[0]
        return re.findall("<mark>(.*?)</mark>", content(case, "Q1"))

    source, french = Version(text="How many is <b> a billion?"), Version(text="Combien font <b> un billion ?")
    assert marks(source, french) == []
    assert marks(source, replace(french, back_translation="How many is <b> a trillion?")) == [
        "billion",
        "trillion",
    ]
    assert marks(source, Version(text="How very many is <b> a billion?")) == ["very"]


def test_removals_are_in_the_minutes_and_outlast_the_rows():
    review = EXAMPLE.with_plan(TEST.id, replace(TEST.plan, cut_score=24))
    review = decide(decide(review, "Q7", "remove", reason="a"), "Q22", "remove", reason="b")
    case, copy = cases(review)[0], cases(ReviewFile(saved(reviewers_copy(review))).load())[0]
    for items in ((), ["Q15"], ["Q7", "Q22"]):
        assert removal.table(copy, {"Without": items}).equals(removal.table(case, {"Without": items}))
    assert remainder(copy, ["Q1", "Q2"]).kind == "not_in_copy"
    assert re.fullmatch(
        r"Removing it takes the lead of English from 0\.\d\d to .*2 other removals.*%\.",
        removal.sentence(case, ["Q15"]),
    )
    assert re.search(
        r"Pass: French.*Without Q7 39 .*Without all of these 38 \S+ \S+ 22\.8",
        words(meeting.finalize(review, "C")),
    )


def test_each_sitting_has_its_own_agenda_and_the_minutes_say_which_decided():
    language, gender = (case.key for case in cases(EXAMPLE))
    sittings = (
        Sitting("Language", comparisons=(language,), classes=("C",)),
        Sitting("Gender", comparisons=(gender,)),
    )
    review = replace(EXAMPLE, agenda=Agenda(sittings=sittings))
    assert [[each.item for each in agenda(review, own)] for own in sittings] == [
        ["Q7", "Q15", "Q22"],
        ["Q36"],
    ]
    by_area = agenda(review, Sitting("A", areas=("Geometry",)))
    assert {TEST.content[each.item].area for each in by_area} == {"Geometry"}
    assert agenda(review, Sitting("None", tests=("other",))) == ()
    review = meeting.keep_all(review, agenda(review, sittings[0]), "All fair")
    assert [len(entry(review, item).history) for item in ("Q7", "Q15", "Q36")] == [1, 1, 0]
    text = words(ReviewFile(saved(review)).load())
    assert "Sitting Language Decided: Q7, Q15, Q22. Sitting Gender Decided: nothing." in text
    assert text.count("Reason All fair Sitting Language") == 3


def test_a_bundle_is_an_entry_with_its_items_curves_and_decision():
    review = EXAMPLE.with_plan(TEST.id, replace(TEST.plan, bundles={"Sea": ("Q1", "Q7")}))
    key = TEST.id, BUNDLE + "Sea"
    app = on_stage(replace(review, agenda=Agenda(order=(key,), added=(key,))))
    assert re.search("Bundle Sea.*easier for English.*Q1.*Q7", text_of(app))
    assert "Points on the bundle" in app.get("plotly_chart")[0].proto.spec
    widget(app.text_input, "Reason").set_value("A passage about sailing").run()
    click(app, "Remove")
    review = app.session_state.review
    assert list(review.tests[0].removed) == ["Q1", "Q7"]
    assert re.search(
        r"Bundle Sea: Remove.*for Q1, Q7.*Without all of these", words(meeting.finalize(review, "C"))
    )
    assert [each.item for each in packet.to_discuss(review)][:3] == ["Q1", "Q7", "Q15"]
    assert "Removed with Bundle Sea Q7" in words(review)
    assert list(decide(review, "Q7").tests[0].removed) == ["Q1"]
    with pytest.raises(difcore.InputError, match="Undo that decision"):
        review.with_plan(TEST.id, replace(TEST.plan, bundles={"Sea": ("Q2",)}))


def test_a_bundle_is_replaced_or_deleted_only_when_asked():
    app = open_page("flagged", EXAMPLE.with_plan(TEST.id, replace(TEST.plan, bundles={"Data": ("Q1", "Q2")})))
    click(app, "Add 3 bundles")
    assert app.session_state.review.tests[0].plan.bundles["Data"] == ("Q1", "Q2")
    click(app, "Replace 1 bundle")
    widget(app.selectbox, "The bundle").set_value("Data").run()
    assert len(app.session_state.review.tests[0].plan.bundles["Data"]) > 2
    click(app, "Delete Data")
    assert list(app.session_state.review.tests[0].plan.bundles) == ["Number", "Geometry", "Algebra"]


def test_backing_out_of_a_change_keeps_the_votes():
    app = on_stage(decide(EXAMPLE, "Q7", reason="fair", votes={"keep": 5}))
    for label in ("Previous", "Remove", "Keep"):
        click(app, label)
    assert [each.grounds.votes for each in entry(app.session_state.review, "Q7").history] == [{"keep": 5}]
    assert widget(app.number_input, "For keep").value == 5


def test_an_amendment_stays_once_the_page_was_left():
    app = on_stage(meeting.finalize(decide(EXAMPLE, "Q7", reason="one"), "Chair"))
    click(app, "Previous")
    for reason in ("two", "one"):
        widget(app.text_input, "Reason").set_value(reason).run()
        go(go(app, "report"), "meeting")
    assert [each.grounds.reason for each in entry(app.session_state.review, "Q7").history] == [
        "one",
        "two",
        "one",
    ]


def test_another_yes_or_no_column_is_no_renaming():
    def asking(column, codes):
        grouping = replace(TEST.responses.groupings["gender"], labels=("No", "Yes"), codes=codes)
        return Test.of(
            "T", replace(TEST.responses, groupings={column: grouping}), Plan((Pair(column, "No", "Yes"),)), ""
        )

    language, gender = (own.codes for own in TEST.responses.groupings.values())
    test = asking("ell", language)
    assert test.renamed_columns(asking("iep", gender).responses.groupings) == {}
    assert test.renamed_columns(asking("ELL", language).responses.groupings) == {"ell": "ELL"}
