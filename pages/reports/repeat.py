"""What it takes to repeat the run: the data, the choices by which it was read, and the settings."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from difcore.reading.recipe import Recipe
from difcore.settings import Settings, preset_of
from pages.language import _, ngettext, number
from pages.review.errors import LABELS
from pages.review.model import Test
from pages.text.plain import clauses, labelled
from pages.text.wording import PRESET_NAMES, sentences


def preset(settings: Settings) -> str:
    return PRESET_NAMES[name] if (name := preset_of(settings)) else ""


def settings_rows(settings: Settings) -> Iterator[tuple[str, str, str]]:
    """Each setting's label, its name in scripts, and its value there."""
    for setting in fields(settings):
        yield _(LABELS[setting.name]), setting.name, _plain(getattr(settings, setting.name))


def data_rows(test: Test, *, item_text: bool) -> Iterator[tuple[str, str]]:
    source = test.source
    examinees = ngettext("{n} examinee", "{n} examinees", source.examinees)
    items = ngettext("{n} item", "{n} items", len(source.items))
    yield (
        _("Data"),
        labelled(source.name, f"{examinees}, {items}"),
    )
    yield _("Fingerprint (SHA-256)"), source.fingerprint
    yield (
        _("Comparisons"),
        clauses(
            _("{group}: {focal} against the reference {reference}", **vars(pair)) for pair in test.plan.pairs
        ),
    )
    if recipe := source.recipe:
        for choice in fields(recipe):
            if getattr(recipe, choice.name):
                secret = choice.metadata.get("secret") and not item_text
                yield (
                    _(LABELS[choice.name]),
                    _("Left out of this copy") if secret else _choice(recipe, choice.name),
                )
    if test.plan.not_in_anchor:
        yield _("Kept out of the anchor"), _plain(test.plan.not_in_anchor)
    if test.plan.field_test:
        yield _("Field-test items"), _plain(test.plan.field_test)
    if test.plan.bundles:
        yield _("Bundles"), _plain(test.plan.bundles)


def reading_notes(test: Test, *, item_text: bool) -> str:
    secrets = {} if item_text else {"key": None, "strong": None}
    return sentences(test.source.notes, **secrets)


def _choice(recipe: Recipe, name: str) -> str:
    value = getattr(recipe, name)
    if name in ("leave_out", "keep_only"):  # outside the group columns, a value may be someone's id
        value = {
            column: values
            if column in recipe.group
            else ngettext("{n} value, not listed here", "{n} values, not listed here", len(values))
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
    elif isinstance(value, bool):
        return _("yes") if value else _("no")
    else:
        return number(value, "") if isinstance(value, float) else str(value)
    return f"({joined})" if inner else joined
