"""Words and numbers in the reader's language. Each gettext catalogue in this folder adds one."""

import gettext
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from string import Formatter
from typing import Any

from babel import Locale, numbers

ENGLISH = "en"
CATALOGUES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.po"))}

_spoken = ContextVar("spoken", default=ENGLISH)


def languages() -> dict[str, str]:
    """Each language's own name, by its code."""
    return {code: str(Locale.parse(code).display_name).capitalize() for code in (ENGLISH, *CATALOGUES)}


def spoken() -> str:
    return _spoken.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Words what is made in the block in this language; in English, if it has no catalogue."""
    before = _spoken.set(language if language in CATALOGUES else ENGLISH)
    try:
        yield
    finally:
        _spoken.reset(before)


def _(message: str, /, **facts: Any) -> str:
    """The message translated, with each {fact} filled in."""
    text = message and catalogue().gettext(message)
    return FILLER.vformat(text, (), facts) if facts else text


def ngettext(one: str, many: str, n: int, /, **facts: Any) -> str:
    return FILLER.vformat(catalogue().ngettext(one, many, n), (), {"n": n, **facts})


def N_(message: str) -> str:
    """Marks a message that is translated later, where it is shown."""
    return message


class Words(Mapping[str, str]):
    """Marked messages by name, translated as they are looked up."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        self._messages = messages

    def __getitem__(self, name: str) -> str:
        return _(self._messages[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._messages)

    def __len__(self) -> int:
        return len(self._messages)


def number(value: Any, spec: str) -> str:
    """As `format` gives it, with the language's own signs."""
    return format(value, spec).translate(_signs(spoken()))


class Filler(Formatter):
    def format_field(self, fact: Any, spec: str) -> str:
        if isinstance(fact, Real):
            return number(fact, spec or ("," if isinstance(fact, Integral) else "g"))
        return format(fact, spec)


FILLER = Filler()


def catalogue() -> gettext.NullTranslations:
    return _compiled(spoken())


@cache
def _compiled(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    with CATALOGUES[language].open("rb") as source:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def _signs(language: str) -> dict[int, str]:
    percent = Locale.parse(language).percent_formats[None].suffix[0] or "%"
    return str.maketrans(
        {".": numbers.get_decimal_symbol(language), ",": numbers.get_group_symbol(language), "%": percent}
    )
