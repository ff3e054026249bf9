"""Stored results, field-test items, items with a past, and the table of classes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from difcore import PRESETS, InputError
from difcore.methods import MH, SIBTEST
from difcore.reading.source import Source
from difcore.stats.classification import classification
from pages.components.place import short_id
from pages.loading.files import propose_keys, propose_matches
from pages.reports import minutes, packet
from pages.review import analyses, meeting, past
from pages.review.agenda import agenda
from pages.review.analyses import analyzed
from pages.review.cases import cases, remainder
from pages.review.content.delivery import read_content
from pages.review.content.merge import with_statuses
from pages.review.content.model import ItemContent, Version
from pages.review.copies import reviewers_copy
from pages.review.decisions import Grounds, now
from pages.review.example import example_review
from pages.review.file import ReviewFile, from_bytes, to_bytes
from pages.review.model import Agenda, Review
from pages.text import classification as table
from pages.text import wording
from tests.pages.driver import go, open_page, saved, text_of, widget
from tests.pages.reviews import review_of
from tests.pages.test_reports import EXAMPLE, TEST, decide, simulated, words
from tests.ratings import entry_for
from tests.simulated import in_booklets, responses


def with_plan(review, **changes):
    test = review.tests[0]
    return review.with_plan(test.id, replace(test.plan, **changes))


@pytest.mark.parametrize(
    "review",
    [
        with_plan(EXAMPLE, bundles={"B": ("Q1", "Q7")}),
        review_of(in_booklets(responses(harder={1: 1})), blank="not-presented", bundles={"B": ("Q1",)}),
        review_of(responses(categories=3), match="ability", match_reliability=0.9, bundles={"B": ("Q1",)}),
        review_of(responses(items=220), bundles={"B": ("Q1",)}),
    ],
)
def test_a_saved_review_opens_without_analysis_and_draws_the_same(review, monkeypatch):
    path, fresh = saved(analyzed(review)), cases(review)[0]
    monkeypatch.setattr(analyses, "findings_of", None)
    stored = cases(ReviewFile(path).load())[0]
    pd.testing.assert_frame_equal(stored.comparison.table, fresh.comparison.table)
    np.testing.assert_array_equal(
        stored.counted.comparison.counts.weight, fresh.counted.comparison.counts.weight
    )
    np.testing.assert_array_equal(*(each.counted.bundle_curves("B", 1).mean for each in (stored, fresh)))
    assert stored.counted.wrong_options("Q7", 1).keys() == fresh.counted.wrong_options("Q7", 1).keys()


def test_stored_results_are_not_taken_once_anything_under_them_has_changed(monkeypatch):
    review = from_bytes(to_bytes(analyzed(Review("R", (simulated(),)))))
    test = review.tests[0]
    changed = (
        review.with_settings(PRESETS["ets"]),
        with_plan(review, field_test=("I1",)),
        with_plan(review, bundles={"B": ("I1",)}),
        review.replace_data(test.id, simulated(harder=(3,))),
    )
    assert [
        cases(each)[0].findings is test.stored[0] for each in (with_plan(review, cut_score=3), *changed)
    ] == [True, *[False] * 4]
    monkeypatch.setattr(analyses, "__version__", "later")
    assert cases(replace(review))[0].findings is not test.stored[0]


def test_field_test_items_are_analyzed_and_counted_apart():
    review = with_plan(EXAMPLE, field_test=("Q1", "Q7"))
    case, kept_out = cases(review)[0], cases(with_plan(EXAMPLE, not_in_anchor=("Q1", "Q7")))[0]
    pd.testing.assert_frame_equal(case.comparison.table, kept_out.comparison.table)
    assert re.fullmatch(r"3 of 38 items need a look.* Field test: 1 of 2 is flagged\.", wording.summary(case))
    assert (remainder(case, ()).maximum, remainder(case, ["Q7"]).maximum) == (38, 38)
    assert "Q7" not in case.findings.net_effect.items
    assert table.to_read([case])[["Test", "Items", "C for reference"]].to_numpy().tolist() == [
        ["Mathematics", "38", "1"],
        ["Mathematics (field test)", "2", "1"],
    ]
    assert "2 of 40 items" in text_of(open_page("flagged", review, status="field"))
    assert "Status" not in [each.label for each in open_page("flagged", EXAMPLE).multiselect]
    assert ["field-test item" in build(review) for build in (packet.packet, packet.blind_packet)] == [
        True,
        False,
    ]
    with pytest.raises(InputError, match="locked"):
        with_plan(decide(review, "Q7", "keep"), field_test=())


def test_the_table_of_classes_counts_each_item_once_under_the_group_it_favours():
    results = cases(EXAMPLE)[0].comparison
    rows, frame = results.rows.values(), results.table
    found = classification(rows)
    assert {cell: count for cell, count in found.items() if count} == {
        "A": 36,
        "B focal": 1,
        "C reference": 2,
        "C focal": 1,
    }
    for method, easier in ((MH, frame.mh_delta > 0), (SIBTEST, frame.sibtest_beta < 0)):
        letters, found = frame[f"{method.name}_class"], classification(rows, method)
        assert sum(found.values()) == 40
        for letter in "BC":
            assert (found[f"{letter} focal"], found[f"{letter} reference"]) == tuple(
                ((letters == letter) & side).sum() for side in (easier, ~easier)
            )


def last_year():
    review = decide(
        decide(replace(EXAMPLE, title="2026"), "Q7", "keep", Grounds(reason="Part of the skill")),
        "Q15",
        "revise",
    )
    return decide(decide(review, "Q22", "keep", Grounds(reason="Chance")), "Q31", "keep", Grounds())


def paired(review, earlier):
    return list(past.pairings(review, earlier, past.likely_tests(review, earlier)))


def test_items_are_paired_by_id_or_name_and_only_evidence_ticks_them():
    def having(review, **content):
        test = review.tests[0]
        return review.with_test(test.id, content={**test.content, **content})

    earlier = having(EXAMPLE, Q7=ItemContent(id="m-17"), Q2=ItemContent(id="M-2"))
    new = ItemContent({"": Version(text="Another")})
    today = having(
        example_review(), Q1=ItemContent(id="M-17"), Q2=ItemContent(id="M-99"), Q3=new, Q4=ItemContent()
    )
    found = {each.item: (each.earlier.item, each.is_likely) for each in paired(today, earlier)}
    assert [found.get(f"Q{number}") for number in range(1, 6)] == [
        ("Q7", True),
        None,
        ("Q3", False),
        ("Q4", False),
        ("Q5", True),
    ]


def test_the_past_shows_wherever_the_statistics_do_and_carries_on():
    earlier, today = (
        from_bytes(to_bytes(reviewers_copy(last_year()))),
        replace(example_review(), title="2027", recorder="R"),
    )
    review = ReviewFile(saved(past.with_past(today, earlier, paired(today, earlier)))).load()
    said = (
        f"Earlier, in “2026” ({now().year}): easier for English (21 in 100; MH C, SIBTEST C, LR C). "
        "Keep: “Part of the skill”."
    )
    slide = {"meeting": short_id(review.tests[0].id, "Q7")}
    assert said in words(packet.packet(review))
    assert said in text_of(open_page("item", review)) and said in text_of(
        open_page("meeting", review, **slide)
    )
    assert "2026" not in words(packet.blind_packet(review))
    assert "Earlier, in" not in text_of(open_page("meeting", replace(review, blind=True), **slide))

    review, later = decide(review, "Q7", "remove"), example_review()
    for _ in range(2):
        later = past.with_past(later, review, paired(later, review))
    assert [(each.review, each.outcome) for each in later.tests[0].past["Q7"]] == [
        ("2027", "remove"),
        ("2026", "keep"),
    ]
    assert not entry_for(later, (later.tests[0].id, "Q7")).kept_and_no_worse
    assert past.without_past(later, {review.tests[0].id, TEST.id}).tests[0].past == {}


def test_only_items_that_were_kept_and_are_no_worse_are_set_aside():
    today, earlier = replace(example_review(), recorder="R"), last_year()
    review = past.with_past(today, earlier, paired(today, earlier))
    test = review.tests[0]

    def once(item, **changes):
        (own,) = test.past[item]
        return {item: (replace(own, results=(replace(own.results[0], **changes),)),)}

    smaller, other_way = once("Q22", letters={"mh": "B"}), once("Q31", favors="English")
    review = replace(
        review.with_test(test.id, past={**test.past, **smaller, **other_way}), agenda=Agenda(set_aside=True)
    )
    assert [entry.item for entry in agenda(review) if entry.skipped] == ["Q7"]
    grown = review.with_test(test.id, past=once("Q7", gap=0.12))  # to 21 in 100, and C both times
    assert not any(entry.skipped for entry in agenda(grown))
    text = words(minutes.minutes(review))
    assert "5 items, 4 still open" in text and "no worse now Mathematics: Q7" in text
    assert "Keep: “Part of the skill”" in text
    assert "4 items, 0 decided. Set aside: 1 more." in text_of(open_page("overview", review))
    assert all(
        each.is_likely
        for each in past.pairings(review.with_test(test.id, content={}), earlier, {test.id: TEST.id})
    )
    app = open_page("meeting", review)
    widget(app.button, "Include").click().run()
    assert not any(entry.skipped for entry in agenda(app.session_state.review))


def test_the_minutes_put_the_record_first_and_start_no_trust_check(monkeypatch):
    review = Review("R", (simulated(harder=(0, 1), size=640),), recorder="R")
    review = meeting.keep_all(review, agenda(review), "Both fair")
    with monkeypatch.context() as patch:
        patch.setattr(analyses, "trust_of", None)
        short, whole = (words(minutes.minutes(review, appendices=own)) for own in ((), minutes.APPENDICES))
    assert whole.startswith(short) and "Appendix" not in short and whole.count("Appendix") == 4
    assert re.search(
        r"Decisions .*I\d, I\d Keep Both fair .*Items by class .*Science North South 640 640 12 10", short
    )
    assert "In simulated tests" not in whole

    path = saved(review)
    widget(open_page("report", review=path.stem).button, "Run the trust check").click().run()
    monkeypatch.setattr(analyses, "_checks", {})
    stored = ReviewFile(path).load()
    assert "In simulated tests" in minutes.minutes(stored)
    assert "In simulated tests" not in minutes.minutes(stored.unlock("").with_settings(PRESETS["ets"]))


def test_the_overview_counts_flags_and_decisions():
    app = go(open_page("data", decide(EXAMPLE, "Q7", "keep")), "overview")
    assert "1 test and 2 comparisons. On the agenda: 5 items, 1 decided." in text_of(app)
    assert "Mathematics English French 1,500 1,100 40 36 0 1 2 1" in text_of(app)


def test_field_test_items_are_no_part_of_the_groups_total_scores():
    frame = responses()
    totals = cases(with_plan(review_of(frame), field_test=("Q1", "Q2", "Q3")))[0].counted.totals
    scores = frame[frame.group == "F"].filter(regex="^Q").iloc[:, 3:]
    alpha = 9 / 8 * (1 - scores.var().sum() / scores.sum(axis=1).var())
    assert (totals.mean[1], totals.reliability[1], totals.shares.shape[1]) == pytest.approx(
        (scores.sum(axis=1).mean(), alpha, 10)
    )


def test_only_words_mark_a_field_test_item_under_status():
    table = b"Item,Status,Pretest\nQ1,1,\nQ2,Field test,\nQ3,,1\n"
    delivery = read_content(TEST, [Source("items.csv", table)])
    assert (with_statuses(TEST, delivery.pieces).field_test, len(delivery.notes)) == (("Q2", "Q3"), 1)


def test_the_same_scores_as_letters_bring_their_options():
    plain = replace(TEST, responses=replace(TEST.responses, choices=None))
    review = analyzed(replace(EXAMPLE, tests=(plain,)))
    assert [
        bool(cases(each)[0].counted.wrong_options("Q7"))
        for each in (review, review.replace_data(TEST.id, TEST))
    ] == [False, True]


def test_the_past_is_the_latest_decision_on_the_same_item_with_the_letters_of_its_time():
    def form(name, text, **more):
        content = {"I0": ItemContent({"": Version(text=text)}, id="101")}
        return replace(simulated(**more), name=name, content=content)

    earlier = Review("2026", (form("A", "Sum?"), form("B", "Sum?"), form("Reading", "Who?")), recorder="R")
    for test, outcome in zip(
        [earlier.tests[at] for at in (1, 0, 2)], ("keep", "remove", "keep"), strict=True
    ):
        earlier = meeting.decide(earlier, entry_for(earlier, (test.id, "I0")), outcome, Grounds(reason="x"))
    today = Review("2027", (form("B", "Sum?"), form("C", "Another?")))
    first, second = (each for each in paired(today, earlier) if each.by_id)
    assert (first.earlier.decision.outcome, first.is_likely, second.is_likely) == ("remove", True, False)

    clean = decide(Review("2026", (form("A", "Sum?", harder=()),), recorder="R"), "I0", "keep")
    outdated, today = clean.replace_data(clean.tests[0].id, simulated()), Review("2027", (form("A", "Sum?"),))
    (entry,) = agenda(past.with_past(today, outdated, paired(today, outdated)))
    assert entry.past[0].outcome == "keep" and not entry.kept_and_no_worse


def test_files_are_matched_by_what_their_names_say_and_never_by_a_near_miss():
    wanted = ["math6_2026.csv", "Math 6 key.csv", "math8_2026.csv", "g6/responses.csv", "g7/responses.csv"]
    present = ["Math06 2027.xlsx", "math6_answer_key.csv", "math7_2027.csv", "responses.csv"]
    assert propose_matches(wanted, present) == dict(zip(wanted[:2], present, strict=False))
    data = responses().to_csv(index=False).encode()
    files = Source("math6.csv", data), Source("math7.csv", data), Source("math7_key.csv", b"item,key\nQ1,A\n")
    assert propose_keys(files) == ({files[0]: None, files[1]: files[2]}, [])
