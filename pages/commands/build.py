"""`dif-review build`: a review of many tests, from a plan."""

import glob
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from difcore.cli import output
from difcore.cli.arguments import Parser, user_path
from difcore.reading.source import Source
from pages.review.analyses import analyzed
from pages.review.building import Builder
from pages.review.errors import ReviewError
from pages.review.file import ReviewFile
from pages.review.model import Review
from pages.review.plans import PLAN, Mistakes, read_plan


def run(argv: list[str]) -> int:
    parser = Parser(
        prog="dif-review build",
        description="Reads and analyzes every test of a plan, and saves them as one review.",
    )
    parser.add_argument("plan", type=user_path, metavar="PLAN.toml", help="its paths are relative to it")
    parser.add_argument(
        "--out", type=user_path, required=True, metavar="REVIEW", help="a new file, such as spring.difreview"
    )
    arguments = parser.parse_args(argv)
    _require_free(out := arguments.out)

    programme = read_plan(Source.of(arguments.plan))
    mistakes = Mistakes(programme.mistakes)
    builders = [
        Builder(wanted, partial(_find, arguments.plan.parent), mistakes) for wanted in programme.tests
    ]
    tests = tuple(test for builder in builders if (test := builder.build(programme.settings)))
    if mistakes:
        print(*dict.fromkeys(map(str, mistakes)), "Nothing was written.", sep="\n", file=sys.stderr)
        return 2
    _save(analyzed(Review(programme.title, tests, programme.settings, causes=programme.causes)), out)
    for builder, test in zip(builders, tests, strict=True):
        for note in (*builder.notes, *test.source.notes):
            print(f"{test.name}: {PLAN.words(note)}", file=sys.stderr)
    comparisons = sum(len(test.plan.pairs) for test in tests)
    print(f"Saved {out}. Tests: {len(tests):,}. Comparisons: {comparisons:,}.", file=sys.stderr)
    return 0


def _find(folder: Path, name: str) -> list[Source]:
    """Each keeps its folder in its name, since two tests' files may differ in that alone."""
    path = folder / Path(name).expanduser()
    # glob, unlike Path.glob, takes an absolute pattern too.
    found = [name] if path.exists() or "*" not in name else sorted(glob.glob(name, root_dir=folder))  # noqa: PTH207
    if not found:
        raise ReviewError("plan_no_file", file=name)
    return [
        replace(Source.of(folder / Path(each).expanduser()), name=Path(each).as_posix()) for each in found
    ]


def _require_free(path: Path) -> None:
    """Before the work, so that a slip costs no wait."""
    if path.exists():
        raise ReviewError("output_exists", file=path)
    output.check([path])


def _save(review: Review, path: Path) -> None:
    try:
        path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise ReviewError("cannot_write", file=path, cause=error.strerror) from error
    try:
        ReviewFile(path).create(review)
    except BaseException:
        path.unlink()
        raise
