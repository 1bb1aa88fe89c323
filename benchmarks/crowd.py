"""The soak's troublemakers: a crowd of voters, a storm of reactions and a greedy member."""

import asyncio
import re
import time
from contextlib import suppress

from hearhear.bot.store.posts import HEADLINE

ASKS_PER_MINUTE = 6


async def vote_in_a_storm(members, voters):
    """Each reacts four times to the first debate's topic. Returns what is wrong with the count."""
    chat, channel = members.chat, members.channels[0]
    sql = """SELECT id, message FROM posts JOIN debates ON id = debate
             WHERE key = ? AND done = 1 AND scope LIKE ?"""
    while not (rows := await members.store.database.read(sql, HEADLINE, f"%:{channel}")):
        await asyncio.sleep(0.1)
    id, message = rows[0]
    topic = next(each for each in chat.messages(channel) if each.id == message)

    async def waver_and_vote(number):
        last, first = ("👍", "👎") if number % 5 < 2 else ("👎", "👍")
        for emoji, remove in ((first, False), ("🎉", False), (last, False), (first, True)):
            await chat.react(topic, emoji, member=f"voter{number}", remove=remove)

    await asyncio.gather(*map(waver_and_vote, range(voters)))
    await members.reach(1)
    pro = sum(number % 5 < 2 for number in range(voters))
    while True:
        answer = await members.type("export", channel, id=id, kind="md")
        text = b"".join(answer.files.values()).decode() if answer else ""
        if (count := re.search(r"Before: .*", text)) and "incomplete" not in count[0]:
            expected = f"Before: Pro {pro}, Con {voters - pro}"
            return [] if count[0] == expected else [f"{id} counts {count[0]}, not {expected}"]


async def chat_greedily(members, messages):
    """One member chats as fast as they can. Returns a fault if too much was answered."""
    chat, began = members.chat, time.monotonic()
    channel = chat.channel("chatter")

    async def say(number):
        with suppress(TimeoutError, ConnectionError, AssertionError):
            async with asyncio.timeout(15):
                await chat.command(
                    "chat", {"message": f"Hi {number}"}, channel=channel, member="greg"
                )

    await asyncio.gather(*map(say, range(messages)))
    [(answered,)] = await members.store.database.read("SELECT COUNT(*) FROM chats")
    allowed = ASKS_PER_MINUTE * (1 + (time.monotonic() - began) // 60)
    return [] if answered <= allowed else [f"a greedy member got {answered} answers"]
