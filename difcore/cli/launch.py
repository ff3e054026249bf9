"""dif-review: starts the dashboard for this user alone, or runs one of its commands."""

import sys
from importlib import import_module
from pathlib import Path

import difcore

# As flags, these win over the user's own Streamlit settings and environment.
STREAMLIT = {
    "server.headless": "true",
    "server.baseUrlPath": "",
    "server.sslCertFile": "",
    "server.sslKeyFile": "",
    "browser.gatherUsageStats": "false",
    "logger.hideWelcomeMessage": "true",
    "logger.level": "warning",
}


def run(argv: list[str]) -> int:
    sys.path.insert(0, str(_app().parent))
    if argv[:1] in (["build"], ["report"], ["shortcut"]):
        return int(import_module(f"pages.commands.{argv[0]}").run(argv[1:]))
    from pages.desktop.start import start

    return start(argv, _serve)


def _serve(host: str, port: int) -> None:
    from streamlit.web import cli

    flags = [
        f"--{name}={value}"
        for name, value in (STREAMLIT | {"server.address": host, "server.port": port}).items()
    ]
    with cli.main.make_context("streamlit", ["run", str(_app()), *flags]) as context:
        cli.main.invoke(context)


def _app() -> Path:
    package = Path(difcore.__file__).parent
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
