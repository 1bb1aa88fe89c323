"""Gives each debate with work due an owner, and runs it."""
