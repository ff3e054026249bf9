"""Differential item functioning by Mantel-Haenszel, SIBTEST and logistic regression."""

from typing import TYPE_CHECKING, Any

from difcore.errors import InputError
from difcore.settings import PRESETS, Settings
from difcore.version import __version__

if TYPE_CHECKING:
    from difcore.api import analyze

__all__ = ["PRESETS", "InputError", "Settings", "__version__", "analyze"]


def __getattr__(name: str) -> Any:
    # analyze brings in pandas, which the launcher and --help can do without.
    if name == "analyze":
        from difcore.api import analyze

        return analyze
    raise AttributeError(f"module 'difcore' has no attribute {name!r}")
