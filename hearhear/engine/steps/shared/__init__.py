"""Builds the prompts that the steps send."""
