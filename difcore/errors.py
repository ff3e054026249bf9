"""The error that users are meant to see."""

from functools import partial
from typing import Any

from difcore.notes import PYTHON, Note


class InputError(ValueError):
    """A problem with the user's data or choices. Its text names the cause, and the remedy in Python."""

    wording = PYTHON

    def __init__(self, kind: str, /, **facts: Any) -> None:
        self.problem = Note(kind, **facts)
        super().__init__(self.wording.words(self.problem))

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets the error be copied, and cross between processes."""
        return partial(type(self), self.problem.kind, **self.problem.facts), ()
