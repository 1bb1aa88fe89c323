"""The chat platforms, by name. Their packages are light to import."""

from types import ModuleType

from hearhear.adapters import discord, slack
from hearhear.settings import Settings

PLATFORMS: dict[str, ModuleType] = {"discord": discord, "slack": slack}


def configured_platforms(settings: Settings) -> dict[str, ModuleType]:
    return {name: platform for name, platform in PLATFORMS.items() if platform.configured(settings)}
