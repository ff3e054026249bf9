"""Why each method gave an item its letter, in words."""

import math
from collections.abc import Sequence

from difcore.methods import METHODS, Method
from difcore.settings import Settings
from difcore.stats.analysis import Comparison
from difcore.stats.results import Row
from pages.language import N_, _, ngettext
from pages.text.methods import PROSE
from pages.text.numbers import beside, p_value
from pages.text.plain import listed

OBSTACLES = {
    "no estimate": N_("{method} has no estimate."),
    "size": N_("{method} finds a real gap, but one below its cut-off."),
    "significance": N_("{method} finds a gap of flagging size, but can't rule out chance."),
    "size and significance": N_("{method} finds a small gap that could be chance."),
    "log odds": N_("{method} finds the gap too small in odds to matter."),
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
            return _("No estimate for this item.")
        (b, c), settings = self.cutoffs, self.settings
        if self.size < b:
            reach = N_("{effect} is {size} in size, below {b}, where B starts.")
        elif self.size >= c:
            reach = N_("{effect} is {size} in size, at or above {c}, where C starts.")
        elif math.isfinite(c):
            reach = N_("{effect} is {size} in size, between {b} (B) and {c} (C).")
        else:
            reach = N_("{effect} is {size} in size, at or above {b}, where B starts.")
        chance = (
            N_("The gap could be chance ({p}, against {alpha}).")
            if "significance" in self.obstacle
            else N_("The gap is unlikely to be chance ({p}, against {alpha}).")
        )
        held = {
            "log odds": N_("It stays at A because its log odds ratio is under {least}."),
            "strict C": N_("It stays at B because ETS's C needs Δ to be significantly above {b}."),
        }
        p = p_value(self.p, settings.alpha)
        facts = {
            "effect": _(self.effect.symbol),
            "size": beside(self.size, self.cutoffs, self.effect.places),
            "p": p if settings.adjust == "none" else _("adjusted {p}", p=p),
            **{"b": b, "c": c, "alpha": settings.alpha, "least": settings.lr_min_log_odds},
        }
        return " ".join(_(each, **facts) for each in (reach, chance, held.get(self.obstacle)) if each)


def reasons(comparison: Comparison, item: str) -> list[Reason]:
    return [Reason(each, comparison.rows[item], comparison.settings) for each in comparison.settings.classed]


def disagreement(reasons: Sequence[Reason]) -> str:
    """What made the difference, or "" where the methods give one letter."""
    main = [reason for reason in reasons if reason.method.name in METHODS]
    flagging = [_(reason.method.title) for reason in main if reason.letter > "A"]
    if not flagging or len({reason.letter for reason in main}) == 1:
        return ""
    if others := [reason for reason in main if reason.letter <= "A"]:
        said = [
            ngettext(
                "The methods disagree. {methods} flags the item.",
                "The methods disagree. {methods} flag the item.",
                len(flagging),
                methods=listed(flagging),
            )
        ]
    else:
        others = [reason for reason in main if reason.letter == "B"]
        said = [_("The methods agree that there is a gap, and differ on whether it is large.")]
    for reason in others:
        no_c = (
            N_("{method} has no class C for such items.")
            if math.isinf(reason.cutoffs[1])
            else N_("{method} stops short of its C.")
        )
        said.append(_(OBSTACLES.get(reason.obstacle, no_c), method=_(reason.method.title)))
        if reason.obstacle == "size" and not reason.partial_credit:
            said.append(_(PROSE[reason.method].measures))
    return " ".join(said)
