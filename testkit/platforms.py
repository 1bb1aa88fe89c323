"""The stand-in for each chat platform, by the platform's name."""

from testkit.standins.discord import DiscordStandin
from testkit.standins.slack import SlackStandin

PLATFORMS = {"discord": DiscordStandin, "slack": SlackStandin}
