"""Turns the parts of format 1, which has sentences for notes and no ability model, into format 2's."""

import math
import re
from collections.abc import Sequence
from typing import Any

from difcore.reading.recipe import meanings
from pages.review.parts import BY_ITEM

_AS_THEN = {"ability_check": False, "strict_minimums": False, "pool_scores": False}  # so no verdict changes
_ADDED: dict[str, dict[str, Any]] = {
    "settings": _AS_THEN,
    "plan": {"cut_score": None, "field_test": []},
    "content": {"id": ""},
    "agenda": {"sittings": [], "set_aside": False},
    "events": {"before": "", "after": ""},
    "decisions": {"sitting": ""},
    "expectations": {"undo": None},
}
_FLAGS = re.compile(r" \(--[a-z, -]+\)")
# What follows ": its key" or ", which is" in these two sentences gives away a key.
_SECRET = re.compile(
    r"""(".*" may be miskeyed|No one gave the key's answer to .*?)((?:: its key|, which is).*)"""
)


def from_format_1(field: str, data: Any) -> Any:
    """Changes only what differs, so that anything unknown is still there to be refused."""
    if field in ("source", "responses") and data:
        data["notes"] = [_sentence(text, data["items"]) for text in data["notes"]]
        data["left_out"] = [(_phrase(reason), rows) for reason, rows in data["left_out"].items()]
    if field == "source":
        recipe = data["recipe"] = data["recipe"] or None
        data["files"] = (
            re.split(", | and ", data["name"]) if recipe and recipe["file_labels"] else [data["name"]]
        )
        if recipe:
            recipe |= {"group": recipe.pop("groups"), **meanings(recipe.pop("missing"))}
    if field == "stored":
        for findings in data:
            _comparison(findings["comparison"])
            findings |= {"version": "0.1.0", "remainders": [], "sketches": None, "kept_figures": None}
            for bundle in filter(None, [findings["net_effect"], *findings["comparison"]["bundles"]]):
                bundle["levels"] = None
    if field in _ADDED:
        for record in data if isinstance(data, list) else [data]:
            record |= _ADDED[field]
    if field == "filed" and data:
        for name in ("settings", "agenda", "events"):
            from_format_1(name, data[name])
        for test in data["tests"]:
            for name, value in test.items():
                for part in value.values() if name in BY_ITEM else [value]:
                    from_format_1(name, part)
            test |= {"ratings": {}, "past": {}, "checks": {}, "basis": ""}
    return data


def _comparison(data: dict[str, Any]) -> None:
    table = data["table"] = data.pop("items")
    notes = zip(table["item"], table.pop("note"), strict=True)
    data["item_notes"] = {item: [_phrase(text)] for item, text in notes if text}
    data["run"]["remark"] = _sentence(remark, ()) if (remark := data["run"]["remark"]) else None
    data["settings"] |= _AS_THEN
    data["field_test"] = []
    data["model"] = data["kept_layout"] = None
    table |= dict.fromkeys(("model_gap", "model_se", "model_p"), [math.nan] * len(table["item"]))
    # Every item had a row for each category of the widest.
    counts = data["counts"]
    batch, items, categories, *strata = counts["people"]["shape"]
    counts["people"]["shape"] = counts["weight"]["shape"] = [batch, items * categories, *strata]
    counts |= {"first_rows": list(range(0, items * categories, categories)), "band": 1}


def _phrase(text: str) -> dict[str, Any]:
    return {"kind": "stored_phrase", "facts": {"text": text}}


def _sentence(text: str, items: Sequence[str]) -> dict[str, Any]:
    text = _FLAGS.sub("", text).removesuffix(".")
    named = [item for item in items if f'"{item}"' in text]
    shown, key = secret.groups() if (secret := _SECRET.fullmatch(text)) else (text, "")
    return {"kind": "stored_sentence", "facts": {"text": shown, "key": key, "items": named}}
