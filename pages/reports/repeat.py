"""What it takes to repeat the run: the data, the choices by which it was read, and the settings."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from difcore.reading.recipe import BLANK, NO_ROW
from difcore.review.model import Test
from difcore.settings import Settings, preset_of
from pages.style.text import counted
from pages.style.wording import PRESET_NAMES

CHOICES = {
    "items": "Item columns",
    "groups": "Group columns",
    "long": "Examinee, item and response columns",
    "string": "Column of response strings",
    "layout": "Fields (name, start, width)",
    "item_map": "Item map (form, column, item, key)",
    "form": "Column of forms",
    "missing": "Missing responses",
    "trailing_not_reached": "Omits at the end are not reached",
    "scored": "Confirmed as scores",
    "merge": "Groups merged",
    "cut": "Groups cut at",
    "leave_out": "Rows left out by",
    "keep_only": "Rows kept by",
    "weight": "Weights",
    "match": "Outside score",
    "match_reliability": "Its reliability",
}
SECRET = ("key", "key_in_order", "item_map")


def preset(settings: Settings) -> str:
    return PRESET_NAMES[name] if (name := preset_of(settings)) else ""


def settings_rows(settings: Settings) -> Iterator[tuple[str, str, str]]:
    """Each setting's label, its name in scripts, and its value there."""
    for setting in fields(settings):
        yield setting.metadata["label"], setting.name, _plain(getattr(settings, setting.name))


def data_rows(test: Test, *, item_text: bool) -> Iterator[tuple[str, str]]:
    source = test.source
    yield (
        "Data",
        f"{source.name}: {counted(source.examinees, 'examinee')}, {counted(len(source.items), 'item')}",
    )
    yield "Fingerprint (SHA-256)", source.fingerprint
    yield (
        "Comparisons",
        "; ".join(
            f"{pair.group}: {pair.focal} against the reference {pair.reference}" for pair in test.plan.pairs
        ),
    )
    for name, value in source.recipe.items():
        if value:
            secret = name in SECRET and not item_text
            label = CHOICES.get(name, name.replace("_", " ").capitalize())
            yield label, "Left out of this copy" if secret else _choice(test, name, value)
    if test.plan.not_in_anchor:
        yield "Kept out of the anchor", _plain(test.plan.not_in_anchor)
    if test.plan.bundles:
        yield "Bundles", _plain(test.plan.bundles)


def reading_notes(test: Test, *, item_text: bool) -> list[str]:
    """A note on a doubtful key goes on to name the key."""
    return [
        note if item_text else note.partition(": its key")[0].removesuffix(".") + "."
        for note in test.source.notes
    ]


def _choice(test: Test, name: str, value: Any) -> str:
    if name == "missing":
        codes = {BLANK: "empty cell", NO_ROW: "no row"}
        value = {codes.get(code, code): meaning.replace("-", " ") for code, meaning in value.items()}
    if name in ("leave_out", "keep_only"):  # outside the group columns, a value may be someone's id
        groups = test.source.recipe.get("groups", ())
        value = {
            column: values if column in groups else f"{counted(len(values), 'value')}, not listed here"
            for column, values in value.items()
        }
    return _plain(value)


def _plain(value: Any, *, inner: bool = False) -> str:
    if isinstance(value, Mapping):
        joined = "; ".join(
            f"{name}: {_plain(each, inner=isinstance(each, Mapping))}" for name, each in value.items()
        )
    elif isinstance(value, list | tuple):
        joined = ", ".join(_plain(each, inner=True) for each in value)
    else:
        return ("no", "yes")[value] if isinstance(value, bool) else str(value)
    return f"({joined})" if inner else joined
