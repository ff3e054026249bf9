"""What a column's name hints at, where its cells can't tell."""

import re


def _words(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])({'|'.join(words)})(?![^\W\d_])", re.IGNORECASE)


GROUP = _words(
    *("(it)?sexe?", "gender", "geschlecht", "female", "male", "group[e]?", "gruppe", "lang(uage|ue)?"),
    *("sprache", "country", "idcntry", "cnt", "pays", "ethnicity", "race", "version", "ell", "region"),
)
PERSON = _words(
    *("id", "idstud", "(first|last|sur)?name", "nom", "student", "examinee", "candidate", "person"),
    *("e-?mail", "user", "respondent", "pupil", "taker", "[sp]id"),
)
_BACKGROUND = _words(
    *("total", "sum", "age", "grade", "year", "school", "class", "form", "(id)?book(let)?", "weight"),
    *("status", "major", "education", "attempt", "date", "time", "absent", "repeater", "cent(re|er)", "site"),
    *("ses", "escs", "iep", "frl", "income", "demo(graphic)?s?", "background", "cov(ariate)?", "pv"),
)
WEIGHT = _words(
    "weights?", "[a-z]*wgt", "(final|sampling|sample|stu|fstu|p)?(wt|weight)", "gewicht", "poids", "peso"
)
COUNT = _words("freq(uency)?", "counts?", "n", "number of", "anzahl", "effectif")
TASK = _words("essay", "writing", "speaking", "e?cr", "oe", "frq", "task", "item", "question", "q")


def has(words: re.Pattern[str], name: str) -> bool:
    return bool(words.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def is_background(name: str) -> bool:
    return any(has(words, name) for words in (GROUP, PERSON, _BACKGROUND))
