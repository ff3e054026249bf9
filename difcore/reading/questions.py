"""What the data leave open, and only the user can say."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from difcore.errors import InputError
from difcore.notes import Choice, Note
from difcore.reading import cells, limits
from difcore.reading.items import Item
from difcore.reading.measures import A_VALUE
from difcore.reading.recipe import BLANK, GAPS, NO_ROW
from difcore.reading.scoring import step_of
from difcore.reading.table import Table

_WIDEST_USUAL_RANGE = 10


@dataclass(frozen=True)
class Questions:
    """`codes` are values that may mark a missing response, each with the items that hold it. `unkeyed`
    items hold answers without a key. `doubts` say, by item, why its values may not be scores."""

    codes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unkeyed: Sequence[str] = ()
    doubts: Mapping[str, Note] = field(default_factory=dict)


def ask(items: Sequence[Item], parts: Sequence[Table], scored: Collection[str]) -> Questions:
    """`scored` are the items whose values the user has confirmed."""
    keys = {answer for item in items for key in item.keys for answer in key}
    options = {cells.number(answer) for item in items if item.is_keyed for answer in item.given}
    mostly_right_wrong = 2 * sum(len(item.answers) <= 2 for item in items) > len(items)
    codes: dict[str, list[str]] = {}
    unkeyed, doubts, ones_and_twos = [], {}, []
    for item in items:
        given = item.given
        if not keys and not item.column.declared and set(given) <= {"0", "1"}:
            continue
        strays = {cells.answer(text) for text in item.column.declared} & set(given)
        if item.is_keyed:
            strays.update(_strays_among_options(item, keys, options))
        elif _holds_words(item):
            unkeyed.append(item.name)
            strays.update(answer for answer in given if answer == NO_ROW or cells.is_mark(answer))
        else:
            strays.update(answer for answer in given if cells.number(answer) is None)
            confirmed = item.name in scored or item.recoded
            scores = sorted({cells.number(answer) or 0.0 for answer in set(given) - strays})
            numeric_codes = set() if item.recoded else _codes_among_scores(item, scores, confirmed)
            strays.update(map(cells.as_text, numeric_codes))
            scores = [score for score in scores if score not in numeric_codes]
            step = _step(item, scores, parts)
            if not confirmed and (doubt := _doubt(item, scores, step, keys, mostly_right_wrong, parts)):
                doubts[item.name] = doubt
            if not confirmed and scores == [1, 2]:
                ones_and_twos.append(item.name)
        for code in sorted(strays, key=cells.natural_order):
            codes.setdefault(code, []).append(item.name)
    if 2 * len(ones_and_twos) > len(items):
        doubts |= dict.fromkeys(ones_and_twos, Note("ones_and_twos", items=ones_and_twos))
    return Questions(codes, unkeyed, doubts)


def refuse(questions: Questions, items: Sequence[Item], parts: Sequence[Table]) -> None:
    """Raises the first open question as a message, if there is one."""
    by_name = {item.name: item for item in items}
    if questions.unkeyed:
        item = by_name[questions.unkeyed[0]]
        word = next(a for a in item.given if cells.number(a) is None and a != NO_ROW and not cells.is_mark(a))
        raise InputError("needs_key", found=_found(item, word, parts), items=questions.unkeyed)
    for code, names in questions.codes.items():
        item = by_name[names[0]]
        remedy = (
            Note("explain_gap", choice=Choice(GAPS[code]))
            if code in GAPS
            else Note("explain_code", code=code[:60])
        )
        raise InputError(
            "open_code",
            found=_found(item, code, parts),
            count=len(names) if len(names) > 1 else None,
            remedy=remedy,
            may_be_score=may_be_score(code, item),
            others=[other or "(empty)" for other in questions.codes if other != code],
        )
    for doubt in questions.doubts.values():
        raise InputError("open_doubt", doubt=doubt, items=questions.doubts)


def may_be_score(code: str, item: Item) -> bool:
    """Whether the user can confirm it as a score: a penalty, a measure's value, or an item's worth."""
    value, others = cells.number(code), set(map(cells.number, item.given)) - {None, cells.number(code)}
    return value is not None and not item.is_keyed and (A_VALUE in item.answers or value < 0 or others == {0})


def has_stray_zeros(items: Sequence[Item]) -> bool:
    """Whether 0 stands among option numbers and is never right. It scores as an omit would, so no one is
    made to say which it is."""
    keyed = [item for item in items if item.is_keyed]
    zeros = [item for item in keyed if "0" in item.given]
    options = all(len(answer) == 1 for item in zeros for answer in item.given)
    right = {answer for item in keyed for key in item.keys for answer in key}
    return 2 * len(zeros) > len(keyed) and options and "0" not in right and len(right) > 1


def _holds_words(item: Item) -> bool:
    """Whether more of the responses are letters or words than numbers."""
    balance = 0
    for answer, missing, count in zip(item.answers, item.missing, item.column.counts.tolist(), strict=True):
        if not missing and answer != NO_ROW and not cells.is_mark(answer):
            balance += count if cells.number(answer) is None else -count
    return balance > 0


def _strays_among_options(item: Item, keys: set[str], options: set[float | None]) -> Iterator[str]:
    own = {answer for key in item.keys for answer in key}
    lettered = all(answer.isalpha() and cells.number(answer) is None for answer in own)
    numbered = all(len(answer) == 1 for answer in own) and len(set(item.given)) <= 12
    for answer in set(item.given) - own:
        value = cells.number(answer)
        if answer == NO_ROW or cells.is_mark(answer):
            yield answer
        elif value is None:
            if answer in ("M", "N", "O", "X", "Z") and all(key < "L" for key in keys):
                yield answer
        elif (
            lettered
            or (
                numbered and cells.CODE.fullmatch(answer) and not options >= set(range(2, min(int(value), 9)))
            )
            or (numbered and (value < 0 or 90 < value < 1000 or answer.startswith("999")))
        ):
            yield answer


def _step(item: Item, scores: Sequence[float], parts: Sequence[Table]) -> float:
    if (step := step_of(scores)) is None:
        raise InputError("uneven_marks", found=_found(item, _rarest_fraction(item, scores), parts))
    if scores and scores[-1] - scores[0] > limits.ITEM_RANGE * step:
        found = _found(item, cells.as_text(scores[-1]), parts)
        raise InputError("range_too_wide", found=found, limit=limits.ITEM_RANGE)
    return step


def _times(item: Item, answer: str) -> int:
    return int(item.column.counts[[own == answer for own in item.answers]].sum())


def _rarest_fraction(item: Item, scores: Sequence[float]) -> str:
    fractions = [cells.as_text(score) for score in scores if score % 1]
    return min(fractions, key=lambda answer: _times(item, answer), default="")


def _codes_among_scores(item: Item, scores: Sequence[float], confirmed: bool) -> set[float]:
    """Negative numbers, and the likes of 9 and 99 beyond a gap."""
    natural = [score for score in scores if score >= 0]
    gap = 3 if confirmed else 1
    beyond = next((high for low, high in pairwise(natural) if high - low > gap), np.inf)
    codes = {score for score in natural if score >= beyond and cells.CODE.fullmatch(cells.as_text(score))}
    far = [score for score in natural if score > natural[0] + limits.ITEM_RANGE]
    codes.update(far if len(far) <= 3 else ())
    if natural[:2] == [0, beyond]:  # that may be what the item is worth
        worth = cells.as_text(beyond)
        common = 20 * _times(item, worth) > len(item.column.codes)
        if confirmed or not cells.CODE.fullmatch(worth) or (beyond < 9 and common):
            codes.discard(beyond)
    return codes | {score for score in scores if score < (-5 if confirmed else 0)}


def _doubt(
    item: Item,
    scores: Sequence[float],
    step: float,
    keys: set[str],
    mostly_right_wrong: bool,
    parts: Sequence[Table],
) -> Note | None:
    if not scores or (len(scores) == 2 and scores[0] == 0):
        return None
    unit = 1 if len(scores) == 2 else step
    for low, high in pairwise(scores):
        if high - low > 1.5 * unit:
            return Note("score_skipped", found=_found(item, cells.as_text(high), parts), skipped=high - unit)
    span = {"item": item.name, "low": scores[0], "high": scores[-1]}
    if scores[-1] > _WIDEST_USUAL_RANGE * max(unit, 1) or scores[0] > 5:
        return Note("scores_high", **span)
    if (
        keys
        and scores[-1] > 2
        and cells.as_text(scores[-1] - 1) in keys | {"3", "4"}
        and all(map(str.isdigit, keys))
    ):
        return Note("scores_like_options", **span)
    if mostly_right_wrong and scores in ([0, 1, 2], [0, 0.5, 1]) and len(item.column.codes) >= 200:
        third = _rarest_fraction(item, scores) or "2"
        if (count := _times(item, third)) == 1 or count <= min(5, _times(item, "1") / 100):
            return Note(
                "lone_value" if count == 1 else "rare_values", found=_found(item, third, parts), count=count
            )
    return None


def _found(item: Item, answer: str, parts: Sequence[Table]) -> Note:
    """Where an answer first occurs."""
    row = int(item.column.spread([own == answer for own in item.answers]).argmax())
    starts = np.cumsum([0, *map(len, parts)])
    part = int(np.searchsorted(starts, row, side="right")) - 1
    kind = {NO_ROW: "found_no_row", BLANK: "found_blank"}.get(answer, "found_value")
    return Note(kind, item=item.name, value=[item.column.at(row)], **parts[part].where(row - starts[part]))
