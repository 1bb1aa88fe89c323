"""Checks that a debate may start, plans it and stores it."""
