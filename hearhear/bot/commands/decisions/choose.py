"""Put the team's decision on record."""

import asyncio
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import Field, StringConstraints

from hearhear.bot.commands.command import Arguments, CommandContext, FormContents, Reply, command
from hearhear.bot.commands.decisions.lookup import locate_decision
from hearhear.bot.commands.decisions.review_date import review_date
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id, Short, mentions
from hearhear.bot.commands.parameters import Trait
from hearhear.bot.commands.rights import require_starter
from hearhear.bot.debates.debate_log import Snapshot
from hearhear.bot.errors import OverLimit
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.errors import InputError
from hearhear.engine.state.decisions import awaiting_review, standing_decision
from hearhear.engine.state.log import Decision
from hearhear.engine.state.options import Name
from hearhear.engine.state.plan import Plan, Side
from hearhear.i18n import _, day, in_language, ngettext, pgettext, sentences
from hearhear.render.markdown import literal, one_line
from hearhear.render.messages import Button

MOST_DECISIONS = 20
"""Each is a message in the thread."""


class ChooseArguments(Arguments):
    option: Name = Field(description="The option that the team has chosen.")
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)] = Field(
        "", description="Why, for the record."
    )
    owner: Annotated[Short, Trait.MENTIONS] = Field("", description="Who sees it through.")
    review: Short = Field("", description="When to look at it again, such as: in 3 months.")
    id: Id = None


async def _offer_options(context: CommandContext, given: Mapping[str, str]) -> FormContents:
    """After a bare Accept, the form is for adding the details to that choice."""
    record = await _to_decide(context, given.get("id"))
    menu, standing = _menu(record.plan), standing_decision(record.log)
    values = {"option": menu[standing.side]} if standing and not _details(standing) else {}
    return FormContents(values, {"option": list(menu.values())})


@command(
    "Record which option of a decision the team has chosen.",
    form=("option", "reason", "owner", "review"),
    prefill=_offer_options,
)
async def choose(context: CommandContext, arguments: ChooseArguments) -> Reply:
    record, member = await _to_decide(context, arguments.id), context.invocation.member
    side = _option(record.plan, arguments.option)
    (await context.channel()).require_allowed(f"{arguments.reason} {arguments.owner}", "reason")
    with in_language(record.plan.audience_language):
        owner_member, owner = _owner(context, arguments.owner)
    decision = Decision(
        member=member.id,
        name=member.name,
        side=side.id,
        reason=arguments.reason,
        owner=owner,
        owner_member=owner_member,
        review=await _review(context, record, arguments.review) if arguments.review else None,
    )

    def write(now: Snapshot) -> Decision | None:
        standing, entry = standing_decision(now.record.log), decision
        if standing and standing.side == side.id:
            reviewed = standing.review and not awaiting_review(now.record.log)
            if not reviewed and _details(decision) <= _details(standing):
                return None  # It adds nothing, as when a button is pressed twice.
            entry = _amended(standing, decision)
        if sum(entry.kind == "decision" for entry in now.record.log) >= MOST_DECISIONS:
            raise OverLimit(
                _(
                    "That has been decided {limit} times. Start a new decision.",
                    limit=MOST_DECISIONS,
                )
            )
        return entry

    log = await context.services.open_debates.require(record.id)
    await log.add(write)
    await context.dispatcher.wake(log)
    standing = standing_decision(log.entries) or decision
    text = _(
        "On record: **{option}**, for {topic}.",
        option=literal(side.label),
        topic=title(context.services, record),
    )
    if standing.review:
        text = sentences(text, _("It is to be reviewed on {date}.", date=day(standing.review)))
    more = Button(
        pgettext("button", "Add a reason, owner or review date"), "choose", {"id": record.id}
    )
    buttons = (more,) if record.scope.is_chat and not _details(standing) else ()
    return Reply(text, buttons=buttons, data=log.now.record.debate().to_json(), debate=record.id)


async def _to_decide(context: CommandContext, id: str | None) -> StoredDebate:
    record = await locate_decision(context, id)
    require_starter(context.invocation.member, record)
    return record


def _amended(standing: Decision, again: Decision) -> Decision:
    """The same choice keeps the details that are not given anew, but no review that is past."""
    owner = again if again.owner else standing
    to_come = standing.review if standing.review and standing.review > again.at else None
    details = {"reason": again.reason or standing.reason, "review": again.review or to_come}
    return again.model_copy(update=details | owner.model_dump(include={"owner", "owner_member"}))


def _details(decision: Decision) -> set[object]:
    owner, review = decision.owner_member or decision.owner, decision.review
    return set(filter(None, [decision.reason, owner, review and review.date()]))


def _menu(plan: Plan) -> dict[str, str]:
    """By side. The numbers keep long names apart when they are cut to fit."""
    return {side.id: one_line(f"{n}. {side.label}", 75) for n, side in enumerate(plan.sides, 1)}


def _option(plan: Plan, typed: str) -> Side:
    """By its name, by a part of it that only one has, or by its number."""
    wanted, menu = " ".join(typed.casefold().split()), _menu(plan)
    for found in (
        [s for s in plan.sides if wanted in (s.label.casefold(), s.id, menu[s.id].casefold())],
        [s for number, s in enumerate(plan.sides, 1) if wanted == str(number)],
        [s for s in plan.sides if wanted in s.label.casefold()],
    ):
        if len(found) == 1:
            return found[0]
    raise InputError(
        _(
            "“{typed}” names no one option. Choose from: {options}.",
            typed=one_line(typed, 60),
            options="; ".join(menu.values()),
        ),
        "option",
    )


def _owner(context: CommandContext, typed: str) -> tuple[str, str]:
    """The member's id, where they were mentioned, and their name."""
    member = context.invocation.member
    if typed.lower() in ("me", "myself"):
        return member.id, member.name
    for id, name in mentions(typed).items():
        if typed.startswith("<@&"):
            raise InputError(_("The owner must be one member, not a role."), "owner")
        return id, name or _("The owner")
    return "", typed.removeprefix("@")


async def _review(context: CommandContext, record: StoredDebate, typed: str) -> datetime:
    date = await asyncio.to_thread(review_date, typed, datetime.now(UTC))
    days = context.services.settings.hearhear_retention_days
    if days and date >= (deleted := record.created_at + timedelta(days)):
        raise InputError(
            ngettext(
                "Debates are kept for {count} day here, so this one is deleted on {date}. "
                "Choose an earlier review date.",
                "Debates are kept for {count} days here, so this one is deleted on {date}. "
                "Choose an earlier review date.",
                days,
                date=day(deleted),
            ),
            "review",
        )
    return date
