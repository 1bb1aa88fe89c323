import asyncio

import pytest

from hearhear.bot.platform.chat_platform import Reaction
from testkit.waiting import until
from tests.chat.server import vote_counts


async def votes_become(thread, **expected):
    """Waits on what events alone have stored, since `/verdict` would recount."""
    bot = thread.server.bot
    record = await bot.store.archive.get(thread.debate)
    async with asyncio.timeout(30):
        while (await bot.services.voting.count(record)).after != expected:
            await asyncio.sleep(0.01)


async def test_the_latest_reaction_counts_and_taking_it_away_restores_the_one_before(server):
    thread = await server.hold()
    assert set(thread.ballot.reactions) == {"👍", "👎"}
    await server.chat.react(thread.ballot, "👍", member="ann")
    await votes_become(thread, pro=1)
    await server.chat.react(thread.ballot, "👎", member="ann")
    await votes_become(thread, con=1)
    assert vote_counts(await server.run("verdict")) == "Pro 0, Con 1"
    await server.chat.react(thread.ballot, "👎", member="ann", remove=True)
    await votes_become(thread, pro=1)
    await server.chat.react(thread.ballot, "👍", member="ann", remove=True)
    await votes_become(thread)


async def test_skin_tones_count_once_and_bots_and_other_emoji_not_at_all(server):
    thread, react = await server.hold(), server.chat.react
    await react(thread.ballot, "👎", member="robot", bot=True)
    await react(thread.ballot, "1️⃣", member="cat")
    await react(thread.speeches[0], "👎", member="cat")
    await react(thread.ballot, "👍🏽", member="ann")
    await react(thread.ballot, "👍", member="ann")
    await react(thread.ballot, "👍", member="ann", remove=True)
    await react(thread.ballot, "👍🏿", member="bob")
    await votes_become(thread, pro=2)
    assert vote_counts(await server.run("verdict")) == "Pro 2, Con 0"


async def test_votes_changed_while_offline_are_counted_at_startup(server):
    thread, react = await server.hold(), server.chat.react
    await react(thread.ballot, "👍", member="ann")
    await react(thread.ballot, "👍", member="bob")
    await votes_become(thread, pro=2)
    await server.stop_bot()
    await react(thread.ballot, "👍", member="ann", remove=True)
    await react(thread.ballot, "👎", member="bob")
    await react(thread.ballot, "👎", member="cat")
    await server.start_bot()
    await votes_become(thread, con=2)


async def test_the_verdict_shows_the_swing(server):
    thread = await server.begin(rounds=1, play="con")
    await thread.at_rest()
    for member, emoji in [("ann", "👍"), ("bob", "👍"), ("cat", "👎")]:
        await server.chat.react(thread.headline, emoji, member=member)
    await until(lambda: "👍 Pro 2 · 👎 Con 1" in thread.headline.text)
    for text in ("Vans.", "Shops."):
        await server.run("speak", text=text)
        await thread.at_rest()
    await server.chat.react(thread.ballot, "👍", member="ann")
    await server.chat.react(thread.ballot, "👎", member="bob")
    await server.chat.react(thread.headline, "👎", member="dan")  # Too late to count as before.
    verdict = (await server.run("verdict")).text
    assert "Before the debate: Pro 2, Con 1" in verdict
    assert "Swing: 33 points to Con" in verdict


async def test_the_vote_command_is_the_same_single_vote(server):
    thread = await server.hold()
    await server.chat.react(thread.ballot, "👍", member="ann")
    await votes_become(thread, pro=1)
    assert vote_counts(await server.run("vote", side="Con")) == "Pro 0, Con 1"
    assert "Pro, Con" in (await server.run("vote", side="maybe")).text
    withdrawn = await server.run("vote", side="none")
    assert vote_counts(withdrawn) == "Pro 1, Con 0" and "reaction counts until" in withdrawn.text


@pytest.mark.slow
async def test_a_voting_window_holds_the_ballot_back(server):
    await server.run("settings", voting_window=2, by="mod")
    thread = await server.begin(rounds=1)
    poll = await until(lambda: thread.saying("is open for 2 seconds"))
    assert len(thread.speeches) == 4
    await server.chat.react(poll, "👎", member="ann")
    await until(lambda: thread.ballot)
    debate = await thread.stored()
    opened, ruled = (next(e for e in debate.log if e.kind == kind) for kind in ("poll", "ballot"))
    assert ruled.at >= opened.closes
    assert vote_counts(await server.run("verdict")) == "Pro 0, Con 1"


@pytest.mark.slow
async def test_in_an_oxford_debate_the_swing_decides(start):
    server = await start(hearhear_poll_seconds=2)
    thread = await server.begin(format="oxford", rounds=1)
    before = await until(lambda: thread.saying("vote before the debate is open"))
    await server.chat.react(before, "👍", member="ann")
    after = await until(lambda: thread.saying("vote after the debate is open"))
    await server.chat.react(after, "👎", member="ann")
    await until(lambda: thread.saying("The result is in"))
    verdict = (await thread.stored()).verdict
    assert (verdict.winner, verdict.decided_by) == ("con", "swing")
    for late in ("bob", "cat"):
        await server.chat.react(before, "👎", member=late)
        await server.chat.react(after, "👍", member=late)
    assert "points to Pro" not in (await server.run("verdict")).text


async def test_a_message_of_another_channel_takes_no_votes_though_it_has_the_ballots_id(server):
    thread, thumb = await server.hold(), Reaction("bob", "👍")
    for channel, votes in [(server.chat.channel("other"), {}), (server.general, {"pro": 1})]:
        await server.bot.reacted(server.platform, channel, thread.ballot.id, thumb, True)
        record = await server.bot.store.archive.get(thread.debate)
        assert (await server.bot.services.voting.count(record)).after == votes
