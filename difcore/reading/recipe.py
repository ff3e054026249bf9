"""Every choice that reading takes. A review stores them, and applies them again to a corrected file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self, get_args

from difcore.errors import InputError

Meaning = Literal["omitted", "not-reached", "not-presented"]
MEANINGS: tuple[Meaning, ...] = get_args(Meaning)

# Two codes that no one types: the empty cell, and the pair of examinee and item that a long file lacks.
BLANK, NO_ROW = "", "(NO ROW)"
# The column that tells several files apart.
FILE = "file"


@dataclass(frozen=True)
class Recipe:
    """What is left at its default is found in the file, or does not apply."""

    items: str | tuple[str, ...] = ()  # names, or a list of names, patterns and ranges in one string
    groups: tuple[str, ...] = ()

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    layout: tuple[tuple[str, int, int], ...] = ()  # name, start, width

    long: tuple[str, ...] = ()  # the columns of examinee, item and response
    string: str | None = None
    file_labels: tuple[str, ...] = ()
    item_map: tuple[tuple[str, str, str, str], ...] = ()  # form, column, item, key
    form: str | None = None  # the column whose values the item map names

    key: Mapping[str, str] = field(default_factory=dict)
    key_in_order: tuple[str, ...] = ()
    key_row: str | None = None  # what a cell of the key's row says
    missing: Mapping[str, Meaning] = field(default_factory=dict)
    trailing_not_reached: bool = False
    scored: str | tuple[str, ...] = ()  # items whose values are scores, however odd they look

    merge: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # column, value, its group
    cut: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    leave_out: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    keep_only: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    weight: str | None = None
    match: str | None = None
    match_reliability: float | None = None

    def __post_init__(self) -> None:
        for meaning in self.missing.values():
            if meaning not in MEANINGS:
                raise InputError(f'A missing response is one of {", ".join(MEANINGS)}, not "{meaning}".')
        if self.header_row is not None and self.header_row < 1:
            raise InputError(f"Rows are counted from 1, so the header cannot be row {self.header_row}.")
        if self.long and (len(self.long) != 3 or len(set(self.long)) != 3):
            raise InputError("A long file needs three different columns: the examinee, item and response.")
        if self.long and self.string:
            raise InputError("A file is either long or holds response strings. Choose one of the two.")
        if sum(map(bool, (self.key, self.key_in_order, self.key_row))) > 1:
            raise InputError("The key is given twice. Give it as a table, in order, or as a row of the data.")
        if self.match is None and self.match_reliability is not None:
            raise InputError("A reliability was given without an outside score. Name its column (--match).")
        if self.match is not None and not 0 < (self.match_reliability or 0) <= 1:
            raise InputError(
                f'Give the reliability of "{self.match}" (--match-reliability), above 0 and at most 1. '
                "A reliability of 1 takes the score as it is."
            )

    @property
    def person_columns(self) -> tuple[str, ...]:
        """The columns that describe examinees, and so are no items."""
        return tuple(name for name in (*self.groups, self.weight, self.match, self.form) if name is not None)

    @property
    def measures(self) -> tuple[str, ...]:
        """The outside score, and the numbers that are cut into groups."""
        return tuple(name for name in self.person_columns if name == self.match or self.cut.get(name))

    def to_json(self) -> dict[str, Any]:
        """Data that `json.dumps` takes."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**_with_tuples(data))


def _with_tuples(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _with_tuples(inner) for name, inner in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list | tuple) else value
