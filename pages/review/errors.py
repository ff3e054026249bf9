"""The dashboard's errors, and its wording of every note and problem."""

from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from difcore.choices import labels
from difcore.errors import InputError
from difcore.notes import MESSAGES, Wording
from difcore.reading.recipe import Recipe
from difcore.settings import Settings
from pages.language import _, number

LABELS = labels(Recipe, Settings)


def _control(choice: str, value: str) -> str:
    """A choice goes by the label of its control."""
    from difcore.simulation.own import Scenario  # late, since these bring in pandas
    from difcore.simulation.study import Study

    return _("“{text}”", text=_((LABELS | labels(Scenario, Study))[choice])) + (f": {value}" if value else "")


class _InReadersLanguage(Wording):
    OWN_WORDS = ("method", "part")  # the facts that are our words, and not the user's

    def translated(self, message: str) -> str:
        return _(message)

    def get_value(self, key: Any, args: Any, facts: Mapping[str, Any]) -> Any:
        return _(facts[key]) if key in self.OWN_WORDS else super().get_value(key, args, facts)

    def format_field(self, fact: Any, spec: str) -> str:
        return (
            number(fact, spec)
            if isinstance(fact, Real) and spec != "if"
            else super().format_field(fact, spec)
        )


DASHBOARD = _InReadersLanguage(_control, MESSAGES, Path(__file__).with_name("messages.toml"))


class ReviewError(InputError):
    wording = DASHBOARD


class FileError(ReviewError):
    """The review's file can't be read, or a change did not reach it."""
