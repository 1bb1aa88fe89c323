"""Receives what members do in Discord, and answers it."""
