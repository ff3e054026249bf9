"""The one home of number formats. A missing number is a dash."""

import math
from datetime import datetime

DASH = "–"


def decimal(value: float, places: int = 2, *, signed: bool = False) -> str:
    if math.isnan(value):
        return DASH
    text = f"{value:{'+' if signed else ''}z,.{places}f}"
    return text.replace("inf", "∞").replace("-", "−")


def beside(value: float, cutoffs: tuple[float, ...], places: int) -> str:
    """The value, with enough places to stay on its side of each cut-off: 0.996 is never shown as 1.00."""
    while places < 8 and any((round(value, places) >= cutoff) != (value >= cutoff) for cutoff in cutoffs):
        places += 1
    return decimal(value, places)


def p_value(p: float, alpha: float = 0.05) -> str:
    if p >= 0.001:
        return f"p\xa0=\xa0{beside(p, (alpha,), 3)}"
    return "p\xa0<\xa00.001" if alpha >= 0.001 else f"p\xa0=\xa0{p:.1e}"


def percent(share: float, places: int = 0) -> str:
    return DASH if math.isnan(share) else f"{100 * share:.{places}f}%"


def moment(time: datetime) -> str:
    return f"{time.day} {time:%B %Y, %H:%M}"
