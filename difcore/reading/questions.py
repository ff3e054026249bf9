"""What the data leave open, and only the user can say."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from difcore.errors import InputError
from difcore.reading import cells, limits
from difcore.reading.items import Item
from difcore.reading.measures import A_VALUE
from difcore.reading.recipe import BLANK, NO_ROW
from difcore.reading.table import Table

_CODE = re.compile(r"-\d+|[6-9]|9+\d|66+|77+|88+")
_WIDEST_USUAL_RANGE = 10


@dataclass(frozen=True)
class Questions:
    """`codes` are values that may mark a missing response, each with the items that hold it. `unkeyed`
    items hold answers without a key. `doubts` say, by item, why its values may not be scores."""

    codes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unkeyed: Sequence[str] = ()
    doubts: Mapping[str, str] = field(default_factory=dict)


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
            scores = _whole_scores(item, set(given) - strays, parts)
            numeric_codes = _codes_among_scores(scores, item.name in scored)
            strays.update(map(str, numeric_codes))
            scores = [score for score in scores if score not in numeric_codes]
            if scores and scores[-1] - scores[0] > limits.ITEM_RANGE:
                raise _refusal(
                    item,
                    str(scores[-1]),
                    parts,
                    f"An item's scores span at most {limits.ITEM_RANGE} points. If that marks a missing "
                    "response, say which kind (--omitted); otherwise take the column out of the items.",
                )
            if item.name not in scored and (doubt := _doubt(item, scores, keys, mostly_right_wrong, parts)):
                doubts[item.name] = doubt
            if item.name not in scored and scores == [1, 2]:
                ones_and_twos.append(item.name)
        for code in sorted(strays, key=cells.natural_order):
            codes.setdefault(code, []).append(item.name)
    if 2 * len(ones_and_twos) > len(items):
        doubt = (
            f"The values in {cells.listing(ones_and_twos, most=3)} are 1 and 2, which may be two options, "
            "or 1 for right and 2 for wrong."
        )
        doubts |= dict.fromkeys(ones_and_twos, doubt)
    return Questions(codes, unkeyed, doubts)


def refuse(questions: Questions, items: Sequence[Item], parts: Sequence[Table]) -> None:
    """Raises the first open question as a message, if there is one."""
    by_name = {item.name: item for item in items}
    if questions.unkeyed:
        item = by_name[questions.unkeyed[0]]
        word = next(a for a in item.given if cells.number(a) is None and a != NO_ROW and not cells.is_mark(a))
        raise _refusal(
            item,
            word,
            parts,
            f"That is an answer, not a score. Give a key (--key) for {cells.listing(questions.unkeyed, 3)}, "
            "or take what is no item out of the items.",
        )
    for code, names in questions.codes.items():
        flag = {BLANK: "--blank", NO_ROW: "--no-row"}.get(code)
        quoted = code if re.fullmatch(r"[\w.-]+", code) else f'"{code[:60]}"'
        remedy = (
            f"Say what that means: {flag} omitted, {flag} not-reached or {flag} not-presented."
            if flag
            else f"If it marks a missing response, say which kind: --omitted {quoted}, "
            f"--not-reached {quoted} or --not-presented {quoted}. Otherwise mend the cell."
        )
        in_measure = A_VALUE in by_name[names[0]].answers
        if in_measure or (code.startswith("-") and cells.number(code) is not None):
            remedy += " If it is a score, confirm that with --scored."
        if len(names) > 1:
            remedy = f"It occurs in {len(names):,} items. {remedy}"
        if others := [other or "(empty)" for other in questions.codes if other != code]:
            remedy += f" The same goes for {cells.listing(others)}."
        raise _refusal(by_name[names[0]], code, parts, remedy)
    for doubt in questions.doubts.values():
        raise InputError(
            f"{doubt} If the values are answers, give a key (--key). If one marks a missing response, say "
            "which kind (--omitted, --not-reached, --not-presented). If they are scores as they stand, "
            f"confirm that with --scored, for {cells.listing(questions.doubts, most=5)}."
        )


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
            or (numbered and _CODE.fullmatch(answer) and not options >= set(range(2, min(int(value), 9))))
            or (numbered and (value < 0 or value > 90))
        ):
            yield answer


def _whole_scores(item: Item, answers: set[str], parts: Sequence[Table]) -> list[int]:
    scores = set()
    for answer in sorted(answers):
        value = cells.number(answer) or 0.0
        if not value.is_integer():
            remedy = "Scores must be whole numbers. Count half points as 0, 1, 2, or take out the column."
            raise _refusal(item, answer, parts, remedy)
        scores.add(int(value))
    return sorted(scores)


def _codes_among_scores(scores: Sequence[int], confirmed: bool) -> set[int]:
    """Negative numbers, and the likes of 9 and 99 beyond a gap."""
    natural = [score for score in scores if score >= 0]
    gap = 3 if confirmed else 1
    beyond = next((high for low, high in pairwise(natural) if high - low > gap), None)
    codes = {score for score in natural if beyond and score >= beyond and _CODE.fullmatch(str(score))}
    far = [score for score in natural if score > natural[0] + limits.ITEM_RANGE]
    codes.update(far if len(far) <= 3 else ())
    return codes | {score for score in scores if score < (-5 if confirmed else 0)}


def _doubt(
    item: Item, scores: Sequence[int], keys: set[str], mostly_right_wrong: bool, parts: Sequence[Table]
) -> str | None:
    if not scores:
        return None
    for low, high in pairwise(scores):
        if high - low > 1:
            return f"{_holding(item, str(high), parts)}, but no {high - 1}, and scores run in steps of one."
    span = f'The column "{item.name}" runs from {scores[0]} to {scores[-1]}'
    if scores[-1] > _WIDEST_USUAL_RANGE or scores[0] > 5:
        return f"{span}, which is high for an item's score."
    if keys and scores[-1] > 2 and str(scores[-1] - 1) in keys | {"3", "4"} and all(map(str.isdigit, keys)):
        return f"{span}, as the options of the other items do, but has no key."
    if mostly_right_wrong and list(scores) == [0, 1, 2] and len(item.column.codes) >= 200:
        ones, twos = (item.column.counts[[answer == own for answer in item.answers]].sum() for own in "12")
        if twos == 1 or twos <= min(5, ones / 100):
            which = "the only 2" if twos == 1 else f"one of only {twos} such values"
            return f"{_holding(item, '2', parts)}, {which} among its 0s and 1s."
    return None


def _holding(item: Item, answer: str, parts: Sequence[Table]) -> str:
    """Says where an answer first occurs."""
    row = int(item.column.spread([own == answer for own in item.answers]).argmax())
    starts = np.cumsum([0, *map(len, parts)])
    part = int(np.searchsorted(starts, row, side="right")) - 1
    where = parts[part].where(row - starts[part])
    if answer == NO_ROW:
        return f'The examinee who begins in {where} has no row for the item "{item.name}"'
    value = f"holds {cells.listing([item.column.at(row)])}" if answer else "has an empty cell"
    return f'The column "{item.name}" {value} in {where}'


def _refusal(item: Item, answer: str, parts: Sequence[Table], remedy: str) -> InputError:
    return InputError(f"{_holding(item, answer, parts)}. {remedy}")
