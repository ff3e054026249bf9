"""The dashboard's errors, and its wording of every note and problem."""

from pathlib import Path

from difcore.choices import labels
from difcore.errors import InputError
from difcore.notes import MESSAGES, Wording
from difcore.reading.recipe import Recipe
from difcore.settings import Settings

LABELS = labels(Recipe, Settings)


def _control(choice: str, value: str) -> str:
    """A choice goes by the label of its control."""
    from difcore.simulation.own import Scenario  # late, since these bring in pandas
    from difcore.simulation.study import Study

    return f"“{(LABELS | labels(Scenario, Study))[choice]}”" + (f": {value}" if value else "")


DASHBOARD = Wording(_control, MESSAGES, Path(__file__).with_name("messages.toml"))


class ReviewError(InputError):
    wording = DASHBOARD


class FileError(ReviewError):
    """The review's file can't be read, or a change did not reach it."""
