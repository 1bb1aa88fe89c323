"""Receives what members do in Slack, and answers it."""
