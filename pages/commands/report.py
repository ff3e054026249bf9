"""`dif-review report`: a review's tables, packet and minutes, as files."""

import sys

import pandas as pd

from difcore.cli.arguments import Parser, user_path
from difcore.export import stacked, to_csv
from pages.language import ENGLISH, languages, speaking
from pages.reports import decisions, minutes, packet
from pages.review.cases import cases
from pages.review.errors import ReviewError
from pages.review.file import ReviewFile
from pages.review.model import Review

FILES = ("results.csv", "decisions.csv", "packet.html", "minutes.html")


def run(argv: list[str]) -> int:
    parser = Parser(
        prog="dif-review report", description=f"Writes {', '.join(FILES)}. The review is only read."
    )
    add = parser.add_argument
    add("review", type=user_path, metavar="REVIEW")
    add(
        "--out",
        type=user_path,
        required=True,
        metavar="FOLDER",
        help="files of those names in it are replaced",
    )
    add("--language", choices=languages(), default=ENGLISH, help="of the packet and the minutes")
    add("--no-item-text", action="store_true", help="leave out the secret item text")
    add(
        "--appendices",
        nargs="*",
        choices=minutes.APPENDICES,
        default=list(minutes.APPENDICES),
        help="of the minutes (default: all)",
    )
    arguments = parser.parse_args(argv)
    review, item_text = ReviewFile(arguments.review).load(), not arguments.no_item_text
    paths = [arguments.out / name for name in FILES]
    if any(path.exists() and path.samefile(arguments.review) for path in paths):
        raise ReviewError("output_exists", file=arguments.review)

    texts = [to_csv(results(review)), to_csv(stacked(decisions.sheets(review, item_text=item_text)))]
    with speaking(arguments.language):
        texts.append(packet.packet(review, item_text=item_text))
        texts.append(minutes.minutes(review, item_text=item_text, appendices=arguments.appendices))
    try:
        arguments.out.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path, text in zip(paths, texts, strict=True):
            path.touch(mode=0o600)
            # As on the Report page, the decisions have the byte-order mark that Excel needs.
            path.write_text(text, "utf-8-sig" if path.stem == "decisions" else "utf-8", newline="")
    except OSError as error:
        raise ReviewError(
            "cannot_write", file=error.filename or arguments.out, cause=error.strerror
        ) from error
    print(f"Wrote {', '.join(FILES)} to {arguments.out}.", file=sys.stderr)
    return 0


def results(review: Review) -> pd.DataFrame:
    """What `dif-review analyze` prints, for every test."""
    every = cases(review)
    tables = [case.comparison.items(case.comparison.quoted) for case in every]
    return pd.concat(tables, keys=[case.test.name for case in every], names=["test"]).reset_index(level=0)
