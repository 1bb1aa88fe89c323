"""What to offer while a member types an argument."""

from typing import TYPE_CHECKING

from hearhear.bot.commands.command import Choice
from hearhear.bot.debates.lookup import personas_here
from hearhear.bot.platform.scope import Invocation
from hearhear.bot.starting.rules import allowed_models
from hearhear.render.markdown import one_line

if TYPE_CHECKING:
    from hearhear.bot.app import Bot

SUGGESTED = frozenset({"format", "id", "model", "persona"})
_MOST = 25


async def suggest(bot: "Bot", parameter: str, invocation: Invocation, typed: str) -> list[Choice]:
    typed = typed.strip().casefold()
    labels: dict[str, str] = {}
    match parameter:
        case "format":
            labels = {each.name: f"{each.name}: {each.summary}" for each in bot.catalog.formats()}
        case "model":
            labels = {spec: spec for spec in allowed_models(bot) if "*" not in spec}
        case "persona":
            labels = {each.name: each.name for each in await personas_here(bot, invocation.place)}
        case "id":
            archive = bot.store.archive
            found = await archive.page(invocation.scope, typed, _MOST)
            latest = await archive.page(invocation.scope, "", _MOST)
            labels = {
                record.id: f"{one_line(record.plan.topic, 85)} ({record.id})"
                for record in await archive.load(list(dict.fromkeys([*found, *latest])))
                if record.id in found or typed in f"{record.id} {record.plan.topic}".casefold()
            }
            typed = ""
    fitting = (item for item in labels.items() if typed in item[1].casefold())
    best_first = sorted(fitting, key=lambda item: not item[0].casefold().startswith(typed))
    return [Choice(one_line(label, 100), value) for value, label in best_first[:_MOST]]
