"""What an item says, for the people who judge it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Image:
    """A raster image. `media_type` is such as "image/png"."""

    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Version:
    """One language version of an item. Options are lettered A, B, … in order."""

    passage: str = ""
    text: str = ""
    options: tuple[str, ...] = ()
    key: str = ""
    back_translation: str = ""
    image: Image | None = None


@dataclass(frozen=True)
class ItemContent:
    """`versions` are by the `version_key` of the group that saw them, or under "" if all saw the same.

    `id` stays with the item from year to year, whatever its name in a test.
    """

    versions: Mapping[str, Version] = field(default_factory=dict)
    area: str = ""
    id: str = ""


def version_key(column: str, label: str) -> str:
    """The key of a group's version. It names the column, since two columns can both have a group 1."""
    return f"{column}={label}"
