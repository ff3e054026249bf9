"""Nothing in the blind packet tells the flagged items from the others."""

import re
from dataclasses import replace
from hashlib import sha256

import pytest

from pages.reports import packet
from pages.reports.blinding import blinded
from pages.review.cases import cases
from pages.review.content.model import Image, ItemContent, Version
from pages.review.model import Agenda, Sitting
from pages.review.rating_files import public_id
from tests.pages.driver import open_page, text_of
from tests.pages.test_reports import EXAMPLE, TEST, pages_of, simulated

FLAGGED = {"Q7", "Q15", "Q22", "Q31", "Q36"}
ENGLISH, FRENCH = "language=English", "language=French"
PLAIN = Version(text="Which?", options=("a", "b"))
BOTH = ItemContent({ENGLISH: PLAIN, FRENCH: PLAIN})


def shapes(review):
    """The different sources that pages have, once the item's own name, id and number are taken out."""
    sections = re.findall('<section class="page".*?</section>', packet.blind_packet(review), re.DOTALL)
    assert len(sections) == 10
    return {re.sub(r'Q\d+|data-id="\w+"|\d+ of 10', "", each) for each in sections}


def with_content(flagged, others):
    return EXAMPLE.with_test(
        TEST.id, content={item: flagged if item in FLAGGED else others for item in TEST.source.items}
    )


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (BOTH, ItemContent({ENGLISH: PLAIN})),
        (BOTH, ItemContent({"": PLAIN})),
        (BOTH, ItemContent({FRENCH: PLAIN, ENGLISH: PLAIN})),
        (ItemContent({"": PLAIN, FRENCH: PLAIN}), ItemContent({"": PLAIN})),
        (BOTH, replace(BOTH, area="Algebra")),
        *(
            (BOTH, ItemContent({ENGLISH: PLAIN, FRENCH: replace(PLAIN, **more)}))
            for more in (
                {"image": Image("image/png", b"1")},
                {"key": "A"},
                {"passage": "Once"},
                {"back_translation": "What?"},
            )
        ),
    ],
)
def test_what_only_one_kind_of_item_has_is_held_back(one, other, swapped):
    (shape,) = shapes(with_content(*((other, one) if swapped else (one, other))))
    assert "Which?" in shape


def test_the_analyst_is_told_what_was_held_back_and_the_reader_that_something_was():
    review = with_content(BOTH, ItemContent({ENGLISH: PLAIN}))
    assert re.search(r"Held back.*French question \(none for Q\d+", text_of(open_page("report", review)))
    assert packet.blind_packet(review).count("Not all of each item is shown") == 10
    assert "Not all of each item" not in packet.blind_packet(EXAMPLE)


def test_the_ids_do_not_show_how_the_others_were_drawn():
    report = packet.blind_packet(EXAMPLE)
    assert TEST.id not in report
    assert not any(
        sha256(f"{TEST.id}{item}".encode()).hexdigest()[:8] in report for item in TEST.source.items
    )
    assert re.findall(r'data-results="(.*?)"', report) == [""] * 10
    assert re.findall(r'"page" data-id="(\w+)"', report) == [
        public_id(TEST, item) for item in pages_of(report)
    ]


def test_a_test_with_no_flag_has_as_many_items_as_one_with_some():
    review = (
        replace(EXAMPLE, tests=()).add_test(simulated(harder=(), size=2000)).add_test(simulated(size=2000))
    )
    assert [(len(each.entries), each.mixed_in) for each in blinded(review)] == [(6, 6), (6, 5)]


def test_a_sitting_for_one_content_area_gets_the_others_from_that_area():
    sitting = Sitting("Shapes", areas=("Geometry",))
    report = packet.blind_packet(replace(EXAMPLE, agenda=Agenda(sittings=(sitting,))), sitting)
    assert {TEST.content[item].area for item in pages_of(report)} == {"Geometry"}


def test_two_sittings_packets_ask_the_same_and_their_difference_is_mixed_too():
    sittings = tuple(Sitting(case.pair.group, comparisons=(case.key,)) for case in cases(EXAMPLE))
    review = replace(EXAMPLE, agenda=Agenda(sittings=sittings))
    reports = [packet.blind_packet(review, sitting) for sitting in (*sittings, None)]
    language, gender, whole = ({*pages_of(report)} for report in reports)
    for apart in (language - gender, gender - language, whole - language):
        assert 0 < len(apart & FLAGGED) <= len(apart) / 2
    assert len({frozenset(re.findall(r'radio" name="(\w+)"', report)) for report in reports}) == 1
