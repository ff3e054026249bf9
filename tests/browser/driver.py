"""Starts the dashboard and drives it in Chromium. The benchmarks use it too."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = [
    "Data",
    "Settings",
    "Overview",
    "Flagged items",
    "Item",
    "Agreement",
    "Effect sizes",
    "Meeting",
    "Report",
    "Simulation",
]
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# CI names the command of a wheel that it installed outside the checkout.
INSTALLED = os.environ.get("DIF_REVIEW_COMMAND")
COMMAND = (
    [INSTALLED]
    if INSTALLED
    else [sys.executable, "-c", "from difcore.cli import main; raise SystemExit(main())"]
)


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """The dashboard in a process of its own, with its reviews in `home`."""

    def __init__(self, home, *arguments, port=None, env=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.home = Path(home)
        paths = {} if INSTALLED else {"PYTHONPATH": str(CHECKOUT)}
        self.log = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*COMMAND, *map(str, arguments), "--no-browser", "--port", str(self.port)],
            env=os.environ | paths | {"DIF_REVIEW_HOME": str(home)} | (env or {}),
            cwd=tempfile.gettempdir(),
            stdout=self.log,
            stderr=self.log,
        )
        self.address = self._printed_address()
        self.token = self.address.rpartition("token=")[2]

    def _printed_address(self):
        for _ in range(6000):
            if found := re.search(r"http://\S+token=\S+(?=\n)", self.output()):
                return found[0]
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(0.01)
                break
        raise RuntimeError(f"The dashboard did not start: {self.output()}")

    def at(self, page="", **place):
        """The address of a page, with the secret."""
        return f"{self.url}/{page}?{urlencode(place | {'token': self.token})}"

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


def wait_for_port(port, process):
    for _ in range(6000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        try:
            process.wait(0.01)
        except subprocess.TimeoutExpired:
            continue
        break
    raise RuntimeError("The dashboard did not start")


def settle(page):
    """Waits until the script has run, figures are drawn and expanders are open, for a few frames on end."""
    page.evaluate("window.calmSince = null")
    page.wait_for_function(
        """() => {
            const app = document.querySelector('[data-testid=stApp]');
            const busy = app?.dataset.testScriptState !== 'notRunning'
                || document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
                || document.querySelector('[data-testid=stPlotlyChart]:not(:has(.main-svg))')
                || [...document.querySelectorAll('details')].some(each => each.getAnimations().length);
            window.calmSince = busy ? null : window.calmSince ?? performance.now();
            return !busy && performance.now() - window.calmSince > 350;
        }""",
        timeout=120_000,
    )


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def visit(page, title):
    page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).click()
    settle(page)


def open_list(page, label):
    """Scrolls to it first, since scrolling closes a list."""
    field = page.get_by_role("combobox", name=label).first
    field.wait_for(timeout=120_000)
    settle(page)
    field.evaluate("field => field.scrollIntoView({block: 'center'})")
    settle(page)
    field.click()


def choose(page, label, option):
    open_list(page, label)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def load(page, file, reference, names=None):
    """Uploads a file on the first page, and accepts what the page proposes."""
    page.locator("input[type=file]").first.set_input_files(file, timeout=120_000)
    open_list(page, "Reference group")
    page.get_by_role("option", name=f"{reference} ("[:12]).first.click()  # a long name is cut
    settle(page)
    for label, name in (names or {}).items():
        page.get_by_label(f'Name for "{label}"').fill(name)
        page.keyboard.press("Enter")
        settle(page)
    click(page, "Analyze")
