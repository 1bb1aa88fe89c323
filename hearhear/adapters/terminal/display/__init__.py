"""The terminal's screen and keyboard."""
