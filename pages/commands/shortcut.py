"""`dif-review shortcut`: puts DIF Review in the system's menu."""

import shlex
import sys
from pathlib import Path, PureWindowsPath

from PIL import Image

from difcore.cli.arguments import Parser
from pages.desktop.running import ICON
from pages.desktop.secret import private_text
from pages.review.errors import ReviewError

# pyshortcuts takes the first word for a script's path. -P keeps the home folder off Python's path.
ARGUMENTS = "-Pmdifcore.cli --from-menu"
ICONS = {"win32": "icon.ico", "darwin": "icon.icns"}


def run(argv: list[str]) -> int:
    Parser(prog="dif-review shortcut", description="Puts DIF Review in the system's menu.").parse_args(argv)
    from pyshortcuts import make_shortcut

    Image.open(ICON).save(icon := private_text(ICONS.get(sys.platform, ICON.name), ""))
    looks = {
        "name": "DIF-Review",
        "description": "Review test items for differential functioning",
        "icon": str(icon),
    }
    places = {"desktop": False, "startmenu": True, "macos_app": True}
    try:
        made = make_shortcut(
            ARGUMENTS, executable=executable(sys.platform, sys.executable), terminal=False, **looks, **places
        )
    except OSError as error:
        raise ReviewError(
            "cannot_write", file=error.filename or "The shortcut", cause=error.strerror or error
        ) from error
    folder = "/Applications" if sys.platform == "darwin" else made.startmenu_dir
    print(f"DIF Review is in your menu. To take it out, delete {Path(folder, made.target)}.", file=sys.stderr)
    return 0


def executable(platform: str, python: str) -> str:
    """This Python, as each system's shortcut takes it: pyshortcuts quotes it only on Windows."""
    if platform == "win32":
        return str(PureWindowsPath(python).with_name("pythonw.exe"))  # which opens no terminal
    return shlex.quote(python) if platform == "darwin" else f'"{python}"'
