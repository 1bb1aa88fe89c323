"""State that commands, the runner and delivery share."""
