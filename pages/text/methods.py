"""What the pages and the minutes say of each method."""

from typing import NamedTuple

from difcore.methods import LR, MH, SIBTEST


class Prose(NamedTuple):
    """`measures` completes "It …". The other three are parts of the minutes' methods paragraph."""

    measures: str
    cited: str
    right_wrong: str
    partial_credit: str


PROSE = {
    MH: Prose(
        "compares the odds of a right answer, which magnifies gaps on very easy and very hard items",
        "the Mantel-Haenszel procedure (Holland & Thayer, 1988)",
        "Mantel-Haenszel's |Δ|",
        "Mantel's test (1963), with the standardized mean difference in item SDs (B from {:g}, C from {:g})",
    ),
    SIBTEST: Prose(
        "compares shares of right answers, after correcting for error in the score",
        "SIBTEST (Shealy & Stout, 1993)",
        "SIBTEST's |β|",
        "polytomous SIBTEST, with β in item SDs (B from {:g}, C from {:g})",
    ),
    LR: Prose(
        "sets the gap against how strongly the item follows the score",
        "logistic regression (Swaminathan & Rogers, 1990)",
        "logistic regression's ΔR² for uniform DIF (weighted least squares; Zumbo & Thomas, 1996)",
        "proportional-odds regression, with McFadden's ΔR² (B from {:g}, no C)",
    ),
}
