"""Keeps users' text as text, and puts lists and counts into words."""

import html
import re
from collections.abc import Sequence

# Streamlit turns these into emoji, links and arrows even when they are escaped.
REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)(?=\w)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)


def markdown_safe(text: str) -> str:
    """For labels, headings and messages, all of which render Markdown."""
    joined = REWRITTEN.sub("\N{WORD JOINER}", " ".join(text.split()))
    return re.sub(r"^\d+(?=[.)])|(?=[\\`*_\[\]<>&$~|#])|^(?=[-+])", r"\g<0>\\", joined)


def plotly_safe(text: str, longest: int = 200) -> str:
    """For titles, ticks and hover text, all of which read HTML tags."""
    return html.escape(shortened(text, longest), quote=False)


def file_name(*parts: str, suffix: str) -> str:
    words = re.findall(r"[^\W_]+", " ".join(parts))
    return f"{'-'.join(words)[:100] or 'review'}{suffix}"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most + 1 else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
