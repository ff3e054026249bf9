import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import pytest

from difcore import InputError, Settings
from difcore.notes import Note
from difcore.reading.recipe import Recipe
from pages.review import library, meeting, records
from pages.review.agenda import agenda
from pages.review.cases import cases
from pages.review.copies import reviewers_copy
from pages.review.database import transaction
from pages.review.decisions import Grounds, now
from pages.review.file import ReviewFile, to_bytes
from pages.review.model import Review
from tests.pages.driver import saved

HERE = Path(__file__).parent
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes and limits")


def deciding(position, outcome, reason="Why not"):
    return lambda review: meeting.decide(review, agenda(review)[position], outcome, Grounds(reason=reason))


def outcomes(path):
    return {
        entry.item: [each.outcome for each in entry.history]
        for entry in agenda(ReviewFile(path).load())
        if entry.history
    }


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def test_a_review_comes_back_as_it_was(example):
    review = deciding(0, "revise", "'; DROP TABLE parts; --")(example.with_settings(Settings(alpha=0.01)))
    loaded = ReviewFile(saved(review)).load()
    assert loaded.tests[0].responses.fingerprint() == review.tests[0].source.fingerprint
    np.testing.assert_array_equal(
        loaded.tests[0].responses.choices.codes, review.tests[0].responses.choices.codes
    )

    bare = {"responses": None}
    assert loaded.with_test(review.tests[0].id, **bare) == review.with_test(review.tests[0].id, **bare)


def test_every_reading_choice_and_note_comes_back(example):
    recipe = Recipe(
        items="Q*",
        group=("g",),
        merge={"g": {"a": "b"}},
        cut={"age": (65.0,)},
        layout=(("g", 1, 2),),
        leave_out={"site": ("1",)},
        key={"Q1": "A"},
        blank="omitted",
        not_reached=("9",),
        header_row=2,
    )
    notes = (Note("miskeyed", items=("Q1",), key=("A",), strong="", correlation=-0.2),)
    (test,) = example.tests
    source = replace(test.source, recipe=recipe, notes=notes, left_out=((Note("totals"), 2),))
    assert ReviewFile(saved(example.with_test(test.id, source=source))).load().tests[0].source == source


def test_two_windows_merge_unless_they_change_the_same_thing(example):
    path = saved(example)
    first, second = ReviewFile(path), ReviewFile(path)
    seen_first, seen_second = first.load(), second.load()
    first.update(seen_first, deciding(0, "keep"))
    with pytest.raises(InputError, match="Someone changed the decision for Q7"):
        second.update(seen_second, deciding(0, "remove"))
    second.update(seen_second, deciding(1, "defer"))
    assert outcomes(path) == {"Q7": ["keep"], "Q15": ["defer"]}
    with pytest.raises(InputError, match="locked"):
        second.update(seen_second, lambda review: review.with_settings(Settings(alpha=0.1)))
    second.update(second.load(), deciding(0, "remove"))
    assert outcomes(path)["Q7"] == ["keep", "remove"]


WRITER = """
import sys
from pathlib import Path
from difcore import InputError
from pages.review.file import ReviewFile
from tests.review.test_file import deciding
file = ReviewFile(Path(sys.argv[1]))
{before}
try:
    for number in range(2000):
        file.update(file.load(), deciding(0, "keep", str(number) * 5000))
        print("saved", flush=True)
except InputError as error:
    print(error)
"""


def writer(path, before=""):
    command = [sys.executable, "-c", WRITER.format(before=before), str(path)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=HERE.parents[1])


def test_a_kill_in_mid_write_loses_no_confirmed_decision(example):
    path = saved(example)
    journal = Path(f"{path}-journal")
    with writer(path) as process:
        confirmed = [process.stdout.readline() for _ in range(20)]
        deadline = time.monotonic() + 30
        while not journal.exists():
            assert time.monotonic() < deadline
        process.kill()
        confirmed += process.stdout.readlines()
    assert set(confirmed) == {"saved\n"}
    assert len(outcomes(path)["Q7"]) - len(confirmed) in (0, 1)


@posix_only
def test_a_full_disk_is_reported_and_loses_nothing(example):
    path = saved(example)
    limit = path.stat().st_size + 150_000
    with writer(
        path, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
    ) as process:
        *confirmed, message = process.stdout.readlines()
    assert "could not be written" in message
    assert len(outcomes(path)["Q7"]) == len(confirmed) > 0


def test_a_file_replaced_on_disk_is_read_anew(example):
    file = ReviewFile(saved(deciding(0, "keep")(example)))
    file.load()
    shutil.copy(saved(deciding(0, "remove")(example)), file.path)
    file.update(file.load(), deciding(0, "defer"))
    assert outcomes(file.path) == {"Q7": ["remove", "defer"]}


def test_a_history_decoded_afresh_is_no_conflict(example):
    path = saved(deciding(0, "keep")(example))
    ReviewFile(path).update(ReviewFile(path).load(), deciding(0, "defer"))
    assert outcomes(path) == {"Q7": ["keep", "defer"]}


@pytest.mark.parametrize("content", [b"", b"item,group\n" * 200])
def test_another_kind_of_file_is_named_as_such(tmp_path, content):
    (path := tmp_path / "responses.csv").write_bytes(content)
    with pytest.raises(InputError, match="not a review file"):
        library.register(path)
    assert path.read_bytes() == content


def test_a_newer_format_is_refused_untouched(example):
    path = saved(example)
    run_sql(path, "PRAGMA user_version = 3")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer DIF Review"):
        ReviewFile(path).load()
    assert library.listings()[0].problem.kind == "newer_format"
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        "CREATE TRIGGER wipe AFTER INSERT ON parts BEGIN DELETE FROM parts; END",
        """UPDATE parts SET value = replace(value, '"|i1"', '"|O"')""",
        "UPDATE parts SET value = '[' WHERE field = 'settings'",
        "DELETE FROM arrays",
        "UPDATE parts SET id = 1000 WHERE field = 'title'",
        "DELETE FROM parts WHERE field = 'content' AND item = 'Q7'",
        "DELETE FROM parts WHERE field = 'plan'",
    ],
)
def test_a_damaged_or_doctored_file_gets_a_message(example, damage):
    path = saved(example)
    run_sql(path, damage)
    with pytest.raises(InputError, match="damaged"):
        ReviewFile(path).load()


def test_a_reviewers_copy_has_the_results_but_no_rows(example, tmp_path):
    path = tmp_path / "copy.difreview"
    path.write_bytes(to_bytes(reviewers_copy(example)))
    with closing(sqlite3.connect(path)) as database:
        stored = database.execute("SELECT DISTINCT field FROM arrays JOIN parts USING (stamp)").fetchall()
        assert (stored, database.execute("PRAGMA freelist_count").fetchone()) == ([("stored",)], (0,))
    file = ReviewFile(path)
    copy = file.load()
    assert copy.tests[0].responses is None
    for theirs, ours in zip(cases(copy), cases(example), strict=True):
        pd.testing.assert_frame_equal(theirs.comparison.table, ours.comparison.table)
    with pytest.raises(InputError, match="fixed"):
        copy.with_settings(Settings(alpha=0.1))
    file.update(copy, deciding(0, "keep"))
    assert outcomes(path) == {"Q7": ["keep"]}


@posix_only
def test_only_the_user_can_read_a_review(example):
    path = saved(example)
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_one_flipped_bit_is_refused_or_changes_nothing(tmp_path):
    review = ReviewFile(HERE / "formats" / "1-whole.difreview").load()
    sound, path, refused = to_bytes(review, changed := now()), tmp_path / "flipped.difreview", 0
    for bit in np.random.default_rng(0).integers(8 * len(sound), size=1000).tolist():
        flipped = bytearray(sound)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        try:
            assert to_bytes(ReviewFile(path).load(), changed) == sound
        except InputError:
            refused += 1
        assert path.read_bytes() == flipped
    assert refused > 300


def test_a_file_damaged_while_open_is_not_written_to(example):
    file = ReviewFile(saved(example))
    seen = file.load()
    assert library.listing(file.path.stem).problem is None
    file.path.write_bytes(file.path.read_bytes().replace(b"one trillion", b"one trilliom"))
    assert library.listing(file.path.stem).problem.kind == "damaged"
    before = file.path.read_bytes()
    with pytest.raises(InputError, match="damaged"):
        file.update(seen, deciding(0, "keep"))
    assert file.path.read_bytes() == before


def test_a_damaged_index_is_refused(example):
    path, key = saved(example), b"contentQ7"
    data = path.read_bytes()
    at = next(found.end() for found in re.finditer(key, data) if data[found.end()] not in b"{")
    path.write_bytes(data[: at - 1] + b"X" + data[at:])
    with pytest.raises(InputError, match="damaged"):
        ReviewFile(path).load()


def test_a_part_that_this_version_does_not_know_is_refused(example):
    with transaction(path := saved(example), write=True) as database:
        database.write(("", "ratings", ""), "[]")
        database.seal(now())
    with pytest.raises(InputError, match=r"does not know.*ratings"):
        ReviewFile(path).load()


def test_removed_content_leaves_the_file(example):
    file = ReviewFile(saved(example))
    file.update(file.load(), lambda review: review.without_content(review.tests[0].id, ["Q7"]))
    assert "Q7" not in ReviewFile(file.path).load().tests[0].content
    assert b"one trillion" not in file.path.read_bytes()


def field_names(kind):
    """Every path of field names that a type holds."""
    if is_dataclass(kind) or hasattr(kind, "__struct_fields__"):
        hints = {name: hint for name, hint in get_type_hints(kind).items() if name != "filed"}
        return {(name, *inner) for name, hint in hints.items() for inner in field_names(hint) | {()}}
    return set().union(*map(field_names, get_args(kind)))


def test_the_records_leave_out_no_working_field():
    assert field_names(records.REVIEW) == field_names(Review)
    assert ("tests", "decisions", "grounds", "votes") in field_names(Review)


def test_a_deleted_review_is_not_shown_as_saved(example):
    file = ReviewFile(saved(example))
    seen = file.load()
    file.path.unlink()
    with pytest.raises(InputError, match="not there"):
        file.update(seen, lambda review: replace(review, title="new"))
    assert not file.path.exists()
