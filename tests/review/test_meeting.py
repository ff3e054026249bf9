from dataclasses import replace

import numpy as np
import pytest

from difcore import PRESETS, InputError, Settings
from difcore.agreement import Share
from difcore.review import meeting
from difcore.review.cases import cases, verdict_changes
from difcore.review.decisions import Grounds
from difcore.review.model import Agenda, Test


def names(review):
    return [entry.item for entry in meeting.agenda(review)]


def entry(review, item):
    return meeting.entry_for(review, (review.tests[0].id, item))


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
    assert meeting.progress(meeting.agenda(changed)) == Share(0, 4)


def test_an_item_comes_once_with_every_comparison_that_flagged_it(example):
    test = example.tests[0]
    twice = replace(
        test.responses, groupings=dict.fromkeys(["language", "gender"], test.responses.groupings["language"])
    )
    pairs = tuple(replace(test.plan.pairs[0], group=group) for group in twice.groupings)
    review = example.with_test(test.id, responses=twice, plan=replace(test.plan, pairs=pairs))
    assert [(each.item, len(each.flagged_in)) for each in meeting.agenda(review)] == [
        ("Q7", 2),
        ("Q15", 2),
        ("Q22", 2),
        ("Q31", 2),
    ]


def test_decisions_are_appended_and_undone(example):
    review = example
    for outcome in ("defer", "revise"):
        review = meeting.decide(review, entry(review, "Q7"), outcome, Grounds(wording="milliard"))
    review = meeting.undo(review, entry(review, "Q7").key)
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
    assert entry(meeting.undo(review, found.key), "Q7").decision is None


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
    marked = {
        each.item: each.on_earlier_results(each.decision)
        for each in meeting.agenda(stricter)
        if each.decision
    }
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
    gone = meeting.agenda(replaced)[-1]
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
