"""Every choice that reading takes. Its keyword, flag, label and stored form all come from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from difcore.choices import check, choice
from difcore.errors import InputError

Meaning = Literal["omitted", "not-reached", "not-presented"]
MEANINGS: dict[Meaning, str] = {
    "omitted": "Omitted",
    "not-reached": "Not reached",
    "not-presented": "Not presented",
}
Texts = tuple[str, ...]
Spec = str | Texts  # names, or a list of names, patterns and ranges in one string

# Two codes that no one types: the empty cell, and the pair of examinee and item that a long file lacks.
BLANK, NO_ROW = "", "(NO ROW)"
GAPS = {BLANK: "blank", NO_ROW: "no_row"}
CODES: dict[Meaning, str] = {meaning: meaning.replace("-", "_") for meaning in MEANINGS}
# The column that tells several files apart.
FILE = "file"


def _takes(metavar: str, label: str, help: str, default: Any = None, **about: Any) -> Any:
    return choice(default, label, help, metavar=metavar, **about)


@dataclass(frozen=True)
class Recipe:
    """What is left at its default is found in the file, or does not apply. `secret` fields give away keys."""

    items: Spec = _takes("SPEC", "Items", "Optional where a key or the file's shape names them.", ())
    group: Texts = _takes("COLUMN", "Group column", '"file" for one file per group.', ())
    merge: Mapping[str, Mapping[str, str]] = _takes(
        "COLUMN GROUP VALUES", "Merge values", "Makes one group of comma-separated values.", {}
    )
    cut: Mapping[str, tuple[float, ...]] = _takes("COLUMN=NUMBERS", "Cut into groups", "As in age=65.", {})
    leave_out: Mapping[str, Texts] = _takes("COLUMN=VALUE", "Leave out", "Drops rows by a value.", {})
    keep_only: Mapping[str, Texts] = _takes("COLUMN=VALUE", "Keep only", "Drops all other rows.", {})
    skip_rows: Texts = _takes(
        "N", "Rows that are no examinee", "By number: 7, or FILE:7.", (), flag="skip-row"
    )
    keep_rows: Texts = _takes(
        "N", "Rows that are examinees", "Though they look like totals.", (), flag="keep-row"
    )
    groups: str | None = _takes("FILE", "Groups from a second file", "Its columns are joined by id.")
    id: Texts = _takes("COLUMN", "Id column", "Give it twice if the second file has another name for it.", ())
    count: str | None = _takes("COLUMN", "Count column", "How many examinees each row stands for.")

    key: Mapping[str, str] = _takes(
        "FILE", "Answer key", "The columns item and key, or one row under the items' names.", {}, secret=True
    )
    key_in_order: Texts = _takes(
        "ANSWERS", "The right answers, in the items' order", "ABDC, or A,BD,B|C.", (), secret=True
    )
    key_row: str | None = _takes("TEXT", "The key is in the row that says", "As in KEY.")
    recode: Mapping[str, str] = _takes(
        "VALUES=SCORE", "Scores for the values", "As in 10,11=1. Others stay as they are.", {}, secret=True
    )
    scored: Spec = _takes(
        "SPEC", "They are scores as they stand", "These items' odd values are no codes.", ()
    )
    blank: Meaning | None = _takes("", "An empty cell", "Says what one means.", choices=MEANINGS)
    no_row: Meaning | None = _takes("", "A missing row", "The same, in a long file.", choices=MEANINGS)
    omitted: Texts = _takes("CODE", MEANINGS["omitted"], "A code, or several, as in 9,99.", ())
    not_reached: Texts = _takes("CODE", MEANINGS["not-reached"], "A code, or several.", ())
    not_presented: Texts = _takes("CODE", MEANINGS["not-presented"], "A code, or several.", ())
    trailing_not_reached: bool = choice(
        False, "Treat omits after an examinee's last answer as not reached", ""
    )

    weight: str | None = _takes("COLUMN", "Sampling weights", "")
    match: str | None = _takes("COLUMN", "Match examinees on", "Names an outside score.")
    match_reliability: float | None = _takes("R", "Reliability of that score", "1 takes it as it is.")

    sheet: str | None = _takes("NAME", "Sheet", "Default: a workbook's first.")
    encoding: str | None = _takes("NAME", "Encoding", "Such as utf-8, utf-16 or cp1251.")
    separator: str | None = _takes("CHARACTER", "Separator", "Or comma, semicolon, tab, bar or space.")
    header_row: int | None = _takes("N", "Header row", "The row of column names, counted from 1.")
    no_header: bool = choice(False, "No header", "The columns are named V1, V2 and so on.")
    long: Texts = _takes(
        "EXAMINEE,ITEM,RESPONSE",
        "Long: one row for each examinee and item",
        "An id can be several columns.",
        (),
    )
    string: str | None = _takes("COLUMN", "Response string", "The column that holds all responses.")
    layout: tuple[tuple[str, int, int], ...] = _takes(
        "FILE", "Fixed-width, by a layout", "The columns name, start and width.", ()
    )
    item_map: tuple[tuple[str, str, str, str], ...] = _takes(
        "FILE",
        "Versions differ in item order or key",
        "The columns group or form, column, item and key.",
        (),
        secret=True,
    )
    form: str | None = _takes("COLUMN", "The column that tells the versions apart", "")
    file_labels: Texts = _takes("NAME", "Group in each file", "Default: its name.", (), flag="file-label")

    def __post_init__(self) -> None:
        check(self)
        if self.header_row is not None and self.header_row < 1:
            raise InputError("header_row_zero", row=self.header_row)
        if self.long and len(set(self.long)) < max(len(self.long), 3):
            raise InputError("long_needs_three")
        if self.long and self.string:
            raise InputError("long_and_string")
        if sum(map(bool, (self.key, self.key_in_order, self.key_row))) > 1:
            raise InputError("key_twice")
        if bool(self.groups) != bool(self.id):
            raise InputError("groups_need_id")
        if self.match is None and self.match_reliability is not None:
            raise InputError("reliability_alone")
        if self.match is not None and not 0 < (self.match_reliability or 0) <= 1:
            raise InputError("no_reliability", column=self.match)

    @property
    def missing(self) -> dict[str, Meaning]:
        """What each code for a missing response means."""
        missing = {code: meaning for code, name in GAPS.items() if (meaning := getattr(self, name))}
        for meaning, name in CODES.items():
            for code in getattr(self, name):
                if missing.setdefault(code, meaning) != meaning:
                    raise InputError("two_meanings", code=code)
        return missing

    @property
    def person_columns(self) -> Texts:
        """The columns that describe examinees, and so are no items."""
        named = *self.group, self.weight, self.match, self.form, self.count, *self.id[:1]
        return tuple(name for name in named if name is not None)

    @property
    def measures(self) -> Texts:
        """The outside score, and the numbers that are cut into groups."""
        return tuple(name for name in self.person_columns if name == self.match or self.cut.get(name))


def meanings(missing: Mapping[str, Meaning]) -> dict[str, Any]:
    """The fields that give a recipe this `missing`."""
    typed = [code for code in missing if code not in GAPS]
    codes = {name: tuple(code for code in typed if missing[code] == own) for own, name in CODES.items()}
    return {**codes, **{name: missing.get(code) for code, name in GAPS.items()}}
