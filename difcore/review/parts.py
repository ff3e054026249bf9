"""A review as the parts that its file stores: each is JSON, with its arrays' bytes beside it.

A part is the unit of saving and of conflict, so that a decision rewrites neither the responses nor
another item's history. The dataclasses' field names are thus the file format.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from typing import Any, get_args, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from difcore.review.model import Review, Test

Key = tuple[str, str, str]  # the test's id, the field, and the item; "" where there is none
BY_ITEM = ("content", "decisions", "drafts", "expectations")
TEST_IDS: Key = ("", "tests", "")
NUMBER_KINDS = "biuf"

REVIEW_TYPES = get_type_hints(Review) | {"tests": tuple[str, ...]}
TEST_TYPES = {
    name: get_args(hint)[1] if name in BY_ITEM else hint for name, hint in get_type_hints(Test).items()
}


def split(review: Review) -> dict[Key, Any]:
    parts: dict[Key, Any] = {("", field.name, ""): getattr(review, field.name) for field in fields(review)}
    parts[TEST_IDS] = tuple(test.id for test in review.tests)
    for test in review.tests:
        for name in TEST_TYPES:
            by_item = getattr(test, name) if name in BY_ITEM else {"": getattr(test, name)}
            parts |= {(test.id, name, item): value for item, value in by_item.items()}
    return parts


def join(parts: Mapping[Key, Any]) -> Review:
    owners: dict[str, dict[str, Any]] = {}
    for (owner, name, item), value in parts.items():
        if owner and name in BY_ITEM:
            owners.setdefault(owner, {}).setdefault(name, {})[item] = value
        else:
            owners.setdefault(owner, {})[name] = value
    return Review(**{**owners[""], "tests": tuple(Test(**owners[owner]) for owner in parts[TEST_IDS])})


def differing(first: Mapping[Key, Any], second: Mapping[Key, Any]) -> Iterator[Key]:
    for key in {**first, **second}:
        one, other = first.get(key, ...), second.get(key, ...)
        if one is not other and one != other:
            yield key


def encode(value: Any) -> tuple[str, list[memoryview]]:
    arrays: list[memoryview] = []

    def plain(other: Any) -> Any:
        if isinstance(other, np.ndarray):
            arrays.append(np.ascontiguousarray(other).ravel().view(np.uint8).data)
            return {"array": len(arrays) - 1, "dtype": other.dtype.str, "shape": other.shape}
        return other.item() if isinstance(other, np.generic) else other.to_dict("list")

    # The json module, unlike msgspec's own, keeps NaN and infinity.
    return json.dumps(msgspec.to_builtins(value, enc_hook=plain)), arrays


def decode(key: Key, text: str, array_bytes: Callable[[int], bytes]) -> Any:
    """Only the declared types are built, and only arrays of numbers: nothing in a file can run."""

    def rich(kind: type, plain: Any) -> Any:
        if kind is pd.DataFrame:
            return pd.DataFrame(plain)
        if (dtype := np.dtype(plain["dtype"])).kind not in NUMBER_KINDS:
            raise ValueError("not an array of numbers")
        return np.frombuffer(array_bytes(plain["array"]), dtype).reshape(plain["shape"])

    return msgspec.convert(json.loads(text), (TEST_TYPES if key[0] else REVIEW_TYPES)[key[1]], dec_hook=rich)
