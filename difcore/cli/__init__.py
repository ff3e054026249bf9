"""The `dif-review` command: `analyze`, `simulate`, or the dashboard and its own commands."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path

from difcore.cli.arguments import COMMAND
from difcore.errors import InputError
from difcore.notes import PYTHON


def main(argv: list[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and take cores from ours
    argv = sys.argv[1:] if argv is None else argv
    if sys.stdout is None or sys.stderr is None:  # as under Windows' pythonw
        sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    command, arguments = (argv[0], argv[1:]) if argv[:1] in (["analyze"], ["simulate"]) else ("launch", argv)
    try:
        status: int = import_module(f"difcore.cli.{command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(COMMAND.words(error.problem) if error.wording is PYTHON else error, file=sys.stderr)
        return 2
    except MemoryError:
        print("This computer has too little free memory for these data. Take a sample.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
