"""Checks that a member may do what they asked."""

from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.scope import Member
from hearhear.bot.store.records import StoredDebate


def require_manager(member: Member, action: str) -> None:
    if not member.manager:
        raise NotAllowed(f"Only those who manage this channel may {action}.")


def require_starter(member: Member, record: StoredDebate, verb: str) -> None:
    if not member.manager and member.id != record.starter:
        raise NotAllowed(
            f"Only the member who started a debate, or one who manages the channel, may {verb} it."
        )
