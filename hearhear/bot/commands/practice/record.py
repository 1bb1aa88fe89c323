"""A member's results and marks, or the channel's as a spreadsheet."""

import asyncio

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.practice.lookup import MOST_DEBATES, each_debate
from hearhear.i18n import _, pgettext
from hearhear.render.messages import Button


class RecordArguments(Arguments):
    csv: bool = Field(False, description="As a CSV file. A manager gets every member's results.")


@command("Show your results, and your marks over time.", all_named=True, confidential=True)
async def record(context: CommandContext, arguments: RecordArguments) -> Reply:
    from hearhear.engine.practice.results import results
    from hearhear.render import records

    archive, scope = context.services.store.archive, context.invocation.scope
    member = context.invocation.member
    everyone = arguments.csv and member.manager
    ids = await archive.completed(scope, None if everyone else member.id, MOST_DEBATES)
    found = [
        result
        async for stored in each_debate(archive, ids[::-1])
        for result in results(stored.debate())
        if everyone or result.member == member.id
    ]
    data = {**records.totals(found), "results": [each.model_dump(mode="json") for each in found]}
    cut = len(ids) == MOST_DEBATES
    caveat = _("Only the latest {count} debates are counted.", count=MOST_DEBATES) if cut else ""
    if arguments.csv:
        text = _("Every member's results in this channel.") if everyone else _("Your results here.")
        return Reply(f"{text} {caveat}".strip(), files=(records.spreadsheet(found),), data=data)
    chart = await asyncio.to_thread(records.marks_chart, found) if scope.is_chat else None
    manages = member.manager and scope.is_chat
    label = pgettext("button", "Everyone's, as CSV") if manages else pgettext("button", "As CSV")
    return Reply(
        card=records.record_card(found, caveat, drawn=not scope.is_chat),
        files=(chart,) if chart else (),
        buttons=(Button(label, "record", {"csv": "yes"}),) if found or member.manager else (),
        data=data,
    )
