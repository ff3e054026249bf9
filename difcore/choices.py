"""Fields that users set. Each carries its label and help, from which flags and controls are made."""

from dataclasses import field, fields
from numbers import Real
from typing import Any

from difcore.errors import InputError
from difcore.notes import Choice


def choice(default: Any, label: str, help: str, **about: Any) -> Any:
    """`about` may hold `choices` (each allowed value with its label) or `bounds` (lowest, highest)."""
    metadata = {"label": label, "help": help, **about}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def check(chosen: Any) -> None:
    """Refuses any value of a dataclass that its field's choices, bounds or type do not allow."""
    for each in fields(chosen):
        value, about = getattr(chosen, each.name), each.metadata
        facts = {"choice": Choice(each.name), "value": repr(value)}
        if "choices" in about and value != each.default:
            values = value if isinstance(value, tuple) and isinstance(each.default, tuple) else [value]
            if not values or any(one not in tuple(about["choices"]) for one in values):
                raise InputError("not_a_choice", **facts, allowed=about["choices"])
        elif "bounds" in about:
            (low, high), whole = about["bounds"], each.type is int
            if not isinstance(value, Real) or not low <= value <= high or (whole and value % 1):
                raise InputError("out_of_bounds", **facts, low=low, high=high, whole=whole)
        elif each.type is bool and value not in (True, False):
            raise InputError("not_a_choice", **facts, allowed=["True", "False"])


def labels(*declared: type) -> dict[str, str]:
    """Each field's label, by its name."""
    return {each.name: each.metadata["label"] for kind in declared for each in fields(kind) if each.metadata}
