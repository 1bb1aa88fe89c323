from dataclasses import replace

import pytest

from hearhear.bot.errors import OverLimit
from hearhear.bot.platform.scope import Invocation, Member, Place
from hearhear.engine.state.options import Options
from tests.chat.server import TOPIC, Thread


async def test_the_bot_starts_a_debate_once_for_a_key_and_on_no_members_share(start):
    server = await start(hearhear_debates_per_channel=1, hearhear_debates_per_hour=1)
    server.gate.clear()
    members = await server.begin(rounds=1)
    scope = (await server.bot.store.archive.get(members.debate)).scope
    options = Options(topic=TOPIC, rounds=1)
    request = Invocation(Place(scope), Member.bot("the league"), "first")
    with pytest.raises(OverLimit):
        await server.bot.start_debate(request, options)

    request = replace(request, ignores_channel_limit=True)
    first = await server.bot.start_debate(request, options)
    again = await server.bot.start_debate(request, options)
    second = await server.bot.start_debate(replace(request, key="second"), options)
    assert first.id == again.id != second.id
    server.gate.set()
    thread = Thread(server, server.general, first.id)
    await thread.at_rest()
    assert thread.ballot
    assert "by the league" in thread.headline.text
    charged = await server.bot.store.database.read("SELECT member FROM member_spending")
    assert charged == [(server.chat.member("ann"),)]
