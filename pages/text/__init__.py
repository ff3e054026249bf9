"""Colours, number formats and wording."""
