"""Fields that users set. Each carries its label and help, from which flags and controls are made."""

from dataclasses import Field, field, fields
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
    for each in fields(chosen):
        check_value(each, getattr(chosen, each.name))


def check_value(declared: Field[Any], value: Any) -> None:
    """Refuses a value that the field's choices, bounds or type do not allow."""
    about, facts = declared.metadata, {"choice": Choice(declared.name), "value": repr(value)}
    if "choices" in about and value != declared.default:
        values = value if isinstance(value, tuple) and isinstance(declared.default, tuple) else [value]
        if not values or any(one not in tuple(about["choices"]) for one in values):
            raise InputError("not_a_choice", **facts, allowed=about["choices"])
    elif "bounds" in about:
        (low, high), whole = about["bounds"], declared.type is int
        if not isinstance(value, Real) or not low <= value <= high or (whole and value % 1):
            raise InputError("out_of_bounds", **facts, low=low, high=high, whole=whole)
    elif declared.type is bool and value not in (True, False):
        raise InputError("not_a_choice", **facts, allowed=["True", "False"])


def labels(*declared: type) -> dict[str, str]:
    """Each field's label, by its name."""
    return {each.name: each.metadata["label"] for kind in declared for each in fields(kind) if each.metadata}
