"""Starting, joining and ending the app. A script stands in for the installed browser."""

import os
import re
import shlex
import socket
import subprocess
import sys
import time
from configparser import ConfigParser

import pytest
from filelock import FileLock
from PIL import Image
from playwright.sync_api import expect

from pages.desktop import private
from pages.desktop.start import PORTS
from pages.review import library
from pages.review.example import example_review
from pages.review.file import to_bytes
from tests.browser.driver import CHECKOUT, COMMAND, INSTALLED, click, free_port, settle, wait_for_port
from tests.simulated import responses

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are shell scripts")


class Desktop:
    """A user's home, with programs that only write down how they were called."""

    def __init__(self, home):
        self.home, self.calls, self.processes = home, home / "calls", []
        (home / "bin").mkdir(parents=True)
        paths = {} if INSTALLED else {"PYTHONPATH": str(CHECKOUT)}
        own = {"PATH": str(home / "bin"), "HOME": str(home), "DISPLAY": ":99", "BROWSER": ""}
        self.environment = os.environ | paths | own

    def install(self, name, status=0):
        script = self.home / "bin" / name
        script.write_text(f'#!/bin/sh\necho {name} "$@" >> {self.calls}\nexit {status}\n')
        script.chmod(0o700)

    def start(self, *arguments, command=COMMAND, **environment):
        options = {
            "env": self.environment | environment,
            "cwd": self.home,
            "stderr": subprocess.PIPE,
            "text": True,
        }
        self.processes.append(subprocess.Popen([*command, *map(str, arguments)], **options))
        return self.processes[-1]

    def call(self, number):
        """Waits for the nth window, and returns the program and its argument."""
        for _ in range(600):
            if self.calls.exists() and len(lines := self.calls.read_text().splitlines()) >= number:
                return lines[number - 1].split()
            time.sleep(0.1)
        pytest.fail("No window was opened")

    def window(self, page, number):
        page.goto(self.call(number)[1].removeprefix("--app="))
        page.wait_for_url(re.compile("^http"))
        settle(page)


@pytest.fixture
def desktop(tmp_path):
    yield (desktop := Desktop(tmp_path / "home"))
    for process in desktop.processes:
        process.kill()
        process.communicate()


def test_it_opens_its_own_window_on_a_free_port_and_a_second_start_joins(desktop, blank_page, tmp_path):
    desktop.install("chromium")
    page, review, data = blank_page, tmp_path / "kept.difreview", tmp_path / "responses.csv"
    review.write_bytes(to_bytes(example_review()))
    responses().to_csv(data, index=False)
    with socket.socket() as other:
        taken = next(port for port in PORTS if _binds(other, port))
        other.listen()
        first = desktop.start(review, STREAMLIT_SERVER_BASE_URL_PATH="elsewhere")
        port, secret = re.search(r":(\d+)/.*token=(\S+)", first.stderr.readline()).groups()
    assert int(port) in PORTS and int(port) != taken
    program, argument = desktop.call(1)
    assert (program, argument.startswith("--app=file://"), secret in argument) == ("chromium", True, False)
    holders = [file for file in library.folder().iterdir() if secret.encode() in file.read_bytes()]
    assert {file.stat().st_mode & 0o077 for file in holders} == {0}

    desktop.window(page, 1)
    expect(page).to_have_title("Example: a simulated mathematics test – DIF Review")
    click(page, "Close")
    page.reload()
    expect(page.get_by_text("Start a review")).to_be_visible()

    assert desktop.start("~/../responses.csv").wait(60) == 0
    desktop.window(page, 2)
    desktop.window(page, 2)
    assert f":{port}/" in page.url
    page.reload()
    expect(page.get_by_text("12 items: Q1")).to_be_visible()

    click(page, "Quit")
    page.get_by_role("button", name="Stop DIF Review").click()
    assert first.wait(30) == 0
    assert "Traceback" not in first.stderr.read()
    expect(page.get_by_text("DIF Review has stopped")).to_be_visible()
    page.wait_for_selector("[data-testid=stDialog]", state="attached", timeout=60_000)
    assert "internet" not in page.inner_text("body")
    assert f":{port}/" in desktop.start("--no-browser").stderr.readline()
    expect(page.get_by_text("DIF Review has stopped")).to_be_hidden(timeout=90_000)


def _binds(probe, port):
    try:
        probe.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True


def test_the_default_browser_steps_in_where_the_other_fails(desktop, blank_page):
    desktop.install("google-chrome", status=1)
    desktop.install("xdg-open")
    (snap := desktop.home / "snap" / "firefox" / "common").mkdir(parents=True)
    desktop.start()
    assert desktop.call(2)[0] == "xdg-open" and desktop.call(2)[1].startswith(snap.as_uri())
    desktop.window(blank_page, 2)
    expect(blank_page.get_by_text("Start a review")).to_be_visible()


def test_the_menus_shortcut_starts_it_silently_and_it_ends_after_its_last_window(desktop, blank_page):
    desktop.install("chromium")
    assert desktop.start("shortcut").wait(60) == 0
    (entry := ConfigParser()).read((desktop.home / ".local/share/applications").glob("*.desktop"))
    entry = entry["Desktop Entry"]
    assert (entry["Terminal"], Image.open(entry["Icon"]).size) == ("false", (256, 256))
    app = desktop.start("--patience", 8, command=shlex.split(entry["Exec"]))
    desktop.window(blank_page, 1)
    log = (library.folder() / "log.txt").stat()
    assert desktop.start(command=shlex.split(entry["Exec"])).wait(60) == 0
    assert desktop.call(2) and (library.folder() / "log.txt").stat().st_ino == log.st_ino
    with pytest.raises(subprocess.TimeoutExpired):
        app.wait(10)
    blank_page.close()
    assert app.wait(30) == 0
    assert app.stderr.read() == "" and "token" not in (library.folder() / "log.txt").read_text()


def test_a_start_that_fails_adds_nothing_to_the_list(desktop, tmp_path):
    (review := tmp_path / "kept.difreview").write_bytes(whole := to_bytes(example_review()))
    (broken := tmp_path / "broken.difreview").write_bytes(whole[:9000])
    with socket.create_server(("127.0.0.1", 0)) as other:
        attempts = {
            "in use": [review, "--port", other.getsockname()[1]],
            "damaged": [broken],
            "cannot be opened": ["none.csv"],
        }
        for said, arguments in attempts.items():
            failed = desktop.start(*arguments)
            assert (failed.wait(60), said in failed.stderr.read()) == (2, True)
    assert library.listings() == []


def test_a_start_from_the_menu_says_why_it_failed(desktop, blank_page):
    desktop.install("chromium")
    without_streams = [sys.executable, "-c", f"import sys; sys.stdout = sys.stderr = None; {COMMAND[-1]}"]
    with socket.create_server(("127.0.0.1", 0)) as other:
        arguments = "--from-menu", "--port", other.getsockname()[1]
        assert desktop.start(*arguments, command=COMMAND if INSTALLED else without_streams).wait(60) == 2
    blank_page.goto(desktop.call(1)[1].removeprefix("--app="))
    expect(blank_page.get_by_text("is in use")).to_be_visible()
    assert "is in use" in (library.folder() / "log.txt").read_text()


def test_starts_at_once_share_a_server_and_another_port_gets_its_own(desktop):
    port, beside = free_port(), free_port()
    starts = [desktop.start("--no-browser", "--port", port) for _ in range(3)]
    (address,) = {each.stderr.readline() for each in starts}
    second = desktop.start("--no-browser", "--port", beside)
    assert second.stderr.readline() == address.replace(f":{port}/", f":{beside}/")
    assert [each.poll() for each in (*starts, second)].count(None) == 2


def test_a_start_takes_over_from_one_that_is_ending(desktop):
    with FileLock(private.path("running.lock")):
        waiting = desktop.start("--no-browser", "--port", port := free_port())
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(3)
    assert f":{port}/" in waiting.stderr.readline()


def test_a_full_disk_ends_the_start_with_its_cause(desktop):
    private.secret()
    full = ["/bin/sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *COMMAND]
    failed = desktop.start("--no-browser", "--port", free_port(), command=full)
    assert (failed.wait(60), "cannot be written" in failed.stderr.read()) == (2, True)
    assert {file.name for file in library.folder().iterdir()} <= {"secret", "running.lock"}


def test_streamlit_run_needs_no_secret(desktop, blank_page):
    port = free_port()
    flags = "--server.headless=true", f"--server.port={port}"
    wait_for_port(
        port, desktop.start(CHECKOUT / "app.py", *flags, command=[sys.executable, "-m", "streamlit", "run"])
    )
    blank_page.goto(f"http://127.0.0.1:{port}")
    expect(blank_page.get_by_text("Start a review")).to_be_visible()
    expect(blank_page.get_by_role("button", name="Quit")).to_have_count(0)
