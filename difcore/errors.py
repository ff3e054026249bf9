"""The errors that users are meant to see."""


class InputError(ValueError):
    """A problem with the user's data or choices. The message names the cause and the remedy."""


class NotSavedError(InputError):
    """A sound change that did not reach the review's file."""
