"""Where a command's table goes: to standard output, or to a file."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from difcore.cli.arguments import CommandError, user_path

if TYPE_CHECKING:
    import pandas as pd


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=_table_file, metavar="FILE", help="A .csv or .xlsx file, in place of standard output."
    )


def _table_file(name: str) -> Path:
    if Path(name).suffix.lower() not in (".csv", ".xlsx"):
        raise ArgumentTypeError(f"{name} must end in .csv or .xlsx")
    return user_path(name)


def check(outputs: Iterable[Path | None], inputs: Iterable[object] = ()) -> None:
    """Before the work, so that a slip costs no wait and no input."""
    taken = [path for path in inputs if isinstance(path, Path)]
    for out in filter(None, outputs):
        if any(
            out.resolve() == path.resolve() or (out.exists() and path.exists() and out.samefile(path))
            for path in taken
        ):
            raise CommandError("output_is_input", file=out)
        if not out.parent.is_dir():
            raise CommandError("cannot_write", file=out, cause="its folder does not exist")
        taken.append(out)


def write(table: "pd.DataFrame", out: Path | None, sheet: str) -> None:
    from difcore.export import to_csv, to_excel

    if out is None:
        sys.stdout.write(to_csv(table))
        return
    try:
        out.write_bytes(to_excel({sheet: table}) if out.suffix.lower() == ".xlsx" else to_csv(table).encode())
    except OSError as error:
        raise CommandError("cannot_write", file=out, cause=error.strerror) from error
