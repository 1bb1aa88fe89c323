"""Parses a model's reply: its reasoning, its JSON and its schema."""
