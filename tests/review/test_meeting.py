from dataclasses import replace

import numpy as np
import pytest

from difcore import PRESETS, InputError, Settings
from difcore.stats.agreement import Share
from pages.review import meeting
from pages.review.agenda import agenda, progress
from pages.review.cases import cases, verdict_changes
from pages.review.decisions import Grounds
from pages.review.file import to_bytes
from pages.review.model import Agenda, Test
from tests.ratings import entry_for


def names(review):
    return [entry.item for entry in agenda(review)]


def entry(review, item):
    return entry_for(review, (review.tests[0].id, item))


def test_the_example_shows_what_it_should(example):
    language, gender = cases(example)
    favors = {item: language.comparison.rows[item]["favors"] for item in language.comparison.flagged}
    assert favors == {"Q7": "English", "Q15": "French", "Q22": "English", "Q31": "French"}
    assert [language.comparison.rows["Q31"][f"{name}_class"] for name in ("mh", "sibtest")] == ["A", "B"]
    assert gender.comparison.flagged == ("Q36",)


def test_the_agenda_is_worst_first_and_bends_to_the_chair(example):
    assert names(example) == ["Q7", "Q15", "Q36", "Q22", "Q31"]
    first, added, skipped = (entry(example, item).key for item in ("Q31", "Q2", "Q15"))
    changed = replace(example, agenda=Agenda((cases(example)[1].key,), (first,), (added,), (skipped,)))
    assert names(changed) == ["Q31", "Q7", "Q15", "Q22", "Q2"]
    assert progress(agenda(changed)) == Share(0, 4)


def test_an_item_comes_once_with_every_comparison_that_flagged_it(example):
    test = example.tests[0]
    twice = replace(
        test.responses, groupings=dict.fromkeys(["language", "gender"], test.responses.groupings["language"])
    )
    pairs = tuple(replace(test.plan.pairs[0], group=group) for group in twice.groupings)
    review = example.with_test(test.id, responses=twice, plan=replace(test.plan, pairs=pairs))
    assert [(each.item, len(each.flagged_in)) for each in agenda(review)] == [
        ("Q7", 2),
        ("Q15", 2),
        ("Q22", 2),
        ("Q31", 2),
    ]


def test_decisions_are_appended_and_undone(example):
    review = example
    for outcome in ("defer", "revise"):
        review = meeting.decide(
            review, entry(review, "Q7"), outcome, Grounds(reason="why", wording="milliard")
        )
    review = meeting.undo(review, entry(review, "Q7"))
    found = entry(review, "Q7")
    assert [(each.outcome, each.grounds.wording) for each in found.history] == [
        ("defer", ""),
        ("revise", "milliard"),
        ("undo", ""),
    ]
    assert (found.decision.outcome, found.decision.entered_by) == ("defer", "Chair")
    assert (
        found.decision.figures[0].numbers["mh_delta"] == cases(example)[0].comparison.rows["Q7"]["mh_delta"]
    )
    assert entry(meeting.undo(review, found), "Q7").decision is None


def test_settings_lock_and_a_changed_result_marks_its_decision(example):
    review = example
    for item in ("Q7", "Q31"):
        review = meeting.decide(review, entry(review, item), "keep", Grounds())
    with pytest.raises(InputError, match="locked"):
        review.with_settings(PRESETS["ets"])
    stricter = review.unlock("a trial").with_settings(Settings(sibtest_b=0.088, lr_b=0.07))
    assert [(event.kind, event.detail) for event in stricter.events] == [("unlocked", "a trial")]
    assert [(change.item, change.before, change.after) for change in verdict_changes(review, stricter)] == [
        ("Q31", "flagged", "clear")
    ]
    marked = {each.item: each.on_earlier_results(each.decision) for each in agenda(stricter) if each.decision}
    assert marked == {"Q7": False, "Q31": True}


def test_replacing_data_keeps_content_and_decisions(example):
    review = meeting.decide(example, entry(example, "Q7"), "remove", Grounds(reason="false friend"))
    test = review.tests[0]
    kept = np.arange(40) != 6
    items = tuple(np.array(test.source.items)[kept].tolist())
    data = replace(
        test.responses, items=items, scores=test.responses.scores[kept], lowest_scores=(0,) * 39, choices=None
    )
    replaced = review.replace_data(test.id, Test.of("other", data, test.plan, "corrected.csv"))
    assert replaced.tests[0].content == test.content
    assert ("Q7", "flagged", "") in [
        (each.item, each.before, each.after) for each in verdict_changes(review, replaced)
    ]
    gone = agenda(replaced)[-1]
    assert (gone.item, gone.decision.grounds.reason, gone.on_earlier_results(gone.decision)) == (
        "Q7",
        "false friend",
        True,
    )
    with pytest.raises(InputError, match="recorded decisions"):
        replaced.add_test(replace(test, id="second")).remove_test(test.id)


def test_the_first_expectation_stands_and_is_scored(example):
    review, case = example, cases(example)[0]
    for item, favors in (("Q7", "English"), ("Q15", ""), ("Q15", "French"), ("Q2", ""), ("Q3", "")):
        review = meeting.expect(review, case, item, favors)
    assert meeting.expectations_met(review) == Share(2, 3)  # Q3 is inconclusive


def test_a_withdrawn_expectation_is_not_scored_and_a_late_one_is_not_asked_for(example):
    review = meeting.undo(meeting.expect(example, cases(example)[0], "Q7", "French"), entry(example, "Q7"))
    assert (meeting.expectations_met(review), entry(review, "Q7").statistics_seen) == (Share(0, 0), True)
    assert entry(meeting.decide(review, entry(review, "Q15"), "keep", Grounds()), "Q15").statistics_seen


def test_a_repeat_is_ignored_and_undo_brings_back_the_earlier_reason(example):
    review = example
    for outcome, reason in (("keep", "first"), ("keep", "first"), ("remove", "second")):
        review = meeting.decide(review, entry(review, "Q7"), outcome, Grounds(reason=reason))
    found = entry(meeting.undo(review, entry(review, "Q7")), "Q7")
    assert [each.outcome for each in found.history] == ["keep", "remove", "undo"]
    assert (found.draft.reason, found.unrecorded) == ("first", False)


def test_the_lock_covers_the_anchor(example):
    review = meeting.decide(example, entry(example, "Q7"), "keep", Grounds())
    test = review.tests[0]
    narrower = replace(test.plan, not_in_anchor=("Q1",))
    with pytest.raises(InputError, match="locked"):
        review.with_plan(test.id, narrower)
    with pytest.raises(InputError, match="locked"):
        review.replace_data(test.id, replace(test, plan=narrower))


def test_removed_content_leaves_the_finalized_minutes_too(example):
    final = meeting.finalize(example, "Chair")
    assert b"font un billion" in to_bytes(final)
    assert b"font un billion" not in to_bytes(final.without_content(final.tests[0].id, ["Q7"]))


def test_a_new_comparison_that_flags_a_decided_item_outdates_the_decision(example):
    (test,), key = example.tests, (example.tests[0].id, "Q36")
    one = example.with_plan(test.id, replace(test.plan, pairs=test.plan.pairs[:1]))
    decided = meeting.decide(one, entry_for(one, key), "keep", Grounds())
    assert not entry_for(decided, key).outdated
    assert entry_for(decided.with_plan(test.id, test.plan), key).outdated


def test_a_change_of_anchor_is_analysed_anew(example):
    (test,) = example.tests
    changed = example.with_plan(test.id, replace(test.plan, not_in_anchor=("Q1",)))
    assert [cases(each)[0].comparison.rows["Q1"]["in_matching_score"] for each in (example, changed)] == [
        True,
        False,
    ]
