"""Shorter prompts for the tiny models that run with no key."""
