"""From responses to results. Start at analysis.py, which calls the rest in order."""
