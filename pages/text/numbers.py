"""The one home of number formats. A missing number is a dash."""

import math
from datetime import datetime

from babel.dates import format_datetime

from pages.language import _, number, spoken

DASH = "–"


def whole(value: float) -> str:
    return decimal(value, 0)


def decimal(value: float, places: int = 2, *, signed: bool = False) -> str:
    if math.isnan(value):
        return DASH
    text = number(value, f"{'+' if signed else ''}z,.{places}f")
    return text.replace("inf", "∞").replace("-", "−")


def beside(value: float, cutoffs: tuple[float, ...], places: int) -> str:
    """The value, with enough places to stay on its side of each cut-off: 0.996 is never shown as 1.00."""
    while places < 8 and any((round(value, places) >= cutoff) != (value >= cutoff) for cutoff in cutoffs):
        places += 1
    return decimal(value, places)


def p_value(p: float, alpha: float = 0.05) -> str:
    if p >= 0.001:
        return f"p\xa0=\xa0{beside(p, (alpha,), 3)}"
    return f"p\xa0<\xa0{decimal(0.001, 3)}" if alpha >= 0.001 else f"p\xa0=\xa0{number(p, '.1e')}"


def percent(share: float, places: int = 0) -> str:
    return DASH if math.isnan(share) else number(share, f".{places}%")


def moment(time: datetime) -> str:
    # Translators: a pattern for the date and time, in CLDR's symbols.
    return format_datetime(time.replace(tzinfo=None), _("d MMMM y, HH:mm"), locale=spoken())
