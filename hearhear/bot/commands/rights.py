"""Checks that a member may do what they asked."""

from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.scope import Member
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.human_turns import is_between_people


def require_manager(member: Member, action: str) -> None:
    if not member.manager:
        raise NotAllowed(f"Only those who manage this channel may {action}.")


def require_manager_between_people(member: Member, record: StoredDebate, action: str) -> None:
    """So that the loser cannot undo the result."""
    if is_between_people(record.plan, record.log):
        require_manager(member, f"{action} a debate between members")


def require_starter(member: Member, record: StoredDebate, verb: str) -> None:
    if not member.manager and member.id != record.starter:
        raise NotAllowed(
            f"Only the member who started a debate, or one who manages the channel, may {verb} it."
        )
