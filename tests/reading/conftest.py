import numpy as np
import pandas as pd
import pytest

from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from tests.simulated import read


@pytest.fixture
def scored():
    """400 examinees, their language, and twelve items scored 0 or 1."""
    rng = np.random.default_rng(3)
    right = rng.normal(size=(400, 1)) + rng.logistic(size=(400, 12)) / 1.7 > np.linspace(-1, 1, 12)
    frame = pd.DataFrame(right.astype(int), columns=[f"Q{at}" for at in range(1, 13)])
    frame.insert(0, "language", np.repeat(["English", "Français"], 200))
    frame.insert(0, "id", [f"S{at:04}" for at in range(400)])
    return frame


@pytest.fixture
def key():
    return {f"Q{at + 1}": letter for at, letter in enumerate("ABCDDCBAABCD")}


@pytest.fixture
def answers(scored, key):
    """The same test before scoring."""
    rng = np.random.default_rng(4)
    wrong = {item: rng.choice([c for c in "ABCD" if c != right], 400) for item, right in key.items()}
    return scored.assign(**{item: np.where(scored[item], key[item], wrong[item]) for item in key})


@pytest.fixture
def read_text():
    """Reads a few typed lines, with the group in g and the items in Q*."""

    def read_text(text, **choices):
        recipe = Recipe(**{"items": "Q*", "group": ("g",), **choices})
        return read(Source("test.csv", text.encode()), recipe)

    return read_text
