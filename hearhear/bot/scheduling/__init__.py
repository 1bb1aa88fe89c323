"""A channel's scheduled debates: their times, their topics, and starting each one once."""
