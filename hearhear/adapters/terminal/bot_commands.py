"""Runs one of the bot's commands, and prints its reply."""

import sys
from typing import Any

from hearhear.adapters.terminal import options
from hearhear.adapters.terminal.display.keyboard import Keyboard, is_interactive, text_or_file
from hearhear.adapters.terminal.display.screen import print_json
from hearhear.adapters.terminal.session import Session
from hearhear.bot.app import Bot
from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.command import Reply
from hearhear.engine.errors import HearhearError
from hearhear.i18n import _

_QUIT_WORDS = ("exit", "quit", "/exit", "/quit")


async def run_command(session: Session, name: str, arguments: dict[str, Any]) -> None:
    for field in options.TAKES_A_FILE:
        if field in arguments:
            arguments[field] = await text_or_file(arguments[field])
    if COMMANDS[name].runs_debate:
        from hearhear.adapters.terminal.debating import start_and_watch

        await start_and_watch(session, name, arguments)
        return
    async with session.bot() as bot:
        options.load_format_file(bot, arguments)
        if name == "chat" and "message" not in arguments:
            await _chat_loop(session, bot, arguments)
        else:
            _show(session, name, await _run(session, bot, name, arguments))


async def _run(session: Session, bot: Bot, name: str, arguments: dict[str, Any]) -> Reply:
    if COMMANDS[name].slow:
        session.screen.busy(_("Waiting for the model"))
    try:
        return await bot.run(name, session.invocation, arguments)
    finally:
        session.screen.idle()


async def _chat_loop(session: Session, bot: Bot, arguments: dict[str, Any]) -> None:
    keyboard = Keyboard()
    if is_interactive():
        session.notice(_("Type a message, or `quit` to leave."))
    while (message := await keyboard.read(_("You") + "> ")) and message.lower() not in _QUIT_WORDS:
        try:
            reply = await _run(session, bot, "chat", {**arguments, "message": message})
        except HearhearError as error:
            if not is_interactive():
                raise
            session.notice(error.translated())
            continue
        _show(session, "chat", reply)
        session.screen.line()


def _show(session: Session, name: str, reply: Reply) -> None:
    screen = session.screen
    if reply.files and not session.as_json:
        sys.stdout.buffer.write(reply.files[0].content)
        sys.stdout.buffer.flush()
    elif session.as_json:
        print_json(reply.data, one_line=name == "chat")
    else:
        if reply.persona:
            screen.speaker(reply.persona, "", "cyan")
        if reply.card:
            screen.card(reply.card)
        else:
            (screen.prose if name == "chat" else screen.markdown)(reply.text)
        if reply.buttons:
            screen.line()
        for button in reply.buttons:
            screen.line(f"{button.label}: {options.command_line(button)}", "dim")
