import html
import json
import re
from dataclasses import replace

import numpy as np
import pytest

from difcore import PRESETS, Settings, __version__
from difcore.export import to_csv
from difcore.notes import Note
from difcore.reading.patterns import miskeys
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from difcore.responses import NOT_PRESENTED, Grouping, OutsideScore, Responses
from difcore.stats.plan import Pair, Plan
from pages.reports import blinding, decisions, methods, minutes, packet
from pages.reports.html import versions
from pages.review import meeting
from pages.review.agenda import agenda
from pages.review.cases import cases
from pages.review.content.delivery import read_content
from pages.review.content.merge import merge
from pages.review.content.model import ItemContent, Version
from pages.review.copies import reviewers_copy
from pages.review.decisions import Grounds
from pages.review.example import example_review
from pages.review.model import Agenda, Review, Test
from pages.text.wording import sentences
from tests.ratings import entry_for

EXAMPLE = replace(example_review(), recorder="The recorder", attendees=("The chair", "The translator"))
TEST = EXAMPLE.tests[0]
REPORTS = (packet.packet, packet.blind_packet, minutes.minutes)
REVISION = Grounds(
    "Translation", "A false friend", {"revise": 5, "keep": 1}, "French", "un milliard", "Unit 3"
)


def words(report):
    body = re.sub(r"<(script|style)\b.*?</\1>", "", report, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", re.sub("</?bdi>", "", body))).split())


def between(text, start, end):
    return text.split(start, 1)[1].split(end, 1)[0]


def pages_of(report):
    return re.findall(r"<h2[^>]*><bdi>(.*?)</bdi></h2>", report)


def decide(review, item, outcome, grounds=REVISION):
    return meeting.decide(review, entry_for(review, (review.tests[0].id, item)), outcome, grounds)


def undo(review, item):
    return meeting.undo(review, entry_for(review, (review.tests[0].id, item)))


def simulated(items=12, size=600, top=1, harder=(0,), labels=("North", "South"), names=None, **more):
    rng = np.random.default_rng(1)
    group = np.repeat(np.arange(2, dtype=np.int16), size)
    shift = 1.5 * np.isin(np.arange(items), harder)[:, None] * group
    scores = rng.binomial(top, 1 / (1 + np.exp(shift - 1.5 * rng.normal(size=2 * size)))).astype(np.int8)
    names = names or tuple(f"I{number}" for number in range(items))
    responses = Responses(names, scores, {"region": Grouping(labels, group)}, (0,) * items, **more)
    return Test.of("Science", responses, Plan((Pair("region", *labels),)), "science.csv")


def test_the_packet_follows_the_agenda():
    review = replace(EXAMPLE, agenda=Agenda(added=((TEST.id, "Q2"),), skipped=((TEST.id, "Q15"),)))
    report = packet.packet(review)
    assert pages_of(report) == ["Q7", "Q36", "Q22", "Q31", "Q2"]
    assert report.count('class="figure"') == 5
    for expected in ("Q7 is harder for French than for English", "font un billion", "Comments on Q7"):
        assert expected in words(report)


def test_the_blind_packet_mixes_items_in_test_order():
    items = pages_of(packet.blind_packet(EXAMPLE))
    assert items == sorted(items, key=TEST.source.items.index) == pages_of(packet.blind_packet(EXAMPLE))
    assert len(items) == 10
    assert set(pages_of(packet.packet(EXAMPLE))) < set(items)


def test_a_blind_page_is_the_same_whether_or_not_its_item_is_flagged():
    def by_item(review):
        report = re.sub(r">\d+ of \d+</span>", "", packet.blind_packet(review))
        assert "data-figure=" not in report
        return dict(
            zip(
                pages_of(report),
                re.findall('<section class="page".*?</section>', report, re.DOTALL),
                strict=True,
            )
        )

    flagged = by_item(EXAMPLE)
    nothing_flagged = Settings(methods=("mh",), mh_b=50, mh_c=50)
    added = Agenda(added=tuple((TEST.id, item) for item in flagged))
    assert flagged.items() <= by_item(replace(EXAMPLE, settings=nothing_flagged, agenda=added)).items()


def test_the_blind_packet_has_back_translations_for_all_items_or_none():
    assert "Translated back" not in packet.blind_packet(EXAMPLE)
    content = dict.fromkeys(TEST.source.items, TEST.content["Q7"])
    assert packet.blind_packet(EXAMPLE.with_test(TEST.id, content=content)).count("Translated back") == 10


def test_the_items_mixed_in_have_content_where_the_flagged_ones_do():
    def only(items):
        return EXAMPLE.with_test(TEST.id, content={item: TEST.content[item] for item in items})

    flagged = pages_of(packet.packet(EXAMPLE))
    enough = [*flagged, "Q1", "Q2", "Q3", "Q4", "Q5"]
    assert set(pages_of(packet.blind_packet(only(enough)))) == set(enough)
    assert ["one billion" in packet.blind_packet(only(items)) for items in (enough, flagged)] == [True, False]


def test_the_minutes_hold_the_whole_record():
    review = meeting.expect(EXAMPLE, cases(EXAMPLE)[0], "Q7", "English")
    review = meeting.expect(review, cases(EXAMPLE)[0], "Q15", "")
    review = undo(decide(review, "Q7", "keep", Grounds(reason="At first")), "Q7")
    review = decide(decide(review, "Q7", "revise"), "Q15", "defer").unlock("To try Holm")
    review = review.with_test(TEST.id, source=replace(TEST.source, left_out=((Note("totals"), 7),)))
    text = words(minutes.minutes(review))
    expected = (
        *("Draft minutes", "The chair, The translator", "Q7: Revise", "A false friend", "revise 5, keep 1"),
        *("un milliard", "Unit 3", "Keep (At first)", "Undone", "easier for English; MH C (Δ −2.60)"),
        *(
            "for 1 of the 2 items",
            "by The recorder: Settings unlocked (To try Holm)",
            "7 rows (a row of totals or means)",
        ),
        *(
            "On the test score",
            "Relative matching",
            "purify model",
        ),
        *(TEST.source.fingerprint, __version__, "Deferred Q15", "Q36 Not decided Boys and Girls"),
    )
    assert [each for each in expected if each not in text] == []
    assert "Signatures" not in text
    assert "Made on earlier results" not in text


def test_later_decisions_are_amendments_and_leave_the_finalized_ones_alone():
    final = meeting.finalize(decide(EXAMPLE, "Q7", "keep", Grounds(reason="Seems fine")), "Chair")
    later = decide(decide(final, "Q7", "remove", Grounds(reason="Second thoughts")), "Q15", "revise")
    body, amended = words(minutes.minutes(undo(later, "Q7"))).split("Signatures")
    assert "Q7* Keep" in body
    assert re.search(r"Not decided [Q\d, ]*Q15\*", body)
    assert "Second thoughts" not in body
    assert re.search(r"The chair Date.*Q7: Remove \d+ \w+ \d{4}.*Q15: Revise.*Q7: Undone.*this Keep", amended)


def test_finalized_minutes_keep_their_attendees_and_results():
    final = meeting.finalize(decide(EXAMPLE, "Q31", "keep"), "Chair")
    changed = replace(final.unlock("").with_settings(PRESETS["ets"]), attendees=("A latecomer",))
    body, amended = words(minutes.minutes(changed)).split("Signatures")
    assert "A latecomer" not in body + amended
    assert "Made on earlier results" not in body
    assert "Q31: made on earlier results" in amended
    assert "4 of 40 items need a look" in amended


def test_versions_belong_to_one_group_column():
    pairs = tuple(Pair(column, "1", "2") for column in ("language", "gender"))
    groupings = {name: replace(each, labels=("1", "2")) for name, each in TEST.responses.groupings.items()}
    test = replace(TEST, responses=replace(TEST.responses, groupings=groupings), plan=Plan(pairs), content={})
    table = Source("items.csv", b"item,version,text\nQ7,language 1,One\nQ7,language 2,Deux\nQ8,1,Which?\n")
    delivery = read_content(test, [table])
    assert 'No group is named "1"' in sentences(delivery.notes)
    test = replace(test, content=merge(test, delivery.pieces)[0])
    by_gender = cases(Review("Review", (test,)))[1]
    assert [shown.name for shown in versions(test, "Q7", [by_gender])] == ["language=1", "language=2"]


def test_new_data_marks_decisions_and_is_recorded():
    review = decide(
        decide(Review("T", (simulated(harder=(0, 11)),), recorder="R"), "I0", "keep"), "I11", "keep"
    )
    text = words(minutes.minutes(review.replace_data(review.tests[0].id, simulated(11, harder=()))))
    assert text.count("Made on earlier results") == 2
    for expected in (
        "no longer in the data",
        "by R: Data replaced (Science: science.csv)",
        "Now: North and South",
    ):
        assert expected in text


def test_flags_left_off_the_agenda_stay_in_the_minutes():
    text = words(minutes.minutes(replace(EXAMPLE, agenda=Agenda(ignored=(cases(EXAMPLE)[1].key,)))))
    assert "left off the agenda: Q36." in text


def test_secret_text_keys_and_ids_can_stay_out():
    responses = TEST.responses
    wrong = np.vstack([1 - responses.scores[:1].clip(0), responses.scores[1:]])
    notes = tuple(miskeys(responses.items, wrong, responses.choices))
    recipe = Recipe(
        group=("language",), key={"Q1": "KEYED"}, leave_out={"id": ("P-0042",), "language": ("Cree",)}
    )
    source = replace(TEST.source, recipe=recipe, notes=notes)
    review = decide(EXAMPLE.with_test(TEST.id, source=source), "Q7", "revise")
    secrets = ("one billion", "un billion", "one trillion", "un milliard", "KEYED", "its key")
    for item_text in (True, False):
        files = [words(build(review, item_text=item_text)) for build in REPORTS]
        files += map(to_csv, decisions.sheets(review, item_text=item_text).values())
        everything = " ".join(files)
        assert [secret in everything for secret in secrets] == [item_text] * len(secrets)
        assert [each in everything for each in ("P-0042", "Cree", "may be miskeyed")] == [False, True, True]


@pytest.mark.parametrize("build", REPORTS)
def test_a_reviewers_copy_gives_the_same_report(build):
    review = decide(EXAMPLE, "Q7", "revise")
    copy, whole = (
        re.sub(r"Made on .*? with", "", words(build(each))) for each in (reviewers_copy(review), review)
    )
    assert re.sub("Reading choices Not in .*? them. ", "", copy) == whole


@pytest.mark.parametrize("build", REPORTS)
def test_users_text_stays_text(build):
    bad = "</script><img src=x>{{7*7}}"
    test = simulated(labels=(bad, "South"), names=tuple(f"{bad}{number}" for number in range(12)))
    content = {
        item: ItemContent({"": Version(bad, bad, (bad,), bad, bad)}, bad) for item in test.source.items
    }
    review = Review(
        bad, (replace(test, name=bad, content=content),), attendees=(bad,), recorder=bad, causes=(bad,)
    )
    report = build(
        meeting.finalize(
            decide(review, f"{bad}0", "revise", Grounds(bad, bad, {}, bad, bad, bad)).unlock(bad), bad
        )
    )
    assert "<img src=x" not in report
    assert report.count("</script>") == (4 if build is packet.packet else 3)
    assert bad in words(report)
    figures = [json.dumps(json.loads(each)) for each in re.findall("data-figure='(.*?)'", report)]
    assert any("&lt;/script&gt;" in each for each in figures) == (build is not packet.blind_packet)


def test_without_flags_the_packet_is_small_and_the_minutes_say_so():
    review = Review("Quiet", (simulated(harder=(), size=3000),))
    assert len(packet.packet(review)) < 20_000
    assert "No item is on the agenda" in words(packet.packet(review))
    assert len(pages_of(packet.blind_packet(review))) == blinding.FEWEST_ITEMS
    assert "No decision was recorded" in words(minutes.minutes(review))
    assert [len(sheet) for sheet in decisions.sheets(review).values()] == [0, 0]


def test_several_tests_with_partial_credit_small_groups_and_500_items():
    tests = simulated(top=3), simulated(size=20), simulated(size=60), simulated(500, harder=range(10))
    review = Review("Many", tests[:1], recorder="R")
    for test in tests[1:]:
        review = review.add_test(test)
    text = words(minutes.minutes(decide(review, "I0", "keep")))
    for expected in (
        "Science: I0: Keep",
        "Gap in SDs",
        "The 500 items of Science (4)",
        "moderate DIF is often missed",
    ):
        assert expected in text
    assert re.search(
        r"Large DIF not ruled out I\d", between(text, "Science (3): North", "Science (4): North")
    )
    assert len(pages_of(packet.packet(review))) == len(agenda(review)) >= 12
    assert len(pages_of(packet.blind_packet(review))) >= 2 * len(agenda(review))


def booklets():
    test = simulated()
    scores = test.responses.scores.copy()
    scores[:2, ::2] = NOT_PRESENTED
    return replace(test, responses=replace(test.responses, scores=scores))


@pytest.mark.parametrize(
    ("test", "settings", "said", "unsaid"),
    [
        (
            simulated(),
            Settings(),
            ["South (n = 600)", "0.059 and 0.088", "under the ability model", "unconfirmed"],
            ["booklets", "Mantel's"],
        ),
        (simulated(), Settings(purify="iterative"), ["at most 10 times"], ["choice of the anchor"]),
        (simulated(), PRESETS["ets"], ["repeated once", "significantly above 1"], ["SIBTEST", "ability"]),
        (
            simulated(),
            PRESETS["papers"],
            ["not purified", "separate variances"],
            ["equal weight", "log odds"],
        ),
        (
            simulated(),
            Settings(alpha=0.01, adjust="holm", flag_rule="two"),
            ["0.01", "Holm", "two methods"],
            [],
        ),
        (simulated(top=2), Settings(), ["Mantel's test", "McFadden"], ["0.059"]),
        (simulated(weights=np.linspace(1, 2, 1200)), Settings(), ["Kish"], []),
        (booklets(), Settings(), ["within booklets"], []),
        (
            simulated(outside=OutsideScore("theta", np.sin(np.arange(1200.0)), 0.8)),
            Settings(),
            ["outside score, theta", "reliability of 0.8"],
            ["anchor"],
        ),
    ],
)
def test_the_methods_follow_the_settings_and_the_test(test, settings, said, unsaid):
    paragraph = methods.paragraph(cases(Review("T", (test,), settings)))
    assert [each for each in said + unsaid if each in paragraph] == said


def test_the_export_has_standing_decisions_and_history():
    review = decide(
        meeting.finalize(decide(EXAMPLE, "Q7", "keep"), "Chair"),
        "Q7",
        "revise",
        replace(REVISION, reason="=1+1"),
    )
    standing, history = decisions.sheets(review).values()
    assert standing["decision"].tolist() == ["Revise"] + ["Not decided"] * 4
    assert history[["decision", "after_finalizing"]].to_numpy().tolist() == [
        ["Keep", False],
        ["Revise", True],
    ]
    assert ",'=1+1,1,5,,,French," in to_csv(standing)
