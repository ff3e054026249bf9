import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from difcore import InputError, Settings
from difcore.review import library, meeting
from difcore.review.cases import cases, reviewers_copy
from difcore.review.decisions import Grounds
from difcore.review.file import ReviewFile, to_bytes
from tests.pages.driver import saved

HERE = Path(__file__).parent
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes and limits")


def deciding(position, outcome, reason=""):
    return lambda review: meeting.decide(
        review, meeting.agenda(review)[position], outcome, Grounds(reason=reason)
    )


def outcomes(path):
    return {
        entry.item: [each.outcome for each in entry.history]
        for entry in meeting.agenda(ReviewFile(path).load())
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


def test_two_windows_merge_unless_they_change_the_same_thing(example):
    path = saved(example)
    first, second = ReviewFile(path), ReviewFile(path)
    seen_first, seen_second = first.load(), second.load()
    first.update(seen_first, deciding(0, "keep"))
    with pytest.raises(InputError, match="someone changed the decision on Q7"):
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
from difcore.review.file import ReviewFile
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
    assert message.startswith("Not saved")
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
    run_sql(path, "PRAGMA user_version = 2")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer DIF Review"):
        ReviewFile(path).load()
    assert "can't be read" in library.recent()[0].about
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        "CREATE TRIGGER wipe AFTER INSERT ON parts BEGIN DELETE FROM parts; END",
        """UPDATE parts SET value = replace(value, '"|i1"', '"|O"')""",
        "UPDATE parts SET value = '[' WHERE field = 'settings'",
        "DELETE FROM arrays",
        "DELETE FROM parts WHERE field = 'plan'",
    ],
)
def test_a_damaged_or_doctored_file_gets_a_message(example, damage):
    path = saved(example)
    run_sql(path, damage)
    with pytest.raises(InputError, match="can't be read"):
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
        pd.testing.assert_frame_equal(theirs.comparison.items, ours.comparison.items)
    with pytest.raises(InputError, match="fixed"):
        copy.with_settings(Settings(alpha=0.1))
    file.update(copy, deciding(0, "keep"))
    assert outcomes(path) == {"Q7": ["keep"]}


@posix_only
def test_only_the_user_can_read_a_review(example):
    path = saved(example)
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_the_library_lists_and_deletes_but_spares_a_file_kept_elsewhere(example, tmp_path):
    own = saved(example)
    outside = Path(shutil.copy(own, tmp_path / "minutes of May?.difreview"))
    assert library.path_of(library.register(outside)) == outside
    assert [listing.title for listing in library.recent()] == [example.title] * 2
    for listing in library.recent():
        library.delete(listing.id)
    assert (library.recent(), own.exists(), outside.exists()) == ([], False, True)
    with pytest.raises(InputError):
        library.path_of("../elsewhere")


def test_a_deleted_review_is_not_shown_as_saved(example):
    file = ReviewFile(saved(example))
    seen = file.load()
    file.path.unlink()
    with pytest.raises(InputError, match="Not saved"):
        file.update(seen, lambda review: replace(review, title="new"))
    assert not file.path.exists()
