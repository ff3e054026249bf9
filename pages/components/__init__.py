"""Widgets that screens share, and the one home of state."""
