"""Checks that a member may do what they asked."""

from hearhear.bot.errors import NotAllowed
from hearhear.bot.platform.scope import Member
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.state.human_turns import is_between_people
from hearhear.i18n import _


def require_manager(member: Member, refusal: str = "") -> None:
    """`refusal` is a whole sentence, for where "that" would not say what was refused."""
    if not member.manager:
        raise NotAllowed(refusal or _("Only those who manage this channel may do that."))


def require_manager_between_people(member: Member, record: StoredDebate) -> None:
    """So that the loser cannot undo the result."""
    if is_between_people(record.plan, record.log):
        refusal = _("Only those who manage this channel may do that to a debate between members.")
        require_manager(member, refusal)


def require_starter(member: Member, record: StoredDebate) -> None:
    if not member.manager and member.id != record.starter:
        raise NotAllowed(
            _("Only the member who started a debate, or one who manages the channel, may do that.")
        )
