"""What the Data page proposes for a file."""
