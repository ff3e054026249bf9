"""The one error that users are meant to see."""


class InputError(ValueError):
    """A problem with the user's data or choices. The message names the cause and the remedy."""
