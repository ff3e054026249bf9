from dataclasses import replace

import pytest

from pages.review.example import example_review


@pytest.fixture(scope="session")
def example():
    return replace(example_review(), recorder="Chair")
