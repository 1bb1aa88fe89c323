"""Starts or resumes a debate, and shows it until it ends."""

import asyncio
from contextlib import AsyncExitStack
from typing import Any

from hearhear.adapters.terminal import options
from hearhear.adapters.terminal.display.keyboard import Keyboard
from hearhear.adapters.terminal.display.screen import print_json
from hearhear.adapters.terminal.display.text import printable
from hearhear.adapters.terminal.platforms import configured_platforms
from hearhear.adapters.terminal.session import Session
from hearhear.adapters.terminal.watching import Watcher
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.validation import validated
from hearhear.bot.debates.debate_log import ACTIVE
from hearhear.bot.debates.lookup import locate
from hearhear.bot.errors import NotFound
from hearhear.bot.platform.scope import TERMINAL
from hearhear.bot.store.records import StoredDebate
from hearhear.engine.debate import DebateState
from hearhear.engine.errors import HearhearError
from hearhear.engine.state.order import running_order
from hearhear.i18n import _, sentences

_RECENT = 50


async def start_and_watch(session: Session, name: str, arguments: dict[str, Any]) -> None:
    place = session.invocation.place
    if name == "debate" and "topic" not in arguments:
        validated(COMMANDS[name].arguments, {**arguments, "topic": "?"})  # Before any typing.
        arguments["topic"] = await Keyboard().read(_("Topic:") + " ") or ""
    async with session.bot() as bot:
        options.load_format_file(bot, arguments)
        before = None
        if name in ("note", "speak"):
            record = await locate(bot.store.archive, place, arguments.get("id"), prefer=ACTIVE)
            before = record.debate()
        session.screen.busy(_("Getting ready"))
        reply = await bot.run(name, session.invocation, arguments)
        debate = await bot.find(place, reply.debate)
        rules_again = before and before.status == "completed" and debate.status != "completed"
        if name != "note" or rules_again:
            seen = len(running_order(before.plan, before.log)) if before else 0
            watcher = Watcher(session, bot, place, debate, takes_turns=name != "speak")
            report(session, await follow(session, watcher, after=seen))
        elif session.as_json:
            print_json(reply.data)
        else:
            session.screen.markdown(reply.text)


async def resume(session: Session, id: str | None) -> None:
    async with session.bot() as bot, AsyncExitStack() as stack:
        record = await _to_resume(bot, id)
        name = record.scope.platform
        if platform := configured_platforms(session.settings).get(name):
            await stack.enter_async_context(platform.posting(bot))
        elif record.scope.is_chat:
            session.notice(
                _(
                    "No {platform} token is set here, so `hearhear serve` will post it.",
                    platform=name.title(),
                )
            )
        await bot.resume(record.id)
        own = record.scope == TERMINAL
        watcher = Watcher(session, bot, record.origin, record.debate(), takes_turns=own)
        debate = await follow(session, watcher)
        await bot.delivered(record.id)
        report(session, debate)


async def follow(session: Session, watcher: Watcher, after: int = 0) -> DebateState:
    try:
        return await watcher.watch(after)
    except asyncio.CancelledError:
        session.notice("\n" + sentences(_("Interrupted."), _how_to_resume(watcher.debate)))
        raise


def report(session: Session, debate: DebateState) -> None:
    """Raises if the debate failed or was stopped."""
    if session.as_json:
        print_json(debate.to_json())
    if debate.status in ACTIVE:
        session.notice(sentences(_("The debate waits for a person."), _how_to_resume(debate)))
    elif debate.status != "completed":
        raise halted(debate)


def halted(debate: DebateState) -> HearhearError:
    stopped = debate.status == "stopped"
    happened = _("The debate was stopped.") if stopped else _("The debate failed.")
    return HearhearError(sentences(happened, _(debate.halt_reason or ""), _how_to_resume(debate)))


def _how_to_resume(debate: DebateState) -> str:
    return _("`hearhear resume {id}` goes on from here.", id=debate.id)


async def _to_resume(bot: Bot, id: str | None) -> StoredDebate:
    """Whoever is at the terminal is the operator, and so may resume a debate of any scope."""
    archive = bot.store.archive
    if id:
        if record := await archive.get(printable(id).strip().lower()):
            return record
        raise NotFound(
            _("There is no debate with that id. `hearhear history` lists the terminal's.")
        )
    latest = [await archive.latest(TERMINAL, status=status) for status in (*ACTIVE, "failed")]
    if unfinished := await archive.load([found for found in latest if found]):
        return max(unfinished, key=lambda record: record.created_at)
    recent = await archive.load(await archive.page(None, "", _RECENT))
    running = [record for record in recent if record.debate().status == "running"]
    # With nothing unfinished, the latest is shown: `serve` may just have finished it.
    ended = [record for record in recent if record.debate().status == "completed"]
    if not running + ended:
        raise NotFound(_("No debate is unfinished. To go on with a stopped one, give its id."))
    return (running + ended)[0]
