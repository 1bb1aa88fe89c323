"""AI personas debate a topic before a fair judge."""
