"""Formats, roles and personas: data, with no logic."""
