"""Windows and macOS, by their own inputs."""

import io
import socket
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pandas as pd
import pytest
from PIL import Image

from difcore.cli import main
from pages.commands import shortcut
from pages.desktop import start, window
from pages.review import library
from pages.review.database import address_of, transaction
from pages.review.example import example_review
from tests.pages.driver import open_page, saved, text_of
from tests.simulated import responses


@pytest.mark.skipif(sys.platform == "win32", reason="there these are no plain file names")
@pytest.mark.parametrize("path", [r"\\server\share\a.difreview", r"C:\Users\Zoë\50% #1?.difreview"])
def test_sqlite_gets_a_windows_path_unchanged(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sqlite3.OperationalError, match="unable to open"):
        sqlite3.connect(address_of(PureWindowsPath(path)), uri=True)
    (tmp_path / path).touch()
    with closing(sqlite3.connect(address_of(PureWindowsPath(path)), uri=True)) as database:
        assert database.execute("PRAGMA database_list").fetchone()[2].endswith(path)


def test_a_commit_asks_for_a_full_sync():
    with transaction(saved(example_review())) as database:
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_port_in_use_is_not_free_even_where_binding_to_it_succeeds(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as other, socket.create_server(("127.0.0.1", 0)) as spare:
        taken, tried = other.getsockname()[1], []
        monkeypatch.setattr(socket, "create_server", lambda address: tried.append(address[1]) or spare)
        start.free_port([taken, 0])
    assert tried == [0]


def test_the_page_shows_the_folder_that_a_redirected_one_leads_to(tmp_path, reviews_folder):
    (real := tmp_path / "LocalCache").mkdir()
    reviews_folder.symlink_to(real)
    assert f"saved to {real}" in text_of(open_page("data", example_review()))
    assert library.listings()[0].elsewhere is None


def test_where_browsers_are_looked_for():
    on_windows = list(
        window.candidates(
            "win32", {"PROGRAMFILES(X86)": r"C:\Program Files (x86)", "LOCALAPPDATA": r"D:\Zoë"}
        )
    )
    assert on_windows[0] == r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe"
    assert r"D:\Zoë\Google\Chrome\Application\chrome.exe" in on_windows
    assert "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" in window.candidates("darwin", {})


@pytest.mark.parametrize(
    ("platform", "python", "executable", "icon"),
    [
        ("win32", r"C:\Users\A B\tool\Scripts\python.exe", r"C:\Users\A B\tool\Scripts\pythonw.exe", "ICO"),
        ("darwin", "/Users/a/Application Support/python", "'/Users/a/Application Support/python'", "ICNS"),
    ],
)
def test_where_the_menu_is_out_of_reach_the_shortcut_goes_on_the_desktop(
    monkeypatch, capsys, tmp_path, platform, python, executable, icon
):
    import pyshortcuts

    asked = {}

    def make_shortcut(script, **options):
        """macOS refuses one who is no administrator, and the Store's Python is redirected."""
        asked.update(options)
        if platform == "darwin" and options["macos_app"]:
            raise PermissionError(13, "Permission denied", "/Applications")
        return SimpleNamespace(startmenu_dir=tmp_path / "LocalCache", desktop_dir="Desktop", target="link")

    with monkeypatch.context() as patch:
        patch.setattr(pyshortcuts, "make_shortcut", make_shortcut)
        patch.setattr(
            shortcut, "sys", SimpleNamespace(platform=platform, executable=python, stderr=sys.stderr)
        )
        assert main(["shortcut"]) == 0
    assert "on your desktop" in capsys.readouterr().err
    assert (asked["executable"], Image.open(asked["icon"]).format) == (executable, icon)
    assert (asked["desktop"], asked["terminal"]) == (True, False)


def test_out_writes_the_same_table_as_csv_or_excel_and_spares_the_input(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    responses().replace({"F": "Français"}).to_csv("in.csv", index=False)
    analyze = ["analyze", "in.csv", "--items", "Q*", "--group", "group", "--reference", "R"]
    assert main(analyze) == 0
    printed = capsys.readouterr().out
    monkeypatch.setenv("HOME", str(tmp_path))  # PowerShell leaves ~ to the program
    assert main(["analyze", "~/in.csv", *analyze[2:], "--out", "in.csv"]) == 2
    names = ("~/out.csv", "out.XLSX", "out.txt", "./in.csv", "none/out.csv")
    assert [main([*analyze, "--out", name]) for name in names] == [0, 0, 2, 2, 2]
    assert (capsys.readouterr().out, (tmp_path / "out.csv").read_bytes()) == ("", printed.encode())
    columns = ["item", "focal", "mh_delta"]
    pd.testing.assert_frame_equal(
        pd.read_excel("out.XLSX")[columns], pd.read_csv(io.StringIO(printed))[columns]
    )
    assert main(["simulate", "--study", "own", "--replications", "2", "--out", "study.xlsx"]) == 0
    assert "power" in pd.read_excel("study.xlsx")
