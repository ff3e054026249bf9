"""Why each method gave its letter, in words."""

import math
from collections.abc import Sequence

from difcore.explain import Reason
from difcore.settings import METHOD_NAMES, METHODS, Settings
from pages.style.numbers import beside, p_value
from pages.style.text import listed

NAMES = {**METHOD_NAMES, "lr_nonuniform": "Non-uniform DIF"}
MEASURES = {
    "mh": "compares the odds of a right answer, which magnifies gaps on very easy and very hard items",
    "sibtest": "compares shares of right answers, after correcting for error in the score",
    "lr": "sets the gap against how strongly the item follows the score",
}
OBSTACLES = {
    "no estimate": "has no estimate",
    "size": "finds a real gap, but one below its cut-off",
    "significance": "finds a gap of flagging size, but can't rule out chance",
    "size and significance": "finds a small gap that could be chance",
    "log odds": "finds the gap too small in odds to matter",
}


def symbol(method: str, *, partial_credit: bool) -> str:
    if partial_credit:
        return {"mh": "Gap in SDs", "sibtest": "β in SDs"}.get(method, "McFadden's ΔR²")
    return {"mh": "Δ", "sibtest": "β"}.get(method, "ΔR²")


def why(reason: Reason, settings: Settings, *, partial_credit: bool) -> str:
    if reason.obstacle == "no estimate":
        return "No estimate for this item."
    b, c = reason.cutoffs
    size = beside(reason.size, reason.cutoffs, 2 if reason.method == "mh" and not partial_credit else 3)
    reach = f"below {b:g}, where B starts" if reason.size < b else f"at or above {c:g}, where C starts"
    if b <= reason.size < c:
        reach = (
            f"between {b:g} (B) and {c:g} (C)" if math.isfinite(c) else f"at or above {b:g}, where B starts"
        )
    p = ("adjusted " if settings.adjust != "none" else "") + p_value(reason.p, settings.alpha)
    chance = "could be chance" if "significance" in reason.obstacle else "is unlikely to be chance"
    held = {
        "log odds": f" It stays at A because its log odds ratio is under {settings.lr_min_log_odds:g}.",
        "strict C": f" It stays at B because ETS's C needs Δ to be significantly above {b:g}.",
    }
    return (
        f"{symbol(reason.method, partial_credit=partial_credit)} is {size} in size, {reach}. "
        f"The gap {chance} ({p}, against {settings.alpha:g}).{held.get(reason.obstacle, '')}"
    )


def disagreement(reasons: Sequence[Reason], *, partial_credit: bool) -> str:
    """What made the difference, or "" where the methods give one letter."""
    main = [reason for reason in reasons if reason.method in METHODS]
    flagging = [reason for reason in main if reason.letter > "A"]
    if not flagging or len({reason.letter for reason in main}) == 1:
        return ""
    if others := [reason for reason in main if reason.letter <= "A"]:
        names = listed([NAMES[reason.method] for reason in flagging])
        opening = f"The methods disagree. {names} {'flags' if len(flagging) == 1 else 'flag'} the item."
    else:
        others = [reason for reason in main if reason.letter == "B"]
        opening = "The methods agree that there is a gap, and differ on whether it is large."
    details = []
    for reason in others:
        short_of_c = (
            "has no class C for such items" if math.isinf(reason.cutoffs[1]) else "stops short of its C"
        )
        details.append(f"{NAMES[reason.method]} {OBSTACLES.get(reason.obstacle, short_of_c)}.")
        if reason.obstacle == "size" and not partial_credit:
            details.append(f"It {MEASURES[reason.method]}.")
    return " ".join([opening, *details])
