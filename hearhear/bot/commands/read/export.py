"""A debate as a file."""

from typing import TYPE_CHECKING

from pydantic import Field

from hearhear.bot.commands.command import Arguments, Command, Reply
from hearhear.bot.commands.describing import title
from hearhear.bot.commands.fields import Id
from hearhear.bot.debates.lookup import locate
from hearhear.bot.platform.scope import Invocation
from hearhear.render import exports
from hearhear.render.messages import Button

if TYPE_CHECKING:
    from hearhear.bot.app import Bot


class ExportArguments(Arguments):
    id: Id = None
    kind: exports.Kind = Field("md", description="Markdown, one web page, JSON or a text log.")


async def export(bot: "Bot", invocation: Invocation, arguments: ExportArguments) -> Reply:
    record = await locate(bot, invocation.place, arguments.id, reading=True)
    debate = record.debate(await bot.voting.recount(record))
    file = exports.export(debate, arguments.kind, bot.models.redact)
    others = tuple(
        Button(f"As {kind}", "export", {"id": record.id, "kind": kind})
        for kind in exports.KINDS
        if kind != arguments.kind
    )
    return Reply(title(bot, record), others, (file,), debate=record.id)


COMMAND = Command("export", "Download a debate.", ExportArguments, export)
