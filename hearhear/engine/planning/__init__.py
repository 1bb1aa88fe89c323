"""Turns a member's options into a plan."""
