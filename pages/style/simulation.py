"""The trust check, in plain words."""

from difcore.analysis import Comparison
from difcore.simulation.trust import MAX_SMALLER, NotModelled, Trust, trust_of


def trust_sentence(comparison: Comparison) -> str:
    """Plain text. The first call for a comparison simulates for about a second."""
    trust = trust_of(comparison)
    if isinstance(trust, NotModelled):
        return (
            f"This test {trust.reason}. The simulation does not model tests of that kind, so it gives no "
            "figure for false flags or missed DIF."
        )
    sizes = " (with groups cut to {:,} and {:,})".format(*trust.sizes) if trust.capped else ""
    return (
        f"In simulated tests like this one{sizes}, {_false_flags(trust)} when no item has DIF. "
        f"Moderate DIF is caught {chance(trust.moderate)} of the time, and large DIF {chance(trust.large)}. "
        f"{_size_needed(trust)}"
    )


def chance(power: float) -> str:
    """To the nearest 5%, which is as much as the check can tell."""
    if not 0.025 < power < 0.975:
        return "over 95%" if power > 0.5 else "under 5%"
    return f"about {round(power * 20) * 5}%"


def _false_flags(trust: Trust) -> str:
    count = round(trust.false_flags)
    if count:
        return f"about {count} of the {trust.items} items {'is' if count == 1 else 'are'} falsely flagged"
    return f"usually none of the {trust.items} items is falsely flagged"


def _size_needed(trust: Trust) -> str:
    if trust.size_needed is None:
        return (
            f"Even {MAX_SMALLER:,} examinees in each group would not catch moderate DIF four times in five."
        )
    return (
        f"Catching moderate DIF four times in five takes about {trust.size_needed:,} examinees in each group."
    )
