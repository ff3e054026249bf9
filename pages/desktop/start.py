"""`dif-review [FILE...]`: starts the dashboard, or joins the one that this user is running."""

import socket
import sys
import time
from argparse import SUPPRESS, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from filelock import BaseFileLock, FileLock, Timeout

from difcore.cli.arguments import CommandError, Parser, user_path
from difcore.reading.source import Source
from difcore.version import __version__
from pages.desktop import handover, private, running, window
from pages.review import library
from pages.review.database import SUFFIX
from pages.review.errors import ReviewError

Serve = Callable[[str, int], None]
HOST = "127.0.0.1"
PORT_FILE = "port"
PORTS = range(8501, 8521)
PATIENCE = 60  # seconds: for a window to come or come back, and for another start to get ready


def start(argv: list[str], serve: Serve) -> int:
    arguments = _arguments(argv)
    if not arguments.from_menu:
        return _start_or_join(arguments, serve)
    # For the life of the process: there is no terminal, and the system's own log may be open to others.
    sys.stdout = sys.stderr = private.appending(running.LOG)
    try:
        return _start_or_join(arguments, serve)
    except Exception as error:
        window.show_failure(f"{error} More may be in {private.path(running.LOG)}.")
        raise


def _start_or_join(arguments: Namespace, serve: Serve) -> int:
    review = _review_among(arguments.files)
    enter = partial(_enter, arguments, review)
    # The system lifts the lock when its holder ends, so while it is held the port is that one's.
    lock = FileLock(private.path("running.lock"))
    try:
        theirs = _running_port(lock)
        if theirs is None:
            _serve_first(arguments, serve, enter)
        elif arguments.port in (None, theirs):
            enter(theirs)
        else:
            _serve(arguments, serve, free_port([arguments.port]), enter)
    finally:
        lock.release()
    return 0


def _running_port(lock: BaseFileLock) -> int | None:
    """The port of this user's server, or else None with the lock held. Waits while one starts or ends."""
    for _ in range(10 * PATIENCE):
        with suppress(Timeout):
            lock.acquire(timeout=0)
            return None
        time.sleep(0.1)
        if (port := _noted_port()) and _answers(port):
            return port
    raise ReviewError("not_answering")


def _serve_first(arguments: Namespace, serve: Serve, enter: Callable[[int], None]) -> None:
    """Takes the last port if it can, so that a window that was left open finds its review again."""
    usual = [*filter(None, [_noted_port()]), *PORTS, 0]
    private.path(PORT_FILE).unlink(missing_ok=True)

    def note_and_enter(port: int) -> None:
        private.write(PORT_FILE, str(port))
        enter(port)

    _serve(arguments, serve, free_port(usual if arguments.port is None else [arguments.port]), note_and_enter)


def _serve(arguments: Namespace, serve: Serve, port: int, ready: Callable[[int], None]) -> None:
    patience = arguments.patience if arguments.from_menu else None
    running.launch = launch = running.Launch(private.secret(), partial(ready, port), patience)
    try:
        serve(HOST, port)
    except KeyboardInterrupt:
        if not launch.quitting:
            raise
    if launch.failure:
        raise launch.failure


def _arguments(argv: list[str]) -> Namespace:
    parser = Parser(
        prog="dif-review",
        description="Open the DIF Review dashboard.",
        epilog="Other commands, each with its own --help: analyze, build, report, shortcut and simulate.",
    )
    add = parser.add_argument
    add("files", nargs="*", type=user_path, metavar="FILE", help="a saved review, or files of responses")
    add("--port", type=int, metavar="N", help="the port to listen on (default: a free one)")
    add("--no-browser", action="store_true", help="print the address, but open no window")
    add("--from-menu", action="store_true", help=SUPPRESS)
    add("--patience", type=float, default=PATIENCE, help=SUPPRESS)
    add("--version", action="version", version=f"DIF Review {__version__}")
    return parser.parse_args(argv)


def _review_among(files: Sequence[Path]) -> Path | None:
    """Checks the files before anything starts. A review comes alone; any others are responses."""
    if len(files) == 1 and _is_review(files[0]):
        if problem := library.problem_of(files[0]):
            raise ReviewError("file_refused", file=files[0], why=problem)
        return files[0]
    for file in files:
        Source.of(file).refuse_other_kinds()
    return None


def _is_review(file: Path) -> bool:
    return Source.of(file).other_kind() == "is_review" or file.suffix == SUFFIX


def _enter(arguments: Namespace, review: Path | None, port: int) -> None:
    place = {}
    if review:
        place["review"] = library.register(review)
    elif arguments.files:
        place["upload"] = handover.leave(arguments.files)
    address = f"http://{HOST}:{port}/?{urlencode({**place, running.TOKEN: private.secret()})}"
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


def _noted_port() -> int | None:
    with suppress(OSError, ValueError):
        return int(private.path(PORT_FILE).read_text())
    return None
