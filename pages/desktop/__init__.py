"""What makes the dashboard an app of one user's: its secret, its window, and its start and end."""
