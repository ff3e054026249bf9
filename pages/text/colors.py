"""Colours and markers. The groups' are from Okabe and Ito's palette, which is safe for colour blindness."""

from difcore.methods import CLASSED

INK, MUTED, FAINT, GRID, ACCENT = "#1C2530", "#5A6675", "#AAB4C0", "#E6EAEF", "#1F4E79"

GROUPS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#B07A00", "#56B4E9", "#222222")
MARKERS = ("circle", "diamond", "square", "triangle-up", "triangle-down", "hexagon", "star", "cross")

# A class's fill, and the colour of its letter on that fill.
CLASSES = {"": ("#FFFFFF", MUTED), "A": ("#E6EAEF", INK), "B": ("#F6CE6B", INK), "C": ("#8E2043", "#FFFFFF")}
OF_METHOD = dict(zip(CLASSED, (ACCENT, "#2A9D8F", "#8A5FB0", INK), strict=True))


def group_color(slot: int) -> str:
    """A group's colour. The first is never used again, since the others are compared with it."""
    return GROUPS[slot and 1 + (slot - 1) % (len(GROUPS) - 1)]


def group_marker(slot: int) -> str:
    return MARKERS[slot and 1 + (slot - 1) % (len(MARKERS) - 1)]


def translucent(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"
