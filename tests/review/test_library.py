import os
import sqlite3
import time
from contextlib import closing
from datetime import timedelta

import pytest

from difcore import InputError
from pages.review import library, meeting
from pages.review.agenda import agenda, progress
from pages.review.decisions import now
from pages.review.file import to_bytes
from tests.pages.driver import open_page, saved, text_of
from tests.review.test_file import deciding


def titles(*, deleted=False):
    return [each.title for each in library.listings() if bool(each.deleted) == deleted]


def test_a_deleted_review_can_be_restored_or_erased(example, reviews_folder):
    path = saved(example)
    library.erase(path.stem)
    library.delete(path.stem)
    assert (titles(), titles(deleted=True)) == ([], [example.title])
    with pytest.raises(InputError, match="restore"):
        library.path_of(path.stem)
    library.restore(path.stem)
    assert (titles(), library.path_of(path.stem)) == ([example.title], path)
    library.delete(path.stem)
    library.erase(path.stem)
    assert list(reviews_folder.iterdir()) == []


@pytest.mark.parametrize(("days", "kept"), [(29.9, True), (30.1, False)])
def test_a_deleted_review_is_kept_for_30_days(example, days, kept):
    path = saved(example)
    library.delete(path.stem)
    os.utime(path.with_suffix(library.DELETED), (then := time.time() - days * 86_400, then))
    assert (bool(titles(deleted=True)), path.exists()) == (kept, kept)


def test_a_review_kept_elsewhere_is_only_taken_off_the_list(example, tmp_path):
    (outside := tmp_path / "minutes of May?.difreview").write_bytes(to_bytes(example))
    review_id = library.register(outside)
    assert library.path_of(review_id) == outside
    library.delete(review_id)
    assert (library.listings(), outside.exists()) == ([], True)
    with pytest.raises(InputError, match="no longer on your list"):
        library.path_of(review_id)
    with pytest.raises(InputError):
        library.path_of("../elsewhere")


def test_only_standing_decisions_are_counted(example):
    review = deciding(1, "keep")(deciding(1, "remove")(deciding(0, "keep")(example)))
    for entry in agenda(review)[:2]:
        review = meeting.undo(review, entry)
    assert library.listing(saved(review).stem).decided == progress(agenda(review)).count == 1


def test_an_old_copy_is_listed_after_its_original(example):
    original = saved(example)
    with library.new_file() as copy:
        copy.write_bytes(to_bytes(example, now() - timedelta(days=1)))
    assert [each.id for each in library.listings()] == [original.stem, copy.stem]


def test_each_review_that_cannot_be_read_is_one_row_with_its_reason(example, reviews_folder, tmp_path):
    sound, locked = saved(example), saved(example)
    (reviews_folder / "text.difreview").write_text("item,group\n" * 200)
    (reviews_folder / "half.difreview").write_bytes(sound.read_bytes()[:20_000])
    (stray := reviews_folder / "a (conflicted copy).deleted").touch()
    os.utime(stray, (0, 0))
    (reviews_folder / "folder.difreview").mkdir()
    (reviews_folder / "unplugged.path").write_text(str(tmp_path / "drive" / "May.difreview"))
    (reviews_folder / "garbled.path").write_bytes(b"\xff\x00\xfe")
    with closing(sqlite3.connect(locked, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        found = {each.id: each.problem and each.problem.kind for each in library.listings()}
        assert "drive is not connected" in text_of(open_page("data"))
    assert found == {
        sound.stem: None,
        locked.stem: "unreachable",
        "text": "not_a_review",
        "half": "damaged",
        "folder": "unreachable",
        "unplugged": "gone",
        "garbled": "gone",
    }
