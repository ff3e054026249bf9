"""A review as the parts that its file stores: each is JSON, with its arrays' bytes beside it.

A part is one field of the review or of a test, or one item's share of that. It is the unit of saving and
of conflict, so that a decision rewrites neither the responses nor another item's history.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from pages.review import records
from pages.review.database import Key
from pages.review.model import Review, Test

BY_ITEM = ("content", "decisions", "drafts", "expectations", "ratings", "checks")
UNLESS_EMPTY = ("basis", "past")  # format 1 has no such parts
TEST_IDS: Key = ("", "tests", "")
NUMBER_KINDS = "biuf"


class Slot(NamedTuple):
    """The field that a part belongs to, and the part's stored and working types."""

    name: str
    stored: Any
    working: Any


def _slots(record: Any, working: type) -> dict[str, Slot]:
    hints, slots = get_type_hints(working), {}
    for each in msgspec.structs.fields(record):
        kinds = each.type, hints[each.name]
        slots[each.encode_name] = Slot(
            each.name, *(get_args(kind)[1] if each.encode_name in BY_ITEM else kind for kind in kinds)
        )
    return slots


OF_REVIEW = _slots(records.REVIEW, Review) | {"tests": Slot("tests", records.TEXTS, records.TEXTS)}
OF_TEST = _slots(records.TEST, Test)


def split(review: Review) -> dict[Key, Any]:
    parts: dict[Key, Any] = {("", field, ""): getattr(review, slot.name) for field, slot in OF_REVIEW.items()}
    parts[TEST_IDS] = tuple(test.id for test in review.tests)
    for test in review.tests:
        for field, slot in OF_TEST.items():
            by_item = getattr(test, slot.name) if field in BY_ITEM else {"": getattr(test, slot.name)}
            if field not in UNLESS_EMPTY or by_item[""]:
                parts |= {(test.id, field, item): value for item, value in by_item.items()}
    return parts


def join(parts: Mapping[Key, Any]) -> Review:
    owners: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in parts.items():
        (owner, field, item), name = key, _slot(key).name
        if field in BY_ITEM:
            owners[owner].setdefault(name, {})[item] = value
        else:
            owners[owner][name] = value
    review = Review(**{**owners[""], "tests": tuple(Test(**owners[owner]) for owner in parts[TEST_IDS])})
    if split(review).keys() != parts.keys():
        raise ValueError("a part is missing, or belongs to no test")
    return review


def differing(first: Mapping[Key, Any], second: Mapping[Key, Any]) -> Iterator[Key]:
    for key in {**first, **second}:
        one, other = first.get(key, ...), second.get(key, ...)
        if one is not other and one != other:
            yield key


def encode(key: Key, value: Any) -> tuple[str, list[memoryview]]:
    arrays: list[memoryview] = []

    def plain(other: Any) -> Any:
        if isinstance(other, np.ndarray):
            arrays.append(np.ascontiguousarray(other).ravel().view(np.uint8).data)
            return {"array": len(arrays) - 1, "dtype": other.dtype.str, "shape": other.shape}
        return other.item() if isinstance(other, np.generic) else other.to_dict("list")

    record = msgspec.convert(value, _slot(key).stored, from_attributes=True)
    # The json module, unlike msgspec's own, keeps NaN and infinity.
    return json.dumps(msgspec.to_builtins(record, enc_hook=plain)), arrays


def decode(key: Key, data: Any, arrays: Mapping[int, bytes]) -> Any:
    """A part's value. Only declared records are built, and arrays of numbers: nothing in a file can run."""

    def rich(kind: type, plain: Any) -> Any:
        if kind is pd.DataFrame:
            return pd.DataFrame(plain)
        array = msgspec.convert(plain, records.STORED_ARRAY)
        if (dtype := np.dtype(array.dtype)).kind not in NUMBER_KINDS:
            raise ValueError("not an array of numbers")
        return np.frombuffer(arrays.get(array.array, b""), dtype).reshape(array.shape)

    slot = _slot(key)
    return msgspec.convert(
        msgspec.convert(data, slot.stored, dec_hook=rich), slot.working, from_attributes=True
    )


def _slot(key: Key) -> Slot:
    slots = OF_TEST if key[0] else OF_REVIEW
    if key[1] not in slots:
        raise msgspec.ValidationError(f"unknown field `{key[1]}`")
    return slots[key[1]]
