"""`dif-review shortcut`: puts DIF Review in the system's menu."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from PIL import Image

from difcore.cli.arguments import Parser
from pages.desktop import private
from pages.desktop.running import ICON
from pages.review.errors import ReviewError

# pyshortcuts takes the first word for a script's path. -P keeps the home folder off Python's path.
ARGUMENTS = "-Pmdifcore.cli --from-menu"
ICONS = {"win32": "icon.ico", "darwin": "icon.icns"}


def run(argv: list[str]) -> int:
    Parser(prog="dif-review shortcut", description="Puts DIF Review in the system's menu.").parse_args(argv)
    try:
        Image.open(ICON).save(icon := private.path(ICONS.get(sys.platform, ICON.name)))
        in_menu = _in_menu(icon)
        link = in_menu or _make(icon, desktop=True)
    except OSError as error:
        raise ReviewError(
            "cannot_write", file=error.filename or "The shortcut", cause=error.strerror or error
        ) from error
    where = "in your menu" if in_menu else "on your desktop, since the menu can't be written"
    print(f"DIF Review is {where}. To take it out, delete {link}.", file=sys.stderr)
    return 0


def _in_menu(icon: Path) -> Path | None:
    """macOS keeps its menu for administrators, and the Microsoft Store's Python writes to a private copy."""
    with suppress(PermissionError):
        if "LocalCache" not in (link := _make(icon, desktop=False)).resolve().parts:
            return link
    return None


def _make(icon: Path, *, desktop: bool) -> Path:
    from pyshortcuts import make_shortcut

    made = make_shortcut(
        ARGUMENTS,
        name="DIF-Review",
        description="Review test items for differential functioning",
        icon=str(icon),
        executable=executable(sys.platform, sys.executable),
        terminal=False,
        desktop=desktop,
        startmenu=not desktop,
        macos_app=not desktop,
    )
    menu = "/Applications" if sys.platform == "darwin" else made.startmenu_dir
    return Path(made.desktop_dir if desktop else menu, made.target)


def executable(platform: str, python: str) -> str:
    """This Python, as each system's shortcut takes it: pyshortcuts quotes it only on Windows."""
    if platform == "win32":
        return str(PureWindowsPath(python).with_name("pythonw.exe"))  # which opens no terminal
    return shlex.quote(python) if platform == "darwin" else f'"{python}"'
