"""A debate as a file."""

import asyncio

from pydantic import Field

from hearhear.bot.commands.command import Arguments, CommandContext, Reply, command
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id
from hearhear.i18n import pgettext
from hearhear.render import exports
from hearhear.render.messages import Button


class ExportArguments(Arguments):
    id: Id = None
    kind: exports.Kind = Field(
        "md", description="Markdown, one web page, JSON, a text log, or a decision record (adr)."
    )


@command("Download a debate.")
async def export(context: CommandContext, arguments: ExportArguments) -> Reply:
    services = context.services
    record = await context.locate(arguments.id, reading=True)
    debate = record.debate(await services.voting.recount(record))
    file = await asyncio.to_thread(exports.export, debate, arguments.kind, services.models.redact)
    others = tuple(
        Button(
            pgettext("button", "As {kind}", kind=kind), "export", {"id": record.id, "kind": kind}
        )
        for kind in (*exports.KINDS, *["adr"] * record.plan.decides)
        if kind != arguments.kind
    )
    return Reply(title(services, record), buttons=others, files=(file,), debate=record.id)
