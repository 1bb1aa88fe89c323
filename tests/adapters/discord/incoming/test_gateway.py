"""Connections, shards, and the votes that arrive over them."""

import asyncio

import pytest

from hearhear.adapters.discord.incoming import gateway
from hearhear.engine.errors import HearhearError


async def counted(process, expected):
    """Waits for what is stored, since `/verdict` would recount and so hide a lost event."""
    id = process.debate_id
    async with asyncio.timeout(60):
        while (await process.bot.store.votes.count([id]))[id].after != expected:
            await asyncio.sleep(0.01)


@pytest.fixture(autouse=True)
def quick_logins(monkeypatch):
    monkeypatch.setattr(gateway, "LOGIN_SPACING_SECONDS", 0.05)


@pytest.fixture
async def ballot(process):
    ballot = await process.ballot(await process.debate())
    process.debate_id = (await process.stored()).id
    return ballot


async def test_tones_and_super_reactions_are_one_vote_and_bots_have_none(discord, process, ballot):
    await discord.react(ballot, "👎", member="robot", bot=True)
    await discord.react(ballot, "👍🏿", member="ann")
    await discord.react(ballot, "👍", member="ann", burst=True)
    await discord.react(ballot, "👍", member="ann")
    await discord.react(ballot, "👍", member="ann", remove=True)
    await discord.react(ballot, "👍🏿", member="ann", remove=True)
    await discord.react(ballot, "👍", member="bob")
    await discord.react(ballot, "👎", member="cy", burst=True)
    await counted(process, {"pro": 2, "con": 1})
    await process.bot.recount("discord", message=ballot.id)
    await counted(process, {"pro": 2, "con": 1})


async def test_reactions_that_a_moderator_clears_stop_counting(discord, process, ballot):
    await discord.react(ballot, "👍", member="ann")
    await discord.react(ballot, "👎", member="bob")
    await counted(process, {"pro": 1, "con": 1})
    discord.clear_reactions(ballot, "👍")
    await counted(process, {"con": 1})
    discord.clear_reactions(ballot)
    await counted(process, {})


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_vote_cast_while_the_gateway_is_down_counts(discord, process, ballot, resumable):
    await discord.drop_connection(resumable)
    await discord.react(ballot, "👍", member="ann")
    await counted(process, {"pro": 1})
    assert discord.gateway.logins == (1 if resumable else 2)


async def test_votes_changed_while_the_bot_was_down_count_at_start(discord, process, ballot):
    await discord.react(ballot, "👍", member="ann")
    await counted(process, {"pro": 1})
    await process.stop()
    await discord.react(ballot, "👍", member="ann", remove=True)
    for number in range(230):
        await discord.react(ballot, "👎", member=f"member {number}")
    await process.start()
    await counted(process, {"con": 230})


async def test_a_debate_goes_on_through_a_dropped_gateway(discord, process, model):
    model.going.clear()
    thread = await process.debate()
    await discord.drop_connection()
    model.going.set()
    await process.assert_whole(thread)
    assert "Ban cars?" in (await discord.command("history", channel="general")).text


async def test_one_process_runs_as_many_shards_as_discord_advises(discord, new_process):
    discord.rest.shards = 3
    await new_process().start()
    assert sorted(session.shard for session in discord.gateway.live) == [[0, 3], [1, 3], [2, 3]]


async def test_processes_share_the_shards_and_one_registers_the_commands(discord, new_process):
    for shard in range(4):
        discord.server(f"server {shard}", shard=(shard, 4))
    processes = [
        await new_process().start(
            wait=False, hearhear_discord_shards=4, hearhear_discord_shard_ids=ids
        )
        for ids in ("0-2", "3")
    ]
    await discord.connected()
    for shard in range(4):
        await discord.command(
            "help", channel=discord.channel(f"c{shard}", server=f"server {shard}")
        )
    assert len(discord.gateway.live) == 4
    await processes[0].stop()
    await discord.until(lambda: [session.shard for session in discord.gateway.live] == [[3, 4]])
    assert (await discord.command("help", channel="c3")).text
    assert len([call for call in discord.traffic.calls if call.path.endswith("/commands")]) == 1


async def test_an_outage_at_start_is_waited_out(discord, new_process):
    for path in ("/users/@me", "/applications/@me", "/commands", "/gateway/bot"):
        discord.fail_next("500", path=path)
        discord.fail_next("hang up", path=path)
    await new_process().start()
    assert discord.traffic.planned == []


async def test_a_wrong_token_ends_serving_with_the_remedy(discord, new_process):
    process = await new_process().start(wait=False, discord_token="not.the.token")
    with pytest.raises(HearhearError, match="Reset Token"):
        await process.serving


async def test_a_token_reset_while_serving_ends_it_with_the_remedy(discord, process):
    discord.world.token = "a.new.token"
    await discord.drop_connection()
    with pytest.raises(HearhearError, match="Reset Token"):
        await process.serving


async def test_a_bot_that_has_used_most_of_its_logins_waits(discord, new_process, caplog):
    discord.rest.logins_left = 10
    await new_process().start(wait=False)
    await discord.until(lambda: "wait 8640 s" in caplog.text)
    assert discord.gateway.logins == 0
