"""The style sheets in this folder."""

from functools import cache
from pathlib import Path


@cache
def stylesheet(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(f"{name}.css").read_text("utf-8") for name in names)
