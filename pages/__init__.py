"""The dashboard: one short module per screen."""
