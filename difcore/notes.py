"""Notes and problems as values, and the wording that turns them into sentences."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

MESSAGES = Path(__file__).with_name("messages.toml")
# One of these in a name would turn the rest of the sentence round.
DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_OPTIONAL = re.compile(r"\[(.*?)\]")
_FACT = re.compile(r"\{(\w+)")


@dataclass(frozen=True, init=False)
class Note:
    """A kind, which names its sentence in a file of messages, and the facts that fill that in."""

    kind: str
    facts: Mapping[str, Any] = field(hash=False)

    def __init__(self, kind: str, /, **facts: Any) -> None:
        for name, fact in facts.items():
            if isinstance(fact, Iterable) and not isinstance(fact, str):
                facts[name] = list(fact)  # as a stored note comes back
        object.__setattr__(self, "kind", kind)
        object.__setattr__(self, "facts", facts)


class Choice(str):
    """A fact that names a setting or a reading choice, for which each interface has its own term."""


class Wording(Formatter):
    """One interface's sentences. `term` words a choice, and the value to give it if there is one.

    In a message, {fact} is a fact. A list is quoted, up to {fact:most}, unless it is {fact:plain}.
    {@name} and {@name:value} go to `term`. A [part] is left out if a fact in it is empty or false;
    {fact:if} is there for that test alone.
    """

    def __init__(self, term: Callable[[str, str], str], *files: Path) -> None:
        self.term, self.files = term, files

    def words(self, note: Note, **more: Any) -> str:
        """`more` are facts that depend on the reader, such as the groups' names."""
        facts = {**note.facts, **more}

        def if_known(part: re.Match[str]) -> str:
            return part[1] if all(map(facts.get, _FACT.findall(part[1]))) else ""

        message = _OPTIONAL.sub(if_known, self.translated(messages(*self.files)[note.kind]))
        return self.vformat(message, (), facts).translate(DIRECTION_MARKS)

    def translated(self, message: str) -> str:
        return message

    def get_value(self, key: Any, args: Any, facts: Mapping[str, Any]) -> Any:
        return Choice(key[1:]) if key.startswith("@") else facts[key]

    def format_field(self, fact: Any, spec: str) -> str:
        if spec == "if":
            return ""
        if isinstance(fact, Choice):
            return self.term(fact, spec)
        if isinstance(fact, Note):
            return self.words(fact)
        if spec == "sentences":
            return " ".join(map(self.words, fact))
        if isinstance(fact, list):
            return ", ".join(map(str, fact)) if spec == "plain" else self._listing(fact, int(spec or 8))
        return format(fact, spec)

    def _listing(self, names: list[str], most: int) -> str:
        """Names in quotes, cut short where they are many or long."""
        short = (name if len(name) <= 60 else name[:59] + "…" for name in names[:most])
        quoted = [self.words(Note("quoted", name=name)) for name in short]
        return self.words(Note("names_and_more", names=", ".join(quoted), more=max(len(names) - most, 0)))


@cache
def messages(*files: Path) -> dict[str, str]:
    """Each kind's sentence. A later file's replaces an earlier one's."""
    return {kind: text for file in files for kind, text in tomllib.loads(file.read_text("utf-8")).items()}


def keyword(choice: str, value: str) -> str:
    return f"`{choice}={value if value.isdecimal() else repr(value)}`" if value else f"`{choice}`"


PYTHON = Wording(keyword, MESSAGES)
