"""`dif-review [FILE...]`: starts the dashboard, or joins the one that this user is running."""

import socket
import sys
import time
from argparse import SUPPRESS, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from filelock import FileLock, Timeout

from difcore.cli.arguments import CommandError, Parser
from difcore.errors import InputError
from difcore.reading.source import Source
from difcore.version import __version__
from pages.desktop import handover, running, window
from pages.desktop.secret import own_secret, private_text
from pages.review import library
from pages.review.database import SUFFIX
from pages.review.errors import ReviewError

HOST = "127.0.0.1"
PORTS = range(8501, 8521)
PATIENCE = 60  # seconds: for a window to come or come back, and for another start to get ready


def start(argv: list[str], serve: Callable[[str, int], None]) -> int:
    arguments = _arguments(argv)
    target = _target(arguments.files)
    secret, port_file = own_secret(), library.folder() / "port"
    with ExitStack() as stack:
        if arguments.from_menu:  # the system's own log may be open to other users
            log = stack.enter_context(private_text("log.txt", "").open("a", 1, "utf-8"))
            stack.enter_context(redirect_stdout(log)), stack.enter_context(redirect_stderr(log))
        enter = partial(_enter, arguments, target, secret)
        try:
            # The system lifts the lock when its holder ends, so while it is held the port is that one's.
            stack.enter_context(FileLock(library.folder() / "running.lock").acquire(timeout=0))
        except Timeout:
            if arguments.port in (None, theirs := _wait_for(port_file)):
                enter(theirs)
                return 0
            port = free_port([arguments.port])
            ready = partial(enter, port)
        else:
            last = _port_in(port_file)
            port_file.unlink(missing_ok=True)
            # The last port comes first, so that a window that was left open finds its review again.
            port = free_port(
                [*filter(None, [last]), *PORTS, 0] if arguments.port is None else [arguments.port]
            )

            def ready() -> None:  # type: ignore[misc]
                private_text(port_file.name, str(port))
                enter(port)

        running.launch = launch = running.Launch(secret, ready, arguments.from_menu)
        try:
            serve(HOST, port)
        except BaseException:
            if not launch.quitting:
                raise
    return 0


def _arguments(argv: list[str]) -> Namespace:
    parser = Parser(
        prog="dif-review",
        description="Open the DIF Review dashboard.",
        epilog="Other commands, each with its own --help: analyze, build, report, shortcut and simulate.",
    )
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="a saved review, or files of responses")
    add("--port", type=int, metavar="N", help="the port to listen on (default: a free one)")
    add("--no-browser", action="store_true", help="print the address, but open no window")
    add("--from-menu", nargs="?", type=float, const=PATIENCE, default=0, help=SUPPRESS)
    add("--version", action="version", version=f"DIF Review {__version__}")
    return parser.parse_args(argv)


def _target(files: Sequence[Path]) -> Callable[[], dict[str, str]]:
    """Checks the files now. What it returns gives their address, once the start has succeeded."""
    for file in files:
        try:
            Source.of(file).refuse_other_kinds()
        except InputError as error:
            if error.problem.kind != "is_review" or files[1:]:
                raise
        else:
            if file.suffix != SUFFIX:
                continue
        if problem := library.problem_of(file):
            raise ReviewError("file_refused", file=file, why=problem)
        return lambda: {"review": library.register(files[0])}
    return lambda: {"upload": handover.leave(files)} if files else {}


def _enter(arguments: Namespace, target: Callable[[], dict[str, str]], secret: str, port: int) -> None:
    address = f"http://{HOST}:{port}/?{urlencode({**target(), running.TOKEN: secret})}"
    if not arguments.from_menu:
        print(
            f"DIF Review is at {address}\nThat address is yours alone: don't pass it on.",
            file=sys.stderr,
            flush=True,
        )
    if not arguments.no_browser:
        window.open_window(address)


def free_port(candidates: Sequence[int]) -> int:
    """On macOS and Windows, binding to one address succeeds while another program listens on all."""
    for port in candidates:
        with suppress(OSError, OverflowError):
            if not (port and _answers(port)):
                with socket.create_server((HOST, port)) as probe:
                    return int(probe.getsockname()[1])
    raise CommandError("port_taken", port=candidates[0])


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(0.1)  # Windows takes two seconds to give up on a closed port
        return probe.connect_ex((HOST, port)) == 0


def _port_in(file: Path) -> int | None:
    with suppress(OSError, ValueError):
        return int(file.read_text())
    return None


def _wait_for(port_file: Path) -> int:
    for _ in range(10 * PATIENCE):
        time.sleep(0.1)
        if (port := _port_in(port_file)) and _answers(port):
            return port
    raise ReviewError("not_answering")
