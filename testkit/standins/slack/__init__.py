"""Slack on loopback: the Web API, Socket Mode and signed HTTP events, and members to use them."""

from testkit.standins.slack.members import Form, SlackStandin

__all__ = ["Form", "SlackStandin"]
