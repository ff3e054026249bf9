"""Marks the words in which two texts in one language differ."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations

from markupsafe import Markup

from pages.review.content.model import Version
from pages.text.plain import unturned

# Chinese and Japanese put no space between words.
_TOKEN = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d\u3040-\u9fff]+|\s+|.", re.DOTALL)
_SAME_LANGUAGE = 0.5  # the share of words in common


def marker(versions: Sequence[Version]) -> Callable[[str], Markup]:
    """Shows a text of these versions, with marks where it differs from its counterpart."""
    pairs: list[tuple[str, str]] = []
    for one, other in combinations(versions, 2):
        if _likeness(one.passage + " " + one.text, other.passage + " " + other.text) >= _SAME_LANGUAGE:
            pairs += zip(
                (one.passage, one.text, *one.options),
                (other.passage, other.text, *other.options),
                strict=False,
            )
    for version in versions:
        sources = [other.text for other in versions if other is not version and other.text]
        back = version.back_translation
        source = max(sources, key=lambda text: _likeness(text, back), default="")
        if back and _likeness(source, back):
            pairs.append((source, back))
    differing = defaultdict[str, set[int]](set)
    for one_text, other_text in pairs:
        for text, positions in zip((one_text, other_text), _differences(one_text, other_text), strict=True):
            differing[text] |= positions
    return lambda text: _marked(text, differing[text])


def _words(text: str) -> dict[int, str]:
    """By their positions among the tokens."""
    return {at: token.casefold() for at, token in enumerate(_TOKEN.findall(text)) if not token.isspace()}


def _likeness(one: str, other: str) -> float:
    """Translations share their numbers and signs, so only words count."""
    first, second = ({word for word in _words(text).values() if word.isalpha()} for text in (one, other))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


@lru_cache(maxsize=256)
def _differences(one: str, other: str) -> tuple[set[int], set[int]]:
    first, second = _words(one), _words(other)
    blocks = SequenceMatcher(None, list(first.values()), list(second.values())).get_matching_blocks()
    own, theirs = list(first), list(second)
    return (
        set(own).difference(*(own[block.a : block.a + block.size] for block in blocks)),
        set(theirs).difference(*(theirs[block.b : block.b + block.size] for block in blocks)),
    )


def _marked(text: str, positions: set[int]) -> Markup:
    tokens = enumerate(map(unturned, _TOKEN.findall(text)))
    marked = Markup().join(
        Markup("<mark>{}</mark>").format(token) if at in positions else token for at, token in tokens
    )
    return Markup(re.sub(r"</mark>( ?)<mark>", r"\1", marked))
