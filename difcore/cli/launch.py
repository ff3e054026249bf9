"""dif-review: starts the dashboard on this machine alone, or runs one of its commands."""

import argparse
import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import difcore
from difcore.cli.arguments import CommandError
from difcore.errors import InputError

LOOPBACK = "127.0.0.1"
# The usual port comes first, so that after a restart an open tab finds its review again.
PORTS = (*range(8501, 8521), 0)


def run(argv: list[str]) -> int:
    sys.path.insert(0, str(_app().parent))
    if argv[:1] in (["build"], ["report"]):
        return int(import_module(f"pages.commands.{argv[0]}").run(argv[1:]))
    parser = argparse.ArgumentParser(
        prog="dif-review",
        description="Open the DIF Review dashboard.",
        epilog="Other commands, each with its own --help: analyze, build, report and simulate.",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a saved review to open")
    parser.add_argument("--port", type=int, metavar="N", help="the port to listen on (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="print the address, but open no browser")
    parser.add_argument("--version", action="version", version=f"DIF Review {difcore.__version__}")
    arguments = parser.parse_args(argv)

    if arguments.file:
        from pages.review.library import register

        try:
            os.environ["DIF_REVIEW_OPEN"] = register(arguments.file)
        except InputError as error:
            print(f"{arguments.file}: {error}", file=sys.stderr)
            return 2
    port = _free_port(arguments.port)
    threading.Thread(target=_announce, args=(port, not arguments.no_browser), daemon=True).start()

    from streamlit.web import cli

    # As flags, these win over the user's own Streamlit settings and environment.
    flags = [f"--server.address={LOOPBACK}", f"--server.port={port}", "--server.headless=true"]
    flags += [
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
        "--logger.level=warning",
    ]
    with cli.main.make_context("streamlit", ["run", str(_app()), *flags]) as context:
        cli.main.invoke(context)
    return 0


def _app() -> Path:
    package = Path(difcore.__file__).parent
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _free_port(wanted: int | None) -> int:
    for port in PORTS if wanted is None else (wanted,):
        with suppress(OSError, OverflowError), socket.create_server((LOOPBACK, port)) as probe:
            return int(probe.getsockname()[1])
    raise CommandError("port_taken", port=wanted)


def _announce(port: int, open_browser: bool) -> None:
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                break
        time.sleep(0.02)
    address = f"http://{LOOPBACK}:{port}"
    print(f"DIF Review is at {address}  (Ctrl-C stops it)", file=sys.stderr, flush=True)
    if open_browser:
        webbrowser.open(address)
