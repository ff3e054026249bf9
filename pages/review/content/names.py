"""Finds a test's items and groups by their names as people type them."""

import re
from collections.abc import Iterable, Iterator

from difcore.reading import cells
from pages.review.content.model import version_key
from pages.review.model import Test

_GAP = re.compile(r"[\s_\-–.:/#()\[\]]+")


def squeezed(name: str) -> str:
    """Equal for Q7, q 7 and Q_07, but not for Q1.1 and Q11."""
    spaced = re.sub(r"(?<!\d)0+(?=\d)", "", _GAP.sub(" ", cells.fold(name)))
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


class Names:
    """Each spelling with what it stands for. The closest match wins; a tie matches nothing."""

    _CLOSEST_FIRST = (cells.label, cells.fold, squeezed)

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        self._meanings: dict[tuple[int, str], set[str]] = {}
        for spelling, meaning in spellings:
            for key in self._keys(spelling):
                self._meanings.setdefault(key, set()).add(meaning)

    def find(self, typed: str) -> str | None:
        found = next(filter(None, map(self._meanings.get, self._keys(typed))), set())
        return next(iter(found)) if len(found) == 1 else None

    def split(self, typed: str) -> Iterator[tuple[str, str]]:
        """Each way in which `typed` ends or starts with a name: the rest, and what the name stands for."""
        for gap in _GAP.finditer(typed):
            before, after = typed[: gap.start()], typed[gap.end() :]
            for rest, name in ((before, after), (after, before)):
                if meaning := self.find(name):
                    yield rest, meaning

    def _keys(self, name: str) -> Iterator[tuple[int, str]]:
        return ((rank, key) for rank, form in enumerate(self._CLOSEST_FIRST) if (key := form(name)))


def group_labels(test: Test) -> dict[str, tuple[str, ...]]:
    """The version keys of the groups that are compared, by column."""
    return {
        column: tuple(version_key(column, label) for label in labels)
        for column, labels in _compared(test).items()
    }


def version_name(test: Test, key: str) -> str:
    groups = ((column, label) for column, labels in _compared(test).items() for label in labels)
    return next((test.group_name(*group) for group in groups if version_key(*group) == key), key)


def item_names(test: Test) -> Names:
    return Names((item, item) for item in test.source.items)


def version_names(test: Test) -> Names:
    """Labels and readable names of every group in the data, and the versions that are there already."""
    columns = {name: each.labels for name, each in test.responses.groupings.items()} if test.responses else {}
    groups = [(column, label) for column, labels in (_compared(test) | columns).items() for label in labels]
    spellings = [
        (spelling, version_key(column, label))
        for column, label in groups
        for spelling in (
            label,
            f"{column} {label}",
            version_key(column, label),
            test.group_name(column, label),
        )
    ]
    return Names([*spellings, *((key, key) for each in test.content.values() for key in each.versions)])


def _compared(test: Test) -> dict[str, tuple[str, ...]]:
    labels: dict[str, tuple[str, ...]] = {}
    for pair in test.plan.pairs:
        labels[pair.group] = tuple(dict.fromkeys((*labels.get(pair.group, ()), pair.reference, pair.focal)))
    return labels
