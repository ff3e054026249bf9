"""Where the user is, as one value, and as the page's address."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from pages.review.cases import Case

_searches: dict[str, str] = {}


@dataclass(frozen=True)
class Place:
    """Reviews, comparisons and items go by their ids.

    `meeting` is the item on the projector, in a `sitting`, and `slide` the comparison shown of it.
    `study` finds the Simulation page's choices and results, and `upload` the Data page's form.
    `language` is that of the Item page, the slide and the reports. The fields from `name` on filter and
    sort the items; `sort` is a column's title, after a "-" if it runs downwards.
    """

    review: str = ""
    comparison: str = ""
    item: str = ""
    view: str = ""
    meeting: str = ""
    slide: str = ""
    sitting: str = ""
    study: str = ""
    upload: str = ""
    language: str = ""
    name: str = ""
    verdicts: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    flagged_by: tuple[str, ...] = ()
    easier_for: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    sort: str = ""

    @classmethod
    def of(cls, address: Mapping[str, str]) -> Self:
        found: dict[str, Any] = {
            each.name: text if each.type is str else tuple(text.split(","))
            for each in fields(cls)
            if (text := address.get(each.name))
        }
        found["name"] = _searches.get(found.get("name", ""), "")
        return cls(**found)

    def address(self) -> dict[str, str]:
        """Holds none of the user's text, since the browser keeps a history. The server remembers searches."""
        search = short_id(self.name) if self.name else ""
        _searches[search] = self.name
        values = {**vars(self), "name": search}
        return {
            name: value if isinstance(value, str) else ",".join(value)
            for name, value in values.items()
            if value
        }


def short_id(*names: str) -> str:
    """Stands for users' names in the address, and in widgets' keys."""
    return sha256(repr(names).encode()).hexdigest()[:10]


def case_id(case: "Case") -> str:
    return short_id(case.test.id, *vars(case.pair).values())
