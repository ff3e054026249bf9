import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and expected values that lies beside the checkout."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared, with the public data, is absent")
    return SHARED


@pytest.fixture(autouse=True)
def reviews_folder(tmp_path, monkeypatch):
    """Keeps every test away from the user's own reviews."""
    monkeypatch.setenv("DIF_REVIEW_HOME", str(tmp_path / "reviews"))
    return tmp_path / "reviews"
