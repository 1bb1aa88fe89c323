"""Commands for a channel's settings, its bill and its data."""
