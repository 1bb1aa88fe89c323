"""Replaces Discord's markup for members, roles, channels and emoji with their names."""

import re
from collections.abc import Mapping
from typing import Any

import discord

from hearhear.bot.commands.command import Command
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.suggestions import value_of
from hearhear.i18n import N_, _

Names = Mapping[str, str]
"""By id."""

_MARKUP = re.compile(r"<(?:(@[!&]?|#)(\d{1,20})|a?(:\w{1,32}:)\d{1,20})>")
# Translators: it follows @ or #, in place of a name that is not known.
_UNKNOWN = {"@": N_("someone"), "@!": N_("someone"), "@&": N_("a-role"), "#": N_("a-channel")}


def names_in(*payloads: Mapping[str, Any]) -> dict[str, str]:
    """Of users, roles and channels as Discord sends them."""
    keys = ("global_name", "username", "name")
    return {each["id"]: next(filter(None, map(each.get, keys)), "") for each in payloads}


def readable(text: str, names: Names, guild: discord.Guild | None) -> str:
    def named(markup: re.Match[str]) -> str:
        sigil, id, emoji = markup.groups()
        if emoji:
            return emoji
        cached = guild and (guild.get_channel_or_thread(int(id)) or guild.get_role(int(id)))
        return sigil[0] + (names.get(id) or getattr(cached, "name", _(_UNKNOWN[sigil])))

    return _MARKUP.sub(named, text)


def readable_arguments(
    command: Command[Any], given: Mapping[str, Any], names: Names, guild: discord.Guild | None
) -> dict[str, Any]:
    arguments = dict(given)
    for parameter in command.parameters:
        name, typed = parameter.name, given.get(parameter.name)
        if isinstance(typed, str) and Trait.MENTIONS not in parameter.traits:
            arguments[name] = value_of(name, readable(typed, names, guild))
        elif isinstance(typed, str):
            arguments[name] = _with_names(typed.strip(), names, guild)
    return arguments


def _with_names(typed: str, names: Names, guild: discord.Guild | None) -> str:
    """A Discord mention holds only an id. The commands also read a name, after a bar."""

    def named(piece: str) -> str:
        mention = re.fullmatch(r"<@(?:!|(&))?([0-9]{1,20})>", piece)
        if mention is None:
            # What was only typed to look like a mention names nobody, and must not pass for one.
            return readable(piece, names, guild).replace("<", "")
        role, id = mention.groups("")
        name = readable(piece, names, guild)[1:] if role else names.get(id, "")
        return f"<@{role}{id}|{re.sub('[<>]', '', name)}>"

    return "".join(map(named, re.split(r"(<@[!&]?[0-9]{1,20}>)", typed)))
