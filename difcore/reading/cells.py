"""What one cell says, however it was typed."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from difcore.notes import DIRECTION_MARKS

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\x1a"))
_WHOLE = re.compile(r"([+-]?\d+)(?!,000$)[.,]0+")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
CODE = re.compile(r"-\d+|[6-9]|9+\d|66+|77+|88+")  # the usual numbers for a missing response
_FULL_STOP = re.compile(r"(?<=[^\W\d])\.$")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(E[+-]\d{1,2})?", re.ASCII)
_NO_VALUE = re.compile(r"\.?|#[A-Z/0]+[!?]?")  # nothing, SAS's dot, or a spreadsheet's error
_MARK = re.compile(r"[\W_]*|\.[A-Z]|#.*|N/?A|N\.A\.|NAN|NULL|<NA>|MISSING|OMIT(TED)?|BLANK|NOT [A-Z]+")
# As Excel writes them in the commonest languages.
_TRUTH = {
    **dict.fromkeys(["TRUE", "VRAI", "WAHR", "VERDADERO", "VERDADEIRO", "VERO", "WAAR", "SANT"], "1"),
    **dict.fromkeys(["FALSE", "FAUX", "FALSCH", "FALSO", "ONWAAR", "FALSKT"], "0"),
}


def as_text(value: object) -> str:
    """A value of any type as a text file would hold it."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    return "" if value is None else str(value)


def trim(value: object) -> str:
    text = as_text(value)
    if text[:2] == ' "' and text.rstrip().endswith('"'):
        text = text.strip().strip('"')  # parsers see no quotation after a space
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).translate(_INVISIBLE).strip()


def label(value: object) -> str:
    """A name or a group as it is shown: on one line, and 1 for 1.0. A code such as 01 stays."""
    text = " ".join(trim(value).translate(DIRECTION_MARKS).split())
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def fold(value: object) -> str:
    """Equal for labels that mean the same."""
    return _FULL_STOP.sub("", unicodedata.normalize("NFKC", label(value)).casefold())


@lru_cache(maxsize=4096)
def answer(text: str) -> str:
    """A response in its one spelling: capitals, and numbers at their shortest."""
    text = label(unicodedata.normalize("NFKC", text)).upper().replace("−", "-")
    return as_text(float(text.replace(",", "."))) if _NUMBER.fullmatch(text) and len(text) < 16 else text


def typed_number(text: str) -> tuple[str, str]:
    """A typed answer's usual reading, and its other one: 2,125 is thousands, and 2.125 a decimal."""
    plain, grouped = answer(text), _GROUPED.fullmatch(unicodedata.normalize("NFKC", text).strip())
    if not grouped:
        return plain, plain
    thousands = answer(grouped[0].replace(grouped[1], ""))
    return (plain, thousands) if grouped[1] == "." and number(plain) else (thousands, plain)


@lru_cache(maxsize=4096)
def number(answer: str) -> float | None:
    text = _TRUTH.get(answer, answer)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def has_no_value(text: str) -> bool:
    return bool(_NO_VALUE.fullmatch(text))


def is_mark(answer: str) -> bool:
    """Whether this is one of the usual ways to write that there is no response."""
    return bool(_MARK.fullmatch(answer))


def natural_order(text: str) -> tuple[bool, float, str]:
    """Sorts 9 before 10, and numbers before words."""
    value = number(text)
    return value is None, value or 0.0, text.casefold()
