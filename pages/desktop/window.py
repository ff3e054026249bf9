"""A window of the app's own, through an installed browser's app mode."""

import html
import os
import shutil
import subprocess
import sys
import time
import uuid
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from pages.desktop import private
from pages.review import library

COMMANDS = ("microsoft-edge", "google-chrome", "google-chrome-stable", "chromium", "chromium-browser")
ON_WINDOWS = (
    r"Microsoft\Edge\Application\msedge.exe",
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
)
ON_MACOS = ("Microsoft Edge", "Google Chrome", "Chromium")
# A new window may take half of the screen. A tab ignores the script.
DOOR = """<!DOCTYPE html><title>DIF Review</title><meta http-equiv="refresh" content="0; url={}">
<script>if (outerWidth < 1300) resizeTo(1300, outerHeight)</script>"""
FAILED = """<!DOCTYPE html><meta charset="utf-8"><title>DIF Review</title>
<body style="margin: 15vh 20vw; font: 18px/1.5 system-ui, sans-serif">
<h1>DIF Review could not start</h1><p>{}"""


def candidates(platform: str, environment: Mapping[str, str]) -> Iterator[str]:
    """Where a browser with an app mode may be. Windows and macOS put none on the PATH."""
    if platform == "win32":
        roots = filter(None, map(environment.get, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
        yield from (str(PureWindowsPath(root, program)) for root in roots for program in ON_WINDOWS)
    elif platform == "darwin":
        for root in ("/", environment.get("HOME", "/")):
            yield from (
                str(PurePosixPath(root, f"Applications/{name}.app/Contents/MacOS/{name}"))
                for name in ON_MACOS
            )
    else:
        yield from COMMANDS


def open_window(address: str) -> None:
    """Through a private page that leads on to the address, since any user can read a program's arguments."""
    _show(DOOR.format(html.escape(address)))


def show_failure(message: str) -> None:
    _show(FAILED.format(html.escape(message)))


def _show(page: str) -> None:
    """In the default browser if there is no other, or if the user has named one in BROWSER."""
    installed = filter(None, map(shutil.which, candidates(sys.platform, os.environ)))
    if not os.environ.get("BROWSER") and (program := next(installed, None)):
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with suppress(OSError):
            # In a session of its own, so that Ctrl-C here does not close the user's other browser windows.
            browser = subprocess.Popen(
                [program, f"--app={_saved(page, 'chromium')}"], start_new_session=True, **silent
            )  # type: ignore[call-overload]
            with suppress(subprocess.TimeoutExpired):
                browser.wait(2)
            if not browser.returncode:
                return
    webbrowser.open(_saved(page, "firefox"))


def _saved(page: str, snap: str) -> str:
    """The page's address. Ubuntu's browsers are snaps, which can read only a folder of their own."""
    folder = own if (own := Path.home() / "snap" / snap / "common").is_dir() else library.folder()
    for old in folder.glob("dif-review-*.html"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > 60:
                old.unlink()
    return private.write(f"dif-review-{uuid.uuid4().hex[:8]}.html", page, folder).as_uri()
