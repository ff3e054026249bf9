"""Choosing columns by name, pattern or range."""

import re
from collections.abc import Collection, Sequence

from difcore.errors import InputError
from difcore.reading import cells


def select(spec: str | Sequence[str], names: Sequence[str], taken: Collection[str] = ()) -> list[str]:
    """The chosen names, in the file's order. Patterns and ranges pass over those that are `taken`."""
    known = set(names)
    if isinstance(spec, str):
        spec = [spec] if spec in known else [part for part in spec.split(",") if part.strip()]
    chosen = set()
    for part in spec:
        if name := part if part in known else _find(part, names):
            if name in taken:
                raise InputError("item_and_other", column=name)
            chosen.add(name)
        else:
            chosen.update(name for name in _expand(part.strip(), names) if name not in taken)
    return [name for name in names if name in chosen]


def _find(wanted: str, names: Sequence[str]) -> str | None:
    wanted = cells.label(wanted)
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in alike else alike[0] if len(alike) == 1 else None


def _expand(part: str, names: Sequence[str]) -> Sequence[str]:
    for colon in re.finditer(":", part):
        first, last = _find(part[: colon.start()], names), _find(part[colon.end() :], names)
        if first and last:
            start, stop = sorted((names.index(first), names.index(last)))
            return names[start : stop + 1]
    pattern = re.sub(r"(\\\*)+", ".*", re.escape(part)).replace(r"\?", ".")
    for flags in (re.NOFLAG, re.IGNORECASE):
        if found := list(filter(re.compile(pattern, flags).fullmatch, names)):
            return found
    missing = next((end for end in part.split(":") if not _find(end, names)), part)
    raise InputError("no_such_name", column=missing, pattern="*" in part or "?" in part, columns=names)
