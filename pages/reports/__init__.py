"""HTML for the reports, and for the parts of the dashboard that they share."""
