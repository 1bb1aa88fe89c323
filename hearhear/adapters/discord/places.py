"""Converts Discord's channels and users to places and members, and checks permissions."""

from dataclasses import replace
from typing import Any

import discord

from hearhear.adapters.discord.invitation import (
    CONNECT,
    HISTORY,
    OPEN_THREADS,
    SEND,
    SEND_IN_THREADS,
    VIEW,
)
from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.scope import Invocation, Member, Place, Scope
from hearhear.i18n import _, listed

PLATFORM = "discord"


def _place_of(channel: Any, server: int | None) -> Place:
    """A public thread or forum post shares its channel's scope; a private one has its own."""
    workspace = str(server or "")
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return Place(Scope(PLATFORM, workspace, str(channel.parent_id)), str(channel.id))
    return Place(Scope(PLATFORM, workspace, str(channel.id)))


def invocation_of(
    channel: Any,
    server: int | None,
    user: discord.User | discord.Member,
    permissions: discord.Permissions,
    id: int,
    *,
    locale: discord.Locale | None = None,
    server_locale: discord.Locale | None = None,
) -> Invocation:
    """`permissions` are the user's own there, and `id` is the interaction's or the message's."""
    place, parent = _place_of(channel, server), None
    if isinstance(channel, discord.Thread) and channel.is_private():
        parent = replace(place.scope, channel=str(channel.parent_id))
    return Invocation(
        place,
        _member_of(user, permissions),
        f"{PLATFORM}:{id}",
        parent,
        direct=server is None,
        language=locale.value if locale else None,
        server_language=server_locale.value if server_locale else None,
        thread_only=isinstance(channel, discord.Thread)
        and not _both_may_post(channel.parent, user),
    )


def _both_may_post(channel: Any, user: discord.User | discord.Member) -> bool:
    if not (isinstance(channel, discord.TextChannel) and isinstance(user, discord.Member)):
        return False
    both = (user, channel.guild.me)
    return all(each and channel.permissions_for(each).send_messages for each in both)


def _member_of(user: discord.User | discord.Member, permissions: discord.Permissions) -> Member:
    if not isinstance(user, discord.Member):
        return Member(str(user.id), user.display_name, manager=True)
    manager = permissions.manage_channels or permissions.administrator
    roles = frozenset(str(role.id) for role in user.roles)
    return Member(str(user.id), user.display_name, manager, roles)


def channel_id(place: Place) -> int:
    """To Discord a thread is a channel too."""
    return int(place.thread or place.scope.channel)


def message_link(server: str, channel: int | str, message: str | None) -> str:
    """With no message, the channel's own address."""
    address = f"https://discord.com/channels/{server or '@me'}/{channel}"
    return f"{address}/{message}" if message else address


def require_permissions(channel: Any, granted: discord.Permissions, *, for_debate: bool) -> None:
    """Raise `NotAllowed` if the bot cannot post there, before any model is called."""
    if isinstance(channel, discord.DMChannel):
        return
    in_thread = isinstance(channel, discord.Thread)
    if in_thread and channel.locked and not granted.manage_threads:
        raise NotAllowed(_("This thread is locked. Unlock it, or try in another channel."))
    needed = [VIEW, HISTORY, SEND_IN_THREADS if in_thread else SEND]
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        needed.append(CONNECT)
    if for_debate and isinstance(channel, discord.TextChannel) and granted.value & OPEN_THREADS.bit:
        needed.append(SEND_IN_THREADS)
    if missing := [_(each.name) for each in needed if not granted.value & each.bit]:
        raise NotAllowed(
            _(
                "I can't post in {channel}. Give me {permissions}, or try in another channel.",
                channel=f"<#{channel.id}>",
                permissions=listed(f'"{name}"' for name in missing),
            )
        )


def require_threads(channel: Any, granted: discord.Permissions) -> None:
    """A single debate can do without a thread, but a tournament's rooms would run together."""
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        raise NotAllowed(_("This channel allows no threads. Use another one."))
    if isinstance(channel, discord.TextChannel) and not granted.create_public_threads:
        raise NotAllowed(
            _(
                'Each pair needs a thread of its own. Give me "{permission}" here.',
                permission=_(OPEN_THREADS.name),
            )
        )
