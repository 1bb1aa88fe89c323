"""A member to run commands as, where no platform is attached."""

from hearhear.bot.platform.scope import Invocation, Member, Place, Scope


def member_in(server, channel="general"):
    return Invocation(Place(Scope("discord", str(server), str(channel))), Member("1", "Sam"))
