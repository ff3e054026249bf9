"""The widgets in which one item's grounds are typed."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from pages.components import state
from pages.language import _
from pages.review.decisions import OUTCOMES, Grounds
from pages.review.model import ItemKey
from pages.text.plain import markdown_safe


@dataclass
class _Field:
    """`saved` is what the review held when the field was last drawn."""

    saved: Any
    value: Any
    generation: int = 0


class Fields:
    """A field in a closed popover ignores a new value and sends its old one, so that takes a new widget."""

    def __init__(self, item: ItemKey, grounds: Grounds, on_change: Callable[[], None]) -> None:
        self.item, self.on_change = item, on_change
        fresh = {name: _Field(value, value) for name, value in _values(grounds).items()}
        self.fields: dict[str, _Field] = st.session_state.setdefault(state.key("fields", *item), fresh)

    @property
    def typed(self) -> Grounds:
        typed = {name: self._value(name) for name in self.fields}
        votes: dict[str, int] = {each: count for each in OUTCOMES if (count := typed.pop(each)) is not None}
        return Grounds(votes=votes, **{name: text or "" for name, text in typed.items()})

    def show(self, grounds: Grounds) -> None:
        for name, value in _values(grounds).items():
            self._put(name, value)

    def take_in(self, saved: Grounds) -> None:
        """Shows what is saved, but spares what is typed and unsaved unless another window came first."""
        for name, value in _values(saved).items():
            field, typed = self.fields[name], self._value(name)
            if value not in (typed, field.saved):
                if typed not in (field.saved, "", None):
                    st.toast(
                        markdown_safe(_("Another window's entry stands. Yours was: {typed}", typed=typed)),
                        duration="infinite",
                    )
                self._put(name, value)
            field.saved = value

    def widget(self, name: str) -> dict[str, Any]:
        return {"value": self._value(name), "key": self._key(name), "on_change": self.on_change}

    def choice(
        self, name: str, label: str, options: Sequence[str], words: Callable[[str], str] = str, **look: Any
    ) -> None:
        """A selectbox that still offers its value if that has left the list."""
        widget = self.widget(name)
        value = widget.pop("value")
        offered = list(filter(None, dict.fromkeys([*options, value])))
        labels = {option: words(option) for option in offered}
        st.selectbox(
            label,
            offered,
            offered.index(value) if value else None,
            labels.__getitem__,
            placeholder=label,
            **widget,
            **look,
        )

    def _key(self, name: str) -> str:
        language = state.place().language if name == "cause" else ""  # a browser knows a choice by its label
        return state.key(name, *self.item, str(self.fields[name].generation), language)

    def _value(self, name: str) -> Any:
        field = self.fields[name]
        field.value = st.session_state.get(self._key(name), field.value)
        return field.value

    def _put(self, name: str, value: Any) -> None:
        if value != self._value(name):
            self.fields[name].value = value
            self.fields[name].generation += 1


def _values(grounds: Grounds) -> dict[str, Any]:
    """An empty choice or count is None."""
    values = asdict(grounds) | {"cause": grounds.cause or None, "version": grounds.version or None}
    del values["votes"]
    return values | {outcome: grounds.votes.get(outcome) for outcome in OUTCOMES}
