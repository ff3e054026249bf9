from dataclasses import replace

import pytest

from difcore.review.example import example_review


@pytest.fixture(scope="session")
def example():
    return replace(example_review(), recorder="Chair")
