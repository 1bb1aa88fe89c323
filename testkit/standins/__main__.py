"""Try the bot without an account: `./run python -m testkit.standins discord` (or `slack`).

The platform is a stand-in on loopback. The model is the one that you have configured; with
`--scripted` it is a stand-in too, which answers at once with nonsense.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import threading
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from hearhear.bot.commands import COMMANDS
from hearhear.bot.commands.parser import parse
from hearhear.engine.errors import HearhearError
from hearhear.settings import load_settings
from testkit.platforms import PLATFORMS
from testkit.processes import Hearhear
from testkit.standins.models import ModelStandin

HELP = """\
/debate Cats beat dogs rounds:1    any slash command; /hearhear help lists them
react 👍 [member]                  on the latest message that takes votes
press Full ballot                  the latest button with that label
wait                               until the thread has a ballot
Ctrl-D ends it."""


class Screen:
    """Prints each message of the channel and its threads once it has stopped changing."""

    def __init__(self, chat, channel):
        self.chat, self.channel, self._shown = chat, channel, {}

    def messages(self):
        for first in self.chat.messages(self.channel):
            yield "#general", first
            yield from (("thread", each) for each in self.chat.messages(self.channel, first.id))

    def latest(self, fits):
        found = [message for _, message in self.messages() if fits(message)]
        if not found:
            raise HearhearError("No message has that yet.")
        return found[-1]

    def show(self, where, message):
        if self._shown.get(message.id) != message.text and not message.text.endswith("▍"):
            self._shown[message.id] = message.text
            extras = " ".join(f"[{each}]" for each in (*message.buttons, *message.files))
            print(f"\n── {message.author} ({where})\n{message.text}\n{extras}".rstrip(), flush=True)

    def refresh(self):
        for where, message in self.messages():
            self.show(where, message)

    async def watch(self):
        while True:
            self.refresh()
            await asyncio.sleep(0.1)


async def obey(line, screen):
    chat, (word, _, rest) = screen.chat, line.partition(" ")
    if word == "/hearhear":
        word, _, rest = f"/{rest or 'help'}".partition(" ")
    if word[:1] == "/" and word[1:] in COMMANDS:
        arguments = parse(COMMANDS[word[1:]], rest)
        return await chat.command(word[1:], arguments, channel=screen.channel, member="mod")
    if word == "react":
        emoji, _, member = rest.partition(" ")
        await chat.react(screen.latest(lambda m: m.reactions), emoji, member=member or "mod")
    elif word == "press":
        return await chat.press(screen.latest(lambda m: rest in m.buttons), rest, member="mod")
    elif word == "wait":
        while not any("Export" in m.buttons and m.reactions for _, m in screen.messages()):
            await asyncio.sleep(0.1)
    else:
        print(HELP)
    return None


def typed_lines():
    """Read in a thread that cannot keep the process alive."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue()

    def read():
        for line in sys.stdin:
            loop.call_soon_threadsafe(lines.put_nowait, line.strip())
        loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    return lines


def model_settings():
    """The developer's own, from `.env` too, without their chat tokens or their database."""
    theirs = ("discord", "slack", "database", "metrics", "api_token")
    return {
        name.upper(): value.get_secret_value() if hasattr(value, "get_secret_value") else str(value)
        for name, value in load_settings()
        if value is not None and not any(word in name for word in theirs)
    }


async def main(platform, scripted):
    async with AsyncExitStack() as stack:
        enter, folder = (
            stack.enter_async_context,
            stack.enter_context(tempfile.TemporaryDirectory()),
        )
        chat = await enter(PLATFORMS[platform]())
        screen = Screen(chat, chat.channel("general"))
        env = {k: v for k, v in os.environ.items() if "DISCORD" not in k and "SLACK" not in k}
        env |= model_settings() | chat.env | {"HEARHEAR_DATABASE": str(Path(folder) / "play.db")}
        env["PYTHONPATH"] = str(Path(__file__).parents[2])
        if scripted:
            env |= (await enter(ModelStandin(duration=0.3))).env
        await enter(Hearhear("serve", folder, env))
        await chat.connected()
        print(f"You manage #general on a stand-in {platform}. The bot logs to {folder}.\n{HELP}")
        stack.callback(asyncio.create_task(screen.watch()).cancel)
        lines = typed_lines()
        while (line := await lines.get()) is not None:
            try:
                answer = await obey(line, screen)
            except (HearhearError, AssertionError, KeyError, TimeoutError) as error:
                print(f"Not done: {error}")
            else:
                screen.refresh()
                if answer:
                    screen.show("only you" if answer.private else "#general", answer)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m testkit.standins", description=__doc__)
    parser.add_argument("platform", choices=PLATFORMS)
    parser.add_argument("--scripted", action="store_true")
    with suppress(KeyboardInterrupt):
        asyncio.run(main(**vars(parser.parse_args())))
