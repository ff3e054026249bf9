"""Why each method gave an item its letter, in words."""

import math
from collections.abc import Sequence

from difcore.methods import METHODS, Method
from difcore.settings import Settings
from difcore.stats.analysis import Comparison
from difcore.stats.results import Row
from pages.text.methods import PROSE
from pages.text.numbers import beside, p_value
from pages.text.plain import listed

OBSTACLES = {
    "no estimate": "has no estimate",
    "size": "finds a real gap, but one below its cut-off",
    "significance": "finds a gap of flagging size, but can't rule out chance",
    "size and significance": "finds a small gap that could be chance",
    "log odds": "finds the gap too small in odds to matter",
}


class Reason:
    """One method's view of one item. `size` is the absolute effect; `p` is adjusted if the settings ask."""

    def __init__(self, method: Method, row: Row, settings: Settings) -> None:
        self.method, self.settings, self.partial_credit = method, settings, row["score_range"] > 1
        self.letter: str = row[f"{method.name}_class"]
        self.effect = method.effect(self.partial_credit)
        self.size, self.cutoffs = abs(row[self.effect.column]), settings.cutoffs(method, self.partial_credit)
        self.p = row.get(f"{method.name}_p_adjusted", row[f"{method.name}_p"])

    @property
    def obstacle(self) -> str:
        """What kept the item from a flag, or from a C that its size would have earned."""
        significant = self.p < self.settings.alpha
        if not self.letter:
            return "no estimate"
        if self.letter != "A":
            return "strict C" if self.letter == "B" and self.size >= self.cutoffs[1] else ""
        if self.size < self.cutoffs[0]:
            return "size" if significant else "size and significance"
        return "log odds" if significant else "significance"

    def sentence(self) -> str:
        if not self.letter:
            return "No estimate for this item."
        (b, c), settings = self.cutoffs, self.settings
        reach = f"below {b:g}, where B starts" if self.size < b else f"at or above {c:g}, where C starts"
        if b <= self.size < c:
            reach = (
                f"between {b:g} (B) and {c:g} (C)"
                if math.isfinite(c)
                else f"at or above {b:g}, where B starts"
            )
        p = ("adjusted " if settings.adjust != "none" else "") + p_value(self.p, settings.alpha)
        chance = "could be chance" if "significance" in self.obstacle else "is unlikely to be chance"
        held = {
            "log odds": f" It stays at A because its log odds ratio is under {settings.lr_min_log_odds:g}.",
            "strict C": f" It stays at B because ETS's C needs Δ to be significantly above {b:g}.",
        }
        return (
            f"{self.effect.symbol} is {beside(self.size, self.cutoffs, self.effect.places)} in size, "
            f"{reach}. The gap {chance} ({p}, against {settings.alpha:g}).{held.get(self.obstacle, '')}"
        )


def reasons(comparison: Comparison, item: str) -> list[Reason]:
    return [Reason(each, comparison.rows[item], comparison.settings) for each in comparison.settings.classed]


def disagreement(reasons: Sequence[Reason]) -> str:
    """What made the difference, or "" where the methods give one letter."""
    main = [reason for reason in reasons if reason.method.name in METHODS]
    flagging = [reason.method.title for reason in main if reason.letter > "A"]
    if not flagging or len({reason.letter for reason in main}) == 1:
        return ""
    if others := [reason for reason in main if reason.letter <= "A"]:
        said = [
            f"The methods disagree. {listed(flagging)} {'flags' if len(flagging) == 1 else 'flag'} the item."
        ]
    else:
        others = [reason for reason in main if reason.letter == "B"]
        said = ["The methods agree that there is a gap, and differ on whether it is large."]
    for reason in others:
        no_c = "has no class C for such items" if math.isinf(reason.cutoffs[1]) else "stops short of its C"
        said.append(f"{reason.method.title} {OBSTACLES.get(reason.obstacle, no_c)}.")
        if reason.obstacle == "size" and not reason.partial_credit:
            said.append(f"It {PROSE[reason.method].measures}.")
    return " ".join(said)
