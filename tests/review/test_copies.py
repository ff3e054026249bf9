"""What is handed out gives no one's answers away. These tests try to rebuild them."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from difcore import InputError, Settings
from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.stats.counts import Counts, Moments
from difcore.stats.plan import Pair, Plan
from pages.reports.packet import packet
from pages.review import meeting
from pages.review.cases import cases, remainder
from pages.review.copies import reviewers_copy
from pages.review.example import example_review
from pages.review.file import ReviewFile, to_bytes
from pages.review.model import Agenda, Review, Test
from tests.pages.driver import open_page, saved, text_of
from tests.pages.reviews import review_of
from tests.review.test_format_1 import copied
from tests.simulated import in_booklets, read, responses

ONE_SCORE = Settings(purify="none", ability_check=False, strict_minimums=False)  # the easiest to attack


def handed_out(review):
    return ReviewFile(saved(reviewers_copy(review))).load()


def within(value):
    yield value
    parts = vars(value).values() if hasattr(value, "__dataclass_fields__") else value
    for part in parts if isinstance(parts, tuple | type({}.values())) else ():
        yield from within(part)


def profiles(review, items, width):
    """For each band of each group, and for the whole group: its mean on each item."""
    for case, group in product(cases(review), (0, 1)):
        curves = [case.counted.curves(item, width) for item in items]
        yield np.array([case.counted.difficulty_and_discrimination(item)[0, group] for item in items])
        for band in range(min(len(each.score) for each in curves)):
            yield np.array([each.mean[group, band] for each in curves])


def rebuilt(review, frame, items, width=None):
    """The rows that one band, or the difference of two that are one person apart, spells out."""
    means = np.array([each for each in profiles(review, items, width) if not np.isnan(each).any()])
    guesses = {bytes(each > 0.5) for each in means}
    for size in range(2, 80):
        guesses |= set(map(bytes, (size * means[:, None] - (size - 1) * means > 0.5).reshape(-1, len(items))))
    rows = Counter(bytes(row == 1) for row in frame[items].dropna().to_numpy())
    # Nearly all right or all wrong can be guessed without any data.
    return [row for row in rows if row in guesses and rows[row] < 5 and 0.2 < np.mean(list(row)) < 0.8]


def weighted():
    frame = responses((400, 30), 50).assign(w=np.random.default_rng(1).lognormal(0, 0.6, 430))
    return review_of(frame, weight="w"), frame, 1


def in_three_booklets():
    frame = in_booklets(responses((150, 150), 90))
    return review_of(frame, blank="not-presented"), frame.dropna(axis=1, subset=[0]), 1


def twin_columns():
    """The same groups twice, but for one examinee of middling ability."""
    frame = responses((300, 60), 50)
    lone = frame[frame.group == "F"].filter(regex="^Q").sum(axis=1).sort_values().index[30]
    frame["twin"] = frame.group.mask(frame.index == lone, "Other")
    data = read(frame, Recipe(items="Q*", group=("group", "twin")))
    plan = Plan((Pair("group", "R", "F"), Pair("twin", "R", "F")))
    return Review("Review", (Test.of("Test", data, plan, "responses.csv"),)), frame, 8


@pytest.mark.parametrize("design", [weighted, in_three_booklets, twin_columns])
def test_rows_can_be_rebuilt_from_the_analysts_curves_and_not_from_a_copys(design):
    review, frame, width = design()
    review, items = review.with_settings(ONE_SCORE), list(frame.filter(regex="^Q"))
    if design is in_three_booklets:
        items = items[::2]  # those of one block were seen by the same examinees
    assert rebuilt(review, frame, items, width)
    sketched = tuple(case.counted.to_hand_out() for case in cases(review))
    assert rebuilt(review.with_test(review.tests[0].id, responses=None, stored=sketched), frame, items) == []


def test_there_is_no_copy_where_the_statistics_themselves_would_tell():
    few = review_of(responses((300, 4))).with_settings(Settings(min_group=2))
    for review, why in ((twin_columns()[0], "but for 1 of the examinees"), (few, "fewer than five")):
        with pytest.raises(InputError, match=why):
            reviewers_copy(review)
        assert why in text_of(open_page("data", review))


def test_the_rows_of_timss_are_hit_no_more_often_than_rows_that_were_never_analyzed(shared):
    """A booklet has so few items that some of the many guesses are right by luck."""
    frame = pd.read_csv(shared / "data" / "timss_booklets.csv")
    halves = frame[::2], frame[1::2]
    copy = handed_out(review_of(halves[0], "female", "0", "M*", weight="TOTWGT", blank="not-presented"))
    analyzed, others = (
        sum(
            len(rebuilt(copy, own, list(own.filter(regex="^M").dropna(axis=1))))
            for _, own in half.groupby("IDBOOK")
        )
        for half in halves
    )
    assert analyzed <= others + 2


@pytest.mark.parametrize("old", [None, "1-whole", "1-copy"])
def test_a_copy_holds_no_count_table_and_no_small_band(old, tmp_path):
    example = example_review()
    test = example.tests[0]
    review = meeting.finalize(
        example.with_plan(test.id, replace(test.plan, bundles={"B": ("Q1", "Q2")})), "Chair"
    )
    copy = handed_out(ReviewFile(copied(old, tmp_path / "old")).load() if old else review)
    assert copy.filed
    assert [each for each in within(copy) if isinstance(each, Counts | Moments)] == []
    for findings in (case.findings for each in (copy, copy.filed) for case in cases(each)):
        assert findings.options is findings.totals.shares is None
    for case in cases(copy):
        curves = [case.findings.sketches.get(subject) for subject in case.findings.sketches.subjects]
        assert all((each.people >= 10).all() and (each.people % 5 == 0).all() for each in curves)
    assert old or (cases(copy)[0].findings.wrong_options("Q7") and cases(copy)[0].findings.bundle_curves("B"))


@pytest.mark.parametrize(("sizes", "categories"), [((3000, 2000), 2), ((400, 60), 2), ((500, 500), 4)])
def test_a_sketch_is_within_one_answer_of_its_bands_mean(sizes, categories):
    frame = responses(sizes, 20, gap=0, categories=categories)
    review = review_of(frame).with_settings(ONE_SCORE)
    curves, total = cases(handed_out(review))[0].findings.curves("Q3"), frame.filter(regex="^Q").sum(axis=1)
    shared = total.isin({*total[frame.group == "R"]} & {*total[frame.group == "F"]})
    assert 2 <= len(curves.score) <= 12
    for band, (first, last) in enumerate(zip(curves.first, curves.last, strict=True)):
        reference, focal = (
            frame.Q3[shared & total.between(first, last) & (frame.group == each)] for each in "RF"
        )
        matched = total[focal.index].map(reference.groupby(total).mean()).mean()
        assert (curves.people[:, band] <= [len(reference), len(focal)]).all()
        allowed = (categories - 1) / np.minimum(curves.people[:, band] - 1, 200) + 0.005
        assert (np.abs(curves.mean[:, band] - [matched, focal.mean()]) <= allowed).all()


@pytest.mark.parametrize("size", [1, 4])
def test_nothing_describes_a_group_of_under_five(size):
    frame = responses((300, size))
    frame.loc[300, "Q1"] = np.nan
    copy = handed_out(meeting.finalize(review_of(frame, blank="omitted"), "Chair"))
    findings, filed = (cases(each)[0].findings for each in (copy, copy.filed))
    assert len(findings.curves("Q1").score) == 0
    assert np.isnan(findings.kept_figures).all(axis=(0, 1)).tolist() == [False, True]
    for each in (findings, filed):
        assert np.isnan([*each.omit_rates[:, 1], each.totals.mean[1], each.totals.sd[1]]).all()


def test_the_packets_hover_text_has_no_small_cell():
    review = weighted()[0].with_settings(ONE_SCORE)
    report = packet(replace(review, agenda=Agenda(added=((review.tests[0].id, "Q1"),))))
    assert min(map(int, re.findall(r"among (\d+)", report))) >= 5


def test_pass_rates_that_hang_on_a_few_examinees_stay_out():
    def rates(sizes):
        review = review_of(responses(sizes, 30))
        test = review.tests[0]
        copy = handed_out(review.with_plan(test.id, replace(test.plan, cut_score=18)))
        return [remainder(cases(copy)[0], items).pass_rates[1] for items in ((), ["Q1"])]

    assert np.isnan(rates((300, 40))).tolist() == [False, True]
    assert not np.isnan(rates((2000, 2000))).any()


def test_a_copy_names_no_examinee_that_was_left_out():
    frame = responses().assign(id=[f"P-{row:04}" for row in range(900)])
    review = review_of(frame, leave_out={"id": ("P-0042",)})
    test = review.tests[0]
    review = review.with_test(
        test.id, source=replace(test.source, recipe=Recipe(leave_out={"id": ("P-0042",)}))
    )
    assert test.source.left_out == ((Note("excluded", column="id"), 1),)
    assert [b"P-0042" in to_bytes(each) for each in (review, reviewers_copy(review))] == [True, False]
