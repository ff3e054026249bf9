"""What the pages and the minutes say of each method."""

from typing import NamedTuple

from difcore.methods import LR, MH, SIBTEST
from pages.language import N_


class Prose(NamedTuple):
    """Marked messages. All but `measures` are parts of the minutes' methods paragraph."""

    measures: str
    cited: str
    right_wrong: str
    partial_credit: str


PROSE = {
    MH: Prose(
        N_("It compares the odds of a right answer, which magnifies gaps on very easy and very hard items."),
        N_("the Mantel-Haenszel procedure (Holland & Thayer, 1988)"),
        N_("{b} and {c} for Mantel-Haenszel's |Δ|"),
        N_(
            "Mantel's test (1963), with the standardized mean difference in item SDs (B from {b}, C from {c})"
        ),
    ),
    SIBTEST: Prose(
        N_("It compares shares of right answers, after correcting for error in the score."),
        N_("SIBTEST (Shealy & Stout, 1993)"),
        N_("{b} and {c} for SIBTEST's |β|"),
        N_("polytomous SIBTEST, with β in item SDs (B from {b}, C from {c})"),
    ),
    LR: Prose(
        N_("It sets the gap against how strongly the item follows the score."),
        N_("logistic regression (Swaminathan & Rogers, 1990)"),
        N_(
            "{b} and {c} for logistic regression's ΔR² for uniform DIF (weighted least squares; Zumbo & "
            "Thomas, 1996)"
        ),
        N_("proportional-odds regression, with McFadden's ΔR² (B from {b}, no C)"),
    ),
}
