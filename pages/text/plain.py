"""Keeps users' text as text, and puts lists and counts into words."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from os.path import commonprefix

from pages.language import _, ngettext

# Streamlit turns these into emoji, links and arrows even when they are escaped.
REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)(?=\w)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def unturned(text: str) -> str:
    """The text without direction overrides, one of which would turn the rest of a sentence round."""
    return text.replace("\N{RIGHT-TO-LEFT OVERRIDE}", "").replace("\N{LEFT-TO-RIGHT OVERRIDE}", "")


def html_safe(text: str) -> str:
    return html.escape(unturned(text))


def markdown_safe(text: str) -> str:
    """The text escaped for labels, headings and messages, all of which render Markdown."""
    joined = REWRITTEN.sub("\N{WORD JOINER}", " ".join(unturned(text).split()))
    return re.sub(r"^\d+(?=[.)])|(?=[\\`*_\[\]<>&$~|#])|^(?=[-+])", r"\g<0>\\", joined)


def plotly_safe(text: str, longest: int = 200) -> str:
    """The text escaped for titles, ticks and hover text, all of which read HTML tags."""
    return html.escape(shortened(unturned(text), longest), quote=False)


def file_name(*parts: str, suffix: str) -> str:
    """The parts' words with hyphens. Each is cut on its own, so that a long one can't push out the rest."""
    text = " ".join(shortened(part, 60) for part in parts)
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text).split()
    return f"{'-'.join(words) or 'review'}{suffix}"


def shortened(text: str, longest: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    half = (longest - 1) // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


def told_apart(names: Iterable[str], longest: int) -> dict[str, str]:
    """Each name cut to about `longest` characters: its start, and where it parts from the others."""
    short = {name: name for name in names}
    if all(len(name) <= longest for name in short):
        return {name: unturned(name) for name in short}
    forks = {"", *(commonprefix(pair) for pair in pairwise(sorted(short)))}  # noqa: RUF071
    for name in [name for name in short if len(name) > longest]:
        own = [at for at in range(len(name) + 1) if name[:at] in forks]
        # What follows a fork tells more than what leads up to it.
        distance = [min(max(at - fork, 2 * (fork - at)) for fork in own) for at in range(len(name))]
        kept = set(sorted(range(len(name)), key=distance.__getitem__)[: longest - len(own)] + own)
        short[name] = re.sub("…+", "…", "".join(each if at in kept else "…" for at, each in enumerate(name)))
    uses = Counter(short.values())
    return {name: unturned(cut if uses[cut] == 1 else name) for name, cut in short.items()}


def counted(number: int, noun: str) -> str:
    """For the pages that come in English alone."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = at_most(names, most)
    return (
        _("{first} and {last}", first=", ".join(shown[:-1]), last=shown[-1]) if shown[1:] else "".join(shown)
    )


def at_most(names: Sequence[str], most: int) -> Sequence[str]:
    more = len(names) - most
    return [*names[:most], ngettext("{n} more", "{n} more", more)] if more > 1 else names


def clauses(parts: Iterable[str]) -> str:
    """The parts that are not empty, between semicolons."""
    return _("; ").join(filter(None, parts))


def labelled(label: str, text: str) -> str:
    return _("{label}: {text}", label=label, text=text) if text else label
